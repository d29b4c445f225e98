// Diffs, and short excerpts of code.

import { useMemo } from "preact/hooks";
import { wordsOfDiff } from "./differences.js";
import { html } from "./html.js";

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const KINDS = { "+": "added", "-": "removed" };

/** `lines` are in the unified format. Lines are numbered from the first hunk's header on. */
export function Diff({ lines }) {
  const words = useMemo(() => wordsOfDiff(lines), [lines.join("\n")]);
  let before = null;
  let after = null;
  const rows = lines.map((line, index) => {
    const header = HUNK_HEADER.exec(line);
    if (header) {
      [before, after] = [Number(header[1]), Number(header[2])];
      return index > 0 && html`<div class="gap">⋯</div>`;
    }
    const sign = line[0] ?? " ";
    if (sign === "\\") return html`<div class="gap">${line.slice(2)}</div>`;
    const isNumbered = before !== null;
    const numbers = isNumbered && [sign === "+" ? "" : before++, sign === "-" ? "" : after++];
    return html`
      <div class=${KINDS[sign]}>
        ${isNumbered && numbers.map((number) => html`<span class="number">${number}</span>`)}
        <span class="sign">${sign === "-" ? "−" : sign}</span>
        <code style=${{ "--indent": line.slice(1).search(/\S|$/) }}>${words[index].map(drawWords)}</code>
      </div>
    `;
  });
  return html`<div class="excerpt" tabindex="0" role="group" aria-label="Diff"><div>${rows}</div></div>`;
}

/** Where a line wraps, it does so after a bracket or a dot rather than within a name. */
function drawWords({ text, isChanged }) {
  const parts = text.split(/(?<=[(.[])/).flatMap((part) => [html`<wbr />`, part]);
  return isChanged ? html`<span class="differs">${parts.slice(1)}</span>` : parts.slice(1);
}

/** The diff of a pin, whose first two lines only name the two sides. */
export function PinDiff({ diff }) {
  return html`<${Diff} lines=${diff.split("\n").slice(2)} />`;
}

/** Each line is a list of `[colour, text]`. */
export function Excerpt({ lines, firstLine }) {
  const rows = lines.map(
    (pieces, index) => html`
      <div>
        <span class="number">${firstLine + index}</span>
        <code>${pieces.map(([colour, text]) => html`<span class=${colour}>${text}</span>`)}</code>
      </div>
    `,
  );
  return html`<div class="excerpt" tabindex="0" role="group" aria-label="Code"><div>${rows}</div></div>`;
}
