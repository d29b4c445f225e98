// A rendered document or note. The server sends a tree, and only the tags named here are made.

import { h } from "preact";
import { hrefOfRef } from "../state/address.js";
import { WebLink } from "./basics.js";
import { classes, html } from "./html.js";
import { patternOf, withMarks } from "./marks.js";

const PLAIN_TAGS = new Set(
  "p em strong s code sup sub span ul ol li dl dt dd blockquote hr br caption thead tbody tr th td".split(
    " ",
  ),
);
const OWN_TAGS = {
  box: "div",
  label: "div",
  lines: "p",
  image: "span",
  source: "pre",
  pre: "pre",
  table: "table",
};
const SCROLLING_TAGS = new Set(["pre", "table"]);

/**
 * The block that holds `line` is marked, and in it the `words` of a query. Without a line, they
 * are marked everywhere. Headings start below the level `under`.
 */
export function Rendered({ contents, line = null, words = "", under = 1 }) {
  const marked = line && blockAt(contents, line);
  const pattern = patternOf(words);
  const levels = headingLevels(contents, under);

  function draw(content, key, isSearched) {
    if (typeof content === "string") return isSearched ? withMarks(content, pattern) : content;
    const isMarked = content === marked;
    const children = drawAll(content.children, isSearched || isMarked);
    if (content.url) return html`<${WebLink} key=${key} url=${content.url}>${children}<//>`;
    if (content.ref) return html`<a key=${key} href=${hrefOfRef(content.ref)}>${children}</a>`;
    const ownClass = Object.hasOwn(OWN_TAGS, content.tag) && content.tag;
    const tag =
      levels.get(content) ??
      (ownClass ? OWN_TAGS[ownClass] : PLAIN_TAGS.has(content.tag) ? content.tag : "span");
    const properties = {
      key,
      class:
        classes(
          ownClass,
          content.colour,
          levels.has(content) && content.tag,
          isMarked && "marked",
        ) || null,
      start: content.start,
      tabindex: SCROLLING_TAGS.has(content.tag) ? 0 : null,
      "data-line": content.line,
    };
    return h(tag, properties, children.length ? children : undefined);
  }

  /** A block is known by its words, so an edit elsewhere leaves it where the reader has it. */
  function drawAll(siblings, isSearched) {
    const seen = new Map();
    return siblings.map((content) => {
      const name = content.line ? `${content.tag} ${textOf(content).slice(0, 60)}` : "";
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return draw(content, `${name} ${seen.get(name)}`, isSearched);
    });
  }

  return html`<div class="rendered">${drawAll(contents, !line)}</div>`;
}

function* elementsIn(contents) {
  for (const content of contents) {
    if (typeof content === "string") continue;
    yield content;
    yield* elementsIn(content.children);
  }
}

function textOf(content) {
  return typeof content === "string" ? content : content.children.map(textOf).join("");
}

/** The innermost of the blocks that start last, at or before a line. */
function blockAt(contents, line) {
  let found = null;
  for (const element of elementsIn(contents)) {
    if (element.line <= line && element.line >= (found?.line ?? 0)) found = element;
  }
  return found ?? contents.find((content) => content.line);
}

/** The tag of each heading. No level is skipped, since a screen reader goes by them. */
function headingLevels(contents, under) {
  const levels = new Map();
  const open = [];
  for (const element of elementsIn(contents)) {
    if (!/^h[1-6]$/.test(element.tag)) continue;
    while (open.length && open.at(-1) >= element.tag) open.pop();
    open.push(element.tag);
    levels.set(element, `h${Math.min(under + open.length, 6)}`);
  }
  return levels;
}
