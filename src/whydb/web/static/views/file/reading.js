// The reader's place in a file: where it opens, how it outlasts an edit, and what is on the screen.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { screen } from "../../form/drafts.js";
import { amend } from "../../state/address.js";
import {
  excerptAround,
  lineAfterEdit,
  linesOnScreen,
  partsWithin,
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
    const rowHeight = document.querySelector(".code .row")?.getBoundingClientRect().height ?? 0;
    if (onScreen.first > 1) scrollBy(0, (moved(onScreen.first) - onScreen.first) * rowHeight);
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

/** The ref that New note would offer now. It follows the scrolling. */
export function useOffers(file, chosen) {
  const [first, setFirst] = useState(null);
  useEffect(() => {
    screen.offers = () => offersOf(file, chosen);
    const update = () => setFirst(screen.offers()[0].ref);
    update();
    addEventListener("scroll", update, { passive: true });
    return () => {
      removeEventListener("scroll", update);
      screen.offers = () => [];
    };
  }, [file, chosen?.first, chosen?.last]);
  return first;
}

/** What is chosen, if the reader can see it; then what fills the screen; and last the file. */
function offersOf(file, chosen) {
  const onScreen = linesOnScreen();
  const isSeen = chosen && chosen.first <= onScreen.last && chosen.last >= onScreen.first;
  const offers = [
    ...(isSeen ? offersOfChoice(file, chosen, onScreen) : []),
    ...partsWithin(file.parts, onScreen),
    { ref: file.path },
  ];
  return offers.filter(
    (offer, index) => offers.findIndex((other) => other.ref === offer.ref) === index,
  );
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
