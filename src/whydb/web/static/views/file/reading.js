// The reader's place in a file: where it opens, how it outlasts an edit, and what is on the screen.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { screen } from "../../form/drafts.js";
import { amend } from "../../state/address.js";
import { say } from "../../state/messages.js";
import { remembered, shiftPlace } from "../../state/places.js";
import {
  excerptAround,
  findExcerpt,
  lineAfterEdit,
  linesOnScreen,
  partsWithin,
  rangeBetween,
  spellRange,
  textOf,
} from "./lines.js";

const CONTEXT_PX = 80;

/** Brings the match into view, or else the start of what is marked. */
export function showMark() {
  const find = (selector) => document.querySelector(`.reading ${selector}`);
  const [start, match] = [find(".marked"), find(".match") ?? find(".marked mark")];
  const top = document.querySelector(".file-bar").getBoundingClientRect().bottom + CONTEXT_PX;
  const topOf = (element) => element.getBoundingClientRect().top;
  const isMatchNear = start && match && topOf(match) - topOf(start) < (innerHeight - top) / 2;
  const target = isMatchNear ? start : (match ?? start);
  if (target) scrollBy(0, topOf(target) - top);
}

/** When the file changes on disk, the same code stays on the screen, and stays chosen. */
export function useFollowingEdits(file, { chosenLines, match }) {
  const shown = useRef(file.lines);
  const onScreen = shown.current === file.lines ? null : linesOnScreen(); // Before the new text is drawn.
  useLayoutEffect(() => {
    const [before, after] = [shown.current, file.lines].map((lines) => lines.map(textOf));
    shown.current = file.lines;
    if (!onScreen || before.join("\n") === after.join("\n")) return;
    const moved = (line) => lineAfterEdit(before, after, line);
    if (onScreen.first > 1) scrollBy(0, (moved(onScreen.first) - onScreen.first) * rowHeight());
    if (match) amend({ match: moved(match) });
    if (chosenLines) {
      const first = moved(chosenLines.first);
      amend({
        ref: file.path,
        lines: spellRange({ first, last: Math.max(first, moved(chosenLines.last)) }),
      });
    }
  }, [file.lines]);
}

/** The address has only numbers, so the place also keeps the text that they meant. */
export function useReturnToLines(file, { chosenLines, match }) {
  useLayoutEffect(() => {
    const kept = remembered().excerpts ?? {};
    for (const [parameter, excerpt] of Object.entries(kept).filter(([, each]) => each)) {
      const now = findExcerpt(excerpt, file.lines);
      if (!now.hasSameText) say("The marked code has changed since you were here.");
      if (spellRange(now) === spellRange(excerpt)) continue;
      amend({ [parameter]: spellRange(now), ...(parameter === "lines" && { ref: file.path }) });
      if (parameter === "match" && kept.lines) continue; // The page moves only once.
      shiftPlace((now.first - excerpt.first) * rowHeight());
    }
  }, []);
  useLayoutEffect(() => {
    remembered().excerpts = {
      lines: chosenLines && excerptAround(file.lines, chosenLines),
      match: match && excerptAround(file.lines, rangeBetween(match, match)),
    };
  }, [file.lines, chosenLines?.first, chosenLines?.last, match]);
}

function rowHeight() {
  return document.querySelector(".code .row")?.getBoundingClientRect().height ?? 0;
}

/** The ref that New note would offer now. It follows the scrolling. */
export function useOffers(file, chosen, match) {
  const [first, setFirst] = useState(null);
  useEffect(() => {
    screen.offers = () => offersOf(file, chosen, match);
    const update = () => setFirst(screen.offers()[0].ref);
    update();
    addEventListener("scroll", update, { passive: true });
    return () => {
      removeEventListener("scroll", update);
      screen.offers = () => [];
    };
  }, [file, chosen?.first, chosen?.last, match]);
  return first;
}

/** A match or a choice, if the reader can see it; then what fills the screen; and last the file. */
function offersOf(file, chosen, match) {
  const onScreen = linesOnScreen();
  const isSeen = chosen && chosen.first <= onScreen.last && chosen.last >= onScreen.first;
  const offers = [
    ...(match && isMatchSeen() ? partsWithin(file.parts, rangeBetween(match, match)) : []),
    ...(isSeen ? offersOfChoice(file, chosen, onScreen) : []),
    ...partsWithin(file.parts, onScreen),
    { ref: file.path },
  ];
  return offers.filter(
    (offer, index) => offers.findIndex((other) => other.ref === offer.ref) === index,
  );
}

function isMatchSeen() {
  const box = document.querySelector(".row.match, .document .marked")?.getBoundingClientRect();
  if (!box) return false; // The view may just have been left.
  const top = document.querySelector(".file-bar").getBoundingClientRect().bottom;
  return box.bottom > top && box.top < innerHeight;
}

function offersOfChoice(file, chosen, onScreen) {
  const whole = file.parts.find(
    (part) => part.line === chosen.first && part.end_line === chosen.last,
  );
  if (whole) return whole.is_function || whole.line >= onScreen.first ? [whole] : [];
  const ref = `${file.path}:${spellRange(chosen)}`;
  const lines = { ref, excerpt: excerptAround(file.lines, chosen) };
  const around = partsWithin(file.parts, chosen).slice(0, 1);
  return chosen.first === chosen.last ? [...around, lines] : [lines, ...around];
}
