// Mark the words of a query in a text.

import { html } from "./html.js";

const COMMON_WORDS = new Set(
  `an and are as at be by do does for from how if in is it not of on or that the this to was we what
   when where which why with`.split(/\s+/),
);

/** It matches each word by its start, which is near enough to the index's stems. */
export function patternOf(query) {
  const words = (query.match(/[\p{L}\p{N}_]{2,}/gu) ?? []).filter(
    (word) => !COMMON_WORDS.has(word.toLowerCase()),
  );
  const starts = words
    .slice(0, 30)
    .map((word) => word.replace(/(?<=.{4})(ing|ed|ies|es|s|e|y)$/i, ""));
  return starts.length ? new RegExp(`((?<![a-z])(?:${starts.join("|")})[a-z]*)`, "iu") : null;
}

export function withMarks(text, pattern) {
  if (!pattern) return text;
  return text.split(pattern).map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part));
}
