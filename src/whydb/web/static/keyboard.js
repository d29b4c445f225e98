// The keys that work in every view.

import { address, go, href } from "./state/address.js";
import { loaded } from "./state/answers.js";
import { searchText } from "./state/places.js";

const STEPS = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

let waiting = Promise.resolve();

export function listenToKeys() {
  addEventListener("keydown", onKey);
}

/** Whether a key is free to be a shortcut. */
export function isShortcut(event) {
  const isTyping = event.target.matches("input, textarea, select");
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  return !(
    isTyping ||
    hasModifier ||
    event.defaultPrevented ||
    document.querySelector("dialog[open]")
  );
}

function onKey(event) {
  const action =
    event.target === searchBox() ? actionInBox(event) : isShortcut(event) && actionElsewhere(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionInBox(event) {
  if (event.isComposing) return null;
  if (event.key === "Enter") return () => onceFound(openOrMoveDown);
  if (event.key === "ArrowDown" || event.key === "ArrowUp")
    return () => onceFound(() => moveFocus(STEPS[event.key]));
  return null;
}

function actionElsewhere(event) {
  if (event.key === "/") return () => searchBox().select();
  const isInList = event.target.matches("a.title, .card, .more");
  const scrolls = event.key.startsWith("Arrow") && !isInList;
  return Object.hasOwn(STEPS, event.key) && !scrolls && (() => moveFocus(STEPS[event.key]));
}

/** Keys that come before the hits act on those hits, in their order. More typing calls them off. */
function onceFound(action) {
  const query = searchText.value;
  if (address.value.view !== "search" && query.trim()) go(href("search", { q: query }));
  waiting = waiting.then(loaded).then(() => searchText.value === query && action());
}

function openOrMoveDown() {
  if (document.activeElement.matches("a.title")) document.activeElement.click();
  else moveFocus(1);
}

function moveFocus(step) {
  const from = document.activeElement;
  const stops = [...document.querySelectorAll("main a.title, main .more")];
  const direction = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const ahead = stops.filter((stop) => from.compareDocumentPosition(stop) & direction);
  (step > 0 ? ahead[0] : (ahead.at(-1) ?? searchBox()))?.focus();
}

function searchBox() {
  return document.getElementById("query");
}
