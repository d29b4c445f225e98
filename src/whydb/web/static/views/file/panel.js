// The panel beside the code. In a narrow window it lies at the foot.

import { useLayoutEffect, useRef } from "preact/hooks";
import { html, joined } from "../../parts/html.js";
import { HitItem, List, useLimit } from "../../parts/lists.js";
import { hrefOfRef } from "../../state/address.js";

export const PANELS = {
  why: "Why",
  name: "Name",
  notes: "Notes",
  blast: "Blast radius",
  outline: "Outline",
};

/** It starts at its top again when its `subject` changes. */
export function Panel({ name, subject, onClose, children }) {
  const panel = useRef(null);
  useLayoutEffect(() => panel.current.scrollTo(0, 0), [name, subject]);
  return html`
    <section ref=${panel} class="panel" aria-label=${PANELS[name]} data-scroller="panel" tabindex="0">
      <button class="close" aria-label="Close the panel" onClick=${onClose}>×</button>
      ${children}
    </section>
  `;
}

/** All that the margin has, in full. What stands at the chosen `line` comes first. */
export function NotesPanel({ entries, line, path }) {
  const limits = {
    here: useLimit("here", 20),
    notes: useLimit("margin notes", 20),
    commits: useLimit("margin commits", 10),
  };
  const elsewhere = entries
    .filter((entry) => entry.line !== line)
    .toSorted((one, other) => one.line - other.line);
  const drawPlace = (entry) => html`
    <a class="soft" href=${hrefOfRef(`${path}:${entry.line}`, { panel: "notes" })}>
      ${entry.symbol ?? `line ${entry.line}`}
    </a>
  `;
  const draw = (entry) => html`
    <${HitItem} key="${entry.line} ${entry.hit.ref}" hit=${entry.hit}>
      ${entry.line !== line && drawPlace(entry)}
    <//>
  `;
  const notes = elsewhere.filter((entry) => entry.hit.kind !== "commit");
  const commits = elsewhere.filter((entry) => entry.hit.kind === "commit");
  const here = entries.filter((entry) => entry.line === line);
  return html`
    <${List} title="At line ${line}" items=${here} limit=${limits.here} draw=${draw} />
    <${List} title="Notes and tasks" items=${notes} limit=${limits.notes}
      draw=${draw} nothing=${here.length ? null : "None yet. New note pins one to the code on the screen."} />
    <${List} title="Commits that explain" items=${commits} limit=${limits.commits} draw=${draw} />
  `;
}

export function OutlinePanel({ parts, current }) {
  const limit = useLimit("outline", 500);
  const open = [];
  const nested = parts.map((part) => {
    while (open.length && open.at(-1).end_line < part.end_line) open.pop();
    return { ...part, depth: open.push(part) - 1 };
  });
  const draw = (part) => html`<${OutlineEntry} part=${part} isCurrent=${part.ref === current} />`;
  return html`
    <${List} title="Outline" items=${nested} limit=${limit} draw=${draw}
      nothing="It has no definitions or sections." />
  `;
}

function OutlineEntry({ part, isCurrent }) {
  const isSection = part.kind === "section";
  const name = part.depth && !isSection ? part.name.split(".").at(-1) : part.name;
  const target = hrefOfRef(part.ref, { panel: "outline" });
  return html`
    <li class="entry" style=${{ "--depth": part.depth }}>
      <a class="title" href=${target} aria-current=${isCurrent ? "location" : null}>
        ${isSection ? name : html`<code>${name}</code>`}
      </a>
      <span class="soft">${joined(!isSection && part.kind, part.line)}</span>
    </li>
  `;
}
