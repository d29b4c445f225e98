// The open form's draft. The browser keeps it until it is saved or cancelled.

import { say } from "../state/messages.js";
import { workspace } from "../state/server.js";
import { Store } from "../state/store.js";
import { draftOf, hasChanges, newDraft } from "./edits.js";

/** `{ draft, isResumed, focus, offers }`, or null while no form is open. */
export const form = new Store(null);

/** A view that shows code sets `offers`. It gives `{ ref, lines }` for each thing on the screen. */
export const screen = { offers: () => [] };

export function newNote() {
  const offers = screen.offers();
  const draft = {
    ...newDraft(offers[0]?.ref),
    chosenLines: offers.find((offer) => offer.lines)?.lines,
  };
  open(draft, { focus: "title", offers });
}

export function editNote(note, { focus = "title" } = {}) {
  open(draftOf(note), { focus, offers: [] });
}

export function changeDraft(draft) {
  if (form.value) form.set({ ...form.value, draft });
  keep(draft);
}

export function closeAndKeep() {
  if (!form.value) return;
  if (hasChanges(form.value.draft))
    say("Your draft is kept, and is there when you open the form again.");
  form.set(null);
}

export function closeAndDiscard() {
  const closed = form.value;
  closeAndForget(closed.draft);
  if (!hasChanges(closed.draft)) return;
  say("The draft is discarded.", () => {
    form.set(closed);
    keep(closed.draft);
  });
}

export function closeAndForget(draft) {
  localStorage.removeItem(keyOf(draft));
  form.set(null);
}

function open(blank, options) {
  const kept = JSON.parse(localStorage.getItem(keyOf(blank)));
  form.set({ draft: kept ?? blank, isResumed: kept !== null, ...options });
}

function keep(draft) {
  if (hasChanges(draft)) localStorage.setItem(keyOf(draft), JSON.stringify(draft));
  else localStorage.removeItem(keyOf(draft));
}

/** Another project may be served on the same port tomorrow. */
function keyOf(draft) {
  return `draft ${draft.note?.id ?? "new"} in ${workspace.value.root}`;
}
