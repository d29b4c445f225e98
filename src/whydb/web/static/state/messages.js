// What the page tells the reader after an action.

import { Store } from "./store.js";

const SHOWN_MS = 12000;

/** `{ text, undo }` or null. */
export const message = new Store(null);

export function say(text, undo = null) {
  const said = { text, undo };
  message.set(said);
  setTimeout(() => message.value === said && message.set(null), SHOWN_MS);
}
