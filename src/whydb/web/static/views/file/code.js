// The code, with numbers that choose lines and names that lead to their definitions.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { classes, html } from "../../parts/html.js";
import { hrefOfRef } from "../../state/address.js";
import { rangeBetween, textOf } from "./lines.js";

const BLOCK_LINES = 100; // A block is drawn again only if something in it has changed.
const MOST_LINES_IN_FULL = 2000; // In a longer file, a block is plain text until it is near.
const NEAR = "100% 0px";
const NAME = /([\p{L}_$][\p{L}\p{N}_$]*)/u;
const COLOURS_OF_NAMES = ["", "f"];

/** The names in a line, each as `{ name, nth }`: how often the line has that word before. */
export function namesIn(pieces) {
  return wordsIn(pieces).filter((word) => word.name);
}

export function Code({ file, chosen, match, name, onChoose, onName }) {
  const scroller = useRef(null);
  const anchor = useRef(null); // The line at which the mouse last went down without Shift.

  function onPointerDown(event) {
    const line = event.target.matches(".number") && event.button === 0 && lineOf(event.target);
    if (!line || event.pointerType === "touch" || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (!event.shiftKey) anchor.current = line;
    const start = anchor.current ?? chosen?.first ?? line;
    let end = line;
    const onMove = (moved) => {
      const over = lineOf(document.elementFromPoint(moved.clientX, moved.clientY));
      if (over && over !== end) onChoose(rangeBetween(start, (end = over)), { isFinal: false });
    };
    const dragging = new AbortController();
    const onUp = () => {
      dragging.abort();
      onChoose(rangeBetween(start, end), { isFinal: true });
    };
    addEventListener("pointermove", onMove, { signal: dragging.signal });
    addEventListener("pointerup", onUp, { signal: dragging.signal });
    addEventListener("pointercancel", () => dragging.abort(), { signal: dragging.signal });
  }

  function onClick(event) {
    const line = lineOf(event.target);
    if (event.target.matches(".number") && !(event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (event.pointerType !== "mouse") onChoose(rangeBetween(line, line), { isFinal: true });
    } else if (event.target.matches(".name") && getSelection().isCollapsed) {
      onName({ line, name: event.target.textContent, nth: event.target.dataset.nth });
    }
  }

  const blocks = [];
  for (let first = 1; first <= file.lines.length; first += BLOCK_LINES) {
    const last = first + BLOCK_LINES - 1;
    const within = (range) => (range && range.first <= last && range.last >= first ? range : null);
    const matched = within(match && rangeBetween(match, match))?.first;
    const isWanted =
      first === 1 ||
      file.lines.length <= MOST_LINES_IN_FULL ||
      Boolean(matched || within(chosen && rangeBetween(chosen.first, chosen.first)));
    blocks.push(html`
      <${LazyBlock} key=${first} isWanted=${isWanted}
        file=${file} first=${first} chosen=${within(chosen)} match=${matched} name=${name} />
    `);
  }
  return html`
    <div class="code" style=${{ "--digits": String(file.lines.length).length }}>
      <div ref=${scroller} class="scroller" data-scroller="code" tabindex="0" role="group" aria-label="Code"
        onPointerDown=${onPointerDown} onClick=${onClick}>
        <div class="rows">${blocks}</div>
      </div>
      <${SideScrollbar} scroller=${scroller} />
    </div>
  `;
}

/** The plain text has the block's size, and the browser's Find can search it. */
function LazyBlock({ isWanted, ...block }) {
  const plain = useRef(null);
  const [hasBeenNear, setNear] = useState(false);
  const isFull = isWanted || hasBeenNear;
  useLayoutEffect(() => {
    if (isFull) return setNear(true);
    const onChange = (changes) => changes.some((each) => each.isIntersecting) && setNear(true);
    const observer = new IntersectionObserver(onChange, { rootMargin: NEAR });
    observer.observe(plain.current);
    return () => observer.disconnect();
  }, [isFull]);
  const { file, first } = block;
  const texts = useMemo(
    () => !isFull && file.lines.slice(first - 1, first - 1 + BLOCK_LINES).map(textOf),
    [file.lines, isFull],
  );
  if (isFull) return html`<${Block} ...${block} />`;
  return html`<pre ref=${plain} class="plain" style=${{ "--rows": texts.length }}>${texts.join("\n")}</pre>`;
}

function Block({ file, first, chosen, match, name }) {
  const lines = file.lines.slice(first - 1, first - 1 + BLOCK_LINES);
  const content = useMemo(() => JSON.stringify(lines), [file.lines]);
  const drawRow = (pieces, index) => {
    const line = first + index;
    const target = hrefOfRef(`${file.path}:${line}`);
    const isChosen = chosen && chosen.first <= line && line <= chosen.last;
    return html`
      <div class=${classes("row", isChosen && "marked", line === match && "match")} data-line=${line}>
        <a class="number" tabindex="-1" draggable=${false} href=${target}>${line}</a>
        <code>${wordsIn(pieces, file.has_code_map).map((word) => drawWord(word, name))}</code>
      </div>
    `;
  };
  const nameHere = name && content.includes(name) ? name : null;
  return useMemo(
    () => html`<div>${lines.map(drawRow)}</div>`,
    [file.path, content, chosen?.first, chosen?.last, match, nameHere],
  );
}

function drawWord({ colour, text, name, nth }, chosenName) {
  if (name) {
    const ofName = classes("name", colour, name === chosenName && "same");
    return html`<span class=${ofName} data-nth=${nth}>${text}</span>`;
  }
  return colour ? html`<span class=${colour}>${text}</span>` : text;
}

/** The pieces of a line, cut around each name. A word in a string counts for `nth`, as on the server. */
function wordsIn(pieces, hasNames = true) {
  const seen = new Map();
  return pieces.flatMap(([colour, whole]) => {
    const words = whole.split(NAME).map((text, index) => {
      if (index % 2 === 0) return { colour, text };
      const nth = seen.get(text) ?? 0;
      seen.set(text, nth + 1);
      return { colour, text, name: text, nth };
    });
    return hasNames && COLOURS_OF_NAMES.includes(colour)
      ? words.filter((word) => word.text)
      : [{ colour, text: whole }];
  });
}

function lineOf(element) {
  return Number(element?.closest(".row")?.dataset.line) || null;
}

/** The code's own scrollbar would lie at the end of the file, so this one stays in the window. */
function SideScrollbar({ scroller }) {
  const bar = useRef(null);
  useLayoutEffect(() => {
    const [code, own] = [scroller.current, bar.current];
    const observer = new ResizeObserver(
      () => (own.firstChild.style.width = `${code.scrollWidth}px`),
    );
    observer.observe(code);
    observer.observe(code.firstChild);
    let follower = null; // Its next event only echoes the other's.
    const lead = (leader, other) => () => {
      const isEcho = follower === leader;
      follower = isEcho || other.scrollLeft === leader.scrollLeft ? null : other;
      if (follower) other.scrollLeft = leader.scrollLeft;
    };
    code.onscroll = lead(code, own);
    own.onscroll = lead(own, code);
    return () => observer.disconnect();
  }, []);
  return html`<div ref=${bar} class="side-scrollbar" tabindex="-1" aria-hidden="true"><div /></div>`;
}
