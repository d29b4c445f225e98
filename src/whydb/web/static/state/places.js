// The reader's place in each visit, which Back, Forward and a reload bring back.

import { useState } from "preact/hooks";
import { isAnyLoading, nextFrame } from "./answers.js";
import { Store } from "./store.js";

const FOCUSABLE = "a[href], button, input, select, [tabindex]";
const SIGNS_OF_A_READER = ["wheel", "pointerdown", "keydown"];

export const searchText = new Store("");

let current = { visit: null, place: null, remembered: {}, isRestoring: false };

// A browser takes the focus off a link that it follows, before the page hears of the new address.
let lastFocused = null;
addEventListener("focusin", (event) => (lastFocused = event.target));

export function placeOf(visit) {
  return JSON.parse(sessionStorage.getItem(`place ${visit}`));
}

export function keepPlace(visit) {
  if (current.visit !== visit || current.isRestoring) return;
  const offsets = scrollers().map(([name, element]) => [
    name,
    [element.scrollLeft, element.scrollTop],
  ]);
  const place = {
    offsets: Object.fromEntries(offsets),
    focus: describe(lastFocused),
    searchText: searchText.value,
    remembered: current.remembered,
  };
  try {
    sessionStorage.setItem(`place ${visit}`, JSON.stringify(place));
  } catch {
    sessionStorage.clear(); // It is full of earlier places.
  }
}

/** Call it before the visit's view is drawn. */
export function beginVisit(visit) {
  const place = placeOf(visit);
  current = { visit, place, remembered: place?.remembered ?? {}, isRestoring: place !== null };
  if (place) {
    searchText.set(place.searchText);
    restore(place, current);
  }
}

/** As `useState`, but the value is part of the place, as is how far a list was opened. */
export function useRemembered(name, initial) {
  const [value, setValue] = useState(current.remembered[name] ?? initial);
  function remember(next) {
    current.remembered[name] = next;
    setValue(next);
  }
  return [value, remember];
}

/** What belongs to the place, but is not drawn. */
export function remembered() {
  return current.remembered;
}

/** For a view that finds on its return that the content has moved down. */
export function shiftPlace(pixels) {
  if (current.isRestoring) current.place.offsets.page[1] += pixels;
}

/** It tries with each frame while the answers come in, unless the reader moves first. */
async function restore(place, visiting) {
  const giveUp = () => (visiting.isRestoring = false);
  for (const sign of SIGNS_OF_A_READER) addEventListener(sign, giveUp, { passive: true });
  let quietFrames = 0;
  while (quietFrames < 3) {
    await nextFrame();
    if (current !== visiting || !visiting.isRestoring) break;
    for (const [name, element] of scrollers()) element.scrollTo(...(place.offsets[name] ?? [0, 0]));
    if (place.focus) namesakes(place.focus.name)[place.focus.nth]?.focus({ preventScroll: true });
    quietFrames = isAnyLoading() ? 0 : quietFrames + 1;
  }
  giveUp();
  for (const sign of SIGNS_OF_A_READER) removeEventListener(sign, giveUp);
}

function scrollers() {
  const inner = [...document.querySelectorAll("[data-scroller]")];
  return [
    ["page", document.scrollingElement],
    ...inner.map((each) => [each.dataset.scroller, each]),
  ];
}

function describe(element) {
  if (!element?.isConnected || !element.matches(FOCUSABLE)) return null;
  const name = nameOf(element);
  return { name, nth: namesakes(name).indexOf(element) };
}

function nameOf(element) {
  return (
    element.id ||
    element.getAttribute("href") ||
    element.ariaLabel ||
    element.textContent.slice(0, 80)
  );
}

function namesakes(name) {
  return [...document.querySelectorAll(FOCUSABLE)].filter((each) => nameOf(each) === name);
}
