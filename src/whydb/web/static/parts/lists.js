// Lists. One that is cut says so, and opens further.

import { useLayoutEffect, useRef } from "preact/hooks";
import { fullPath, hrefOfRef } from "../state/address.js";
import { useRemembered } from "../state/places.js";
import { Badge, Breakable, RefLink } from "./basics.js";
import { classes, html, joined } from "./html.js";
import { patternOf, withMarks } from "./marks.js";

export const LONGEST_LIST = 10000; // The server gives no more.
const LEAST_STEP = 20;

/** How many items of a list to show: `{ value, raise }`. */
export function useLimit(name, first) {
  const [value, setValue] = useRemembered(`limit of ${name}`, first);
  return {
    value,
    raise: () => setValue(Math.min(value + Math.max(value, LEAST_STEP), LONGEST_LIST)),
  };
}

/** Without items, it shows `nothing`, or else is left out. */
export function List({ title, items, total = items.length, limit, nothing, draw }) {
  if (!items.length && !nothing) return null;
  const shown = items.slice(0, limit.value);
  return html`
    <section class="list">
      <h2>${title} <${Count} shown=${shown.length} total=${total} /></h2>
      ${shown.length ? html`<ul>${shown.map(draw)}</ul>` : html`<p class="soft">${nothing}</p>`}
      <${More} shown=${shown.length} total=${total} limit=${limit} what=${title} />
    </section>
  `;
}

export function Count({ shown, total }) {
  const all = total.toLocaleString("en");
  return (
    total > 0 && html`<span class="count">${shown < total ? `${shown} of ${all}` : all}</span>`
  );
}

/** It stands right after its list. The first new item gets the focus, so the arrows go on there. */
export function More({ shown, total, limit, what }) {
  const opening = useRef(null);
  useLayoutEffect(() => {
    if (!opening.current || shown <= opening.current.shown) return;
    const item = opening.current.list.children[opening.current.shown];
    item?.querySelector("a, button")?.focus({ preventScroll: true });
    opening.current = null;
  }, [shown]);

  function open(event) {
    opening.current = { list: event.currentTarget.previousElementSibling, shown };
    limit.raise();
  }

  if (shown >= total) return null;
  if (shown >= LONGEST_LIST)
    return html`<p class="soft">No list goes further. A search finds the rest.</p>`;
  return html`<button class="more" onClick=${open}>Show more<span class="unseen">: ${what}</span></button>`;
}

/** With the `query` that found it, the hit opens at its match. */
export function HitItem({ hit, query, afterFacts, children }) {
  const isFile = hit.kind === "file" || hit.kind === "edge";
  const isNote = Boolean(hit.id);
  const title = hit.symbol || (isFile ? hit.ref : hit.title) || hit.ref;
  const place =
    !isNote && !isFile && hit.path && `${fullPath(hit)}:${hit.snippet_line ?? hit.line}`;
  const facts = joined(
    isFile && hit.title,
    isNote && hit.kind,
    hit.private && "private",
    place,
    hit.date,
    hit.author,
    hit.via,
    hit.weak && "weak match",
  );
  const target = hrefOfRef(
    hit.ref,
    query ? { match: isNote ? null : hit.snippet_line, words: query } : {},
  );
  const isCode = hit.symbol != null;
  const hasSnippet = hit.snippet && hit.snippet !== title;
  const snippet =
    hasSnippet &&
    withMarks(isNote ? withoutMarkdown(hit.snippet) : hit.snippet, patternOf(query ?? ""));
  return html`
    <li class=${hit.weak ? "weak" : null}>
      <${Badge} word=${hit.state} />
      <${Badge} word=${isNote && hit.status} />
      <a class=${classes("title", (isCode || isFile) && "mono")} href=${target}>
        <${Breakable} text=${title} />
      </a>
      <div class="soft">${facts}${afterFacts}</div>
      ${hasSnippet && html`<div class=${classes("snippet", isCode && "mono")}>${snippet}</div>`}
      ${hit.context && html`<div class="soft">Context: ${hit.context.split("\n\n").at(-1)}</div>`}
      ${children}
    </li>
  `;
}

/** Near enough for a snippet: the signs of links, bold text and code go. */
export function withoutMarkdown(text) {
  return text.replace(/\[([^\]]+)\]\([^)\s]+\)|\*\*(\S[^*]*)\*\*|`([^`]+)`/g, "$1$2$3");
}

export function drawHit(hit) {
  return html`<${HitItem} key="${hit.ref} ${hit.kind}" hit=${hit} />`;
}

export function RelatedItem({ related, children }) {
  return html`
    <li>
      ${children}
      <${Badge} word=${related.state} />
      <${RefLink} to=${related.ref} given=${{ match: related.line }} isTitle />
      <div class="soft">${related.reasons.join("; ")}</div>
    </li>
  `;
}

export function drawRelated(related) {
  return html`<${RelatedItem} key=${related.ref} related=${related} />`;
}

export function placeOfProblem(problem) {
  return problem.line ? `${problem.path}:${problem.line}` : problem.path;
}
