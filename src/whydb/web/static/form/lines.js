// Pins that name lines. The numbers mean the code that stood there when the pin was entered.

import { ask } from "../state/server.js";
import { excerptAround, findExcerpt, parseRange, spellRange } from "../views/file/lines.js";
import { addedPins, pinsOf } from "./edits.js";

const LINE_PIN = /^(?!.*::)(.+?)(?::|#L)(\d+(?:-L?\d+)?)$/;

export function namesLines(pin) {
  return LINE_PIN.test(pin);
}

/** Null if the pin leads nowhere, which the save will say. */
export async function excerptOfPin(pin) {
  const file = await ask("/page/file", { ref: pin }).catch(() => null);
  const range = parseRange(LINE_PIN.exec(pin)[2].replace("L", ""));
  return file?.marked && range ? excerptAround(file.lines, range) : null;
}

/** The draft with its new pins at the lines where their code is now; null if none has changed. */
export async function withLinesFollowed(draft) {
  const excerpts = { ...draft.excerpts };
  const moved = new Map();
  for (const pin of addedPins(draft).filter((each) => draft.excerpts[each])) {
    const excerpt = draft.excerpts[pin];
    const file = await ask("/page/file", { ref: LINE_PIN.exec(pin)[1] });
    const now = findExcerpt(excerpt, file.lines);
    if (now.hasSameText && now.first === excerpt.first && !file.moved_from) continue;
    const ref = `${file.path}:${spellRange(now)}`;
    moved.set(pin, ref);
    excerpts[ref] = excerptAround(file.lines, now);
  }
  if (!moved.size) return null;
  const pins = pinsOf(draft.values).map((pin) => moved.get(pin) ?? pin);
  return withExcerpts({ ...draft, values: { ...draft.values, pins: pins.join("\n") } }, excerpts);
}

/** It keeps only those of the draft's pins, so that a pin which is entered again is read again. */
export function withExcerpts(draft, excerpts) {
  const kept = pinsOf(draft.values).filter((pin) => Object.hasOwn(excerpts, pin));
  return { ...draft, excerpts: Object.fromEntries(kept.map((pin) => [pin, excerpts[pin]])) };
}
