// The margin. An entry stands at its line and takes only the room down to the next, so no code moves.

import { Badge } from "../../parts/basics.js";
import { classes, html, joined } from "../../parts/html.js";
import { withoutMarkdown } from "../../parts/lists.js";
import { hrefOfRef } from "../../state/address.js";

const ROWS_OF_A_NOTE = 3;
const ROWS_AFTER_THE_END = 12;

/** Each of `entries` is `{ line, hit }`. `onMore` shows those that found no room. */
export function Margin({ entries, file, onMore }) {
  const groups = [...Map.groupBy(entries, (entry) => entry.line)].sort(
    ([one], [other]) => one - other,
  );
  const drawGroup = ([line, group], index) => {
    const room = (groups[index + 1]?.[0] ?? file.lines.length + ROWS_AFTER_THE_END) - line;
    const hits = group.map((entry) => entry.hit);
    return html`
      <${Group} key=${line} line=${line} hits=${hits} room=${room} path=${file.path}
        onMore=${() => onMore(line)} />
    `;
  };
  return html`<div class="margin" role="group" aria-label="Notes and commits">${groups.map(drawGroup)}</div>`;
}

function Group({ line, hits, room, path, onMore }) {
  const notes = hits.filter((hit) => hit.kind !== "commit");
  const isRoomy = hits.length + notes.length * (ROWS_OF_A_NOTE - 1) <= room;
  const shown = hits.slice(0, Math.max(room, 1));
  const hidden = hits.length - shown.length;
  const more = html`
    <button class="chip" aria-label="${hidden} more at line ${line}" onClick=${onMore}>+${hidden}</button>
  `;
  const draw = (hit, index) => html`
    <div class="entry-row" key=${hit.ref}>
      <${hit.kind === "commit" ? CommitEntry : NoteEntry} hit=${hit} path=${path} isRoomy=${isRoomy} />
      ${hidden > 0 && index === shown.length - 1 && more}
    </div>
  `;
  const worst = notes.find((hit) => hit.state && hit.state !== "fresh") ?? notes[0];
  const summary = `Line ${line}: ${hits.map((hit) => joined(hit.state, hit.title)).join("; ")}`;
  return html`
    <div class="group" style=${{ "--line": line }}>
      ${shown.map(draw)}
      <button class=${classes("dot", worst ? "of-note" : "of-commit", worst?.state)}
        aria-label=${summary} title=${summary} onClick=${onMore} />
    </div>
  `;
}

function NoteEntry({ hit, isRoomy }) {
  const hasBody = isRoomy && hit.id && hit.snippet;
  return html`
    <a class=${classes("note", isRoomy && "roomy")} href=${hrefOfRef(hit.ref)}
      title=${joined(hit.title, hit.snippet)}>
      <span>
        <${Badge} word=${hit.state} /><b>${hit.title}</b>
        ${hasBody && html` <span class="soft">${withoutMarkdown(hit.snippet)}</span>`}
      </span>
    </a>
  `;
}

function CommitEntry({ hit, path }) {
  return html`
    <a class="commit" href=${hrefOfRef(hit.ref, { path })} title=${joined(hit.title, hit.author, hit.date)}>
      <time>${hit.date.slice(0, 7)}</time> ${hit.title}
    </a>
  `;
}
