// Drafts in the browser's local storage, which all tabs share. Each has an entry of its own.

import { workspace } from "../state/server.js";
import { hasChanges } from "./edits.js";

const PREFIX = "draft ";
const TAB = (sessionStorage.tab ??= crypto.randomUUID());

export function keep(draft) {
  // Another project may be served on the same port tomorrow.
  const entry = { draft, root: workspace.value.root, tab: TAB, time: Date.now() };
  if (hasChanges(draft)) localStorage.setItem(keyOf(draft), JSON.stringify(entry));
  else forget(draft);
}

export function forget(draft) {
  localStorage.removeItem(keyOf(draft));
}

/** Those of a note, or of new notes. This tab's come first, and then the latest. */
export function keptDrafts(note) {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .filter((entry) => entry?.root === workspace.value.root && entry.draft.note?.id === note?.id)
    .sort((one, other) => (other.tab === TAB) - (one.tab === TAB) || other.time - one.time)
    .map((entry) => entry.draft);
}

export function keyOf(draft) {
  return PREFIX + draft.id;
}
