// Lines of the open file: which are chosen, which are on the screen, and where an edit moved them.

const LINES_OF_CONTEXT = 40;

/** `{ first, last }` from "12" or "12-30"; null from anything else. */
export function parseRange(written = "") {
  const [, first, last = first] = /^([1-9]\d*)(?:-([1-9]\d*))?$/.exec(written) ?? [];
  return first ? rangeBetween(Number(first), Number(last)) : null;
}

export function rangeBetween(one, other) {
  return { first: Math.min(one, other), last: Math.max(one, other) };
}

export function spellRange({ first, last }) {
  return first === last ? `${first}` : `${first}-${last}`;
}

export function textOf(pieces) {
  return pieces.map(([, text]) => text).join("");
}

/**
 * Where a line stands after an edit. It keeps its distance from the nearest landmark above or
 * below it: a line that both versions have just once.
 */
export function lineAfterEdit(before, after, line) {
  const [indexBefore, indexAfter] = [before, after].map(indexesOfUniqueLines);
  const isLandmark = (text) => indexBefore.has(text) && indexAfter.has(text);
  const landmarks = [
    before.slice(0, line).findLast(isLandmark),
    before.slice(line).find(isLandmark),
  ];
  const [byAbove, byBelow] = landmarks.map((text) =>
    text === undefined ? line : line + indexAfter.get(text) - indexBefore.get(text),
  );
  const moved = [byAbove, byBelow].find((each) => after[each - 1] === before[line - 1]) ?? byAbove;
  return Math.max(1, Math.min(moved, after.length));
}

/** Enough of a file's `lines` to find a range again after an edit. It is small enough to store. */
export function excerptAround(lines, { first, last }) {
  const above = Math.max(0, first - 1 - LINES_OF_CONTEXT);
  return { first, last, above, texts: lines.slice(above, last + LINES_OF_CONTEXT).map(textOf) };
}

/** Where an excerpt's range is in `lines`: `{ first, last, hasSameText }`. */
export function findExcerpt(excerpt, lines) {
  const before = [...Array(excerpt.above).fill(null), ...excerpt.texts];
  const after = lines.map(textOf);
  const first = lineAfterEdit(before, after, excerpt.first);
  const last = Math.max(first, lineAfterEdit(before, after, excerpt.last));
  const then = before.slice(excerpt.first - 1, excerpt.last).join("\n");
  return { first, last, hasSameText: then === after.slice(first - 1, last).join("\n") };
}

function indexesOfUniqueLines(texts) {
  const groups = Map.groupBy(texts.keys(), (index) => texts[index]);
  return new Map(
    [...groups]
      .filter(([, indexes]) => indexes.length === 1)
      .map(([text, [index]]) => [text, index]),
  );
}

/** The lines between the file's bar and the foot of the window, or the panel there. */
export function linesOnScreen() {
  const top = document.querySelector(".file-bar")?.getBoundingClientRect().bottom ?? 0;
  const panel = document.querySelector(".panel");
  const isPanelAtFoot = panel && getComputedStyle(panel).position === "fixed";
  const bottom = isPanelAtFoot ? panel.getBoundingClientRect().top : innerHeight;
  const firstRow = document.querySelector(".code .row")?.getBoundingClientRect();
  if (firstRow) {
    const lineAt = (y) => Math.max(1, Math.floor((y - firstRow.top) / firstRow.height) + 1);
    return { first: lineAt(top + firstRow.height / 2), last: lineAt(bottom - firstRow.height / 2) };
  }
  const blocks = [...document.querySelectorAll(".rendered [data-line]")];
  const lineAbove = (y) =>
    Number(blocks.findLast((block) => block.getBoundingClientRect().top <= y)?.dataset.line ?? 1);
  return { first: lineAbove(top + 40), last: lineAbove(bottom) };
}

/** The functions or sections that a range shows, those that fill most of it first. */
export function partsWithin(parts, range) {
  const candidates = parts.filter(
    (part) => part.line <= range.last && part.end_line >= range.first,
  );
  const functions = candidates.filter((part) => part.is_function);
  const lines = new Map();
  for (let line = range.first; line <= range.last; line++) {
    // Parts come in the order of their first lines, so the last that holds a line is the innermost.
    const holder = (functions.length ? functions : candidates).findLast(
      (part) => part.line <= line && line <= part.end_line,
    );
    if (holder) lines.set(holder, (lines.get(holder) ?? 0) + 1);
  }
  return [...lines.keys()].sort((one, other) => lines.get(other) - lines.get(one));
}
