// All notes, by kind, state and status.

import { Badge, Empty, Failure, Pending, useTitle, Warnings } from "../parts/basics.js";
import { Predecessors, Successors } from "../parts/chain.js";
import { html, joined } from "../parts/html.js";
import { List, LONGEST_LIST, useLimit } from "../parts/lists.js";
import { amend, hrefOfRef } from "../state/address.js";
import { useAnswer } from "../state/answers.js";

const FILTERS = {
  kind: ["decision", "lesson", "task", "rule"],
  state: ["fresh", "changed", "uncommitted", "gone", "broken", "unknown", "unpinned"],
  status: ["active", "done", "retired", "superseded"],
};

export function NotesView({ given }) {
  const answer = useAnswer("/api/notes", { status: "all", limit: LONGEST_LIST });
  const older = useAnswer("/page/superseded").data?.older ?? [];
  const limit = useLimit("notes", 50);
  useTitle("Notes");
  if (!answer.data) return html`<${Pending} answer=${answer} />`;
  const { notes, totals } = answer.data;
  if (!notes.length) {
    return html`
      <${Warnings} of=${[answer.data]} />
      <${Empty} title="No notes yet">Press New note, and pin it to the code that it explains.<//>
    `;
  }

  const draw = (note) => html`<${NoteItem} key=${note.id} note=${note} older=${older} />`;
  const cut = `These are the newest ${notes.length} of ${totals.notes}. A search finds the rest.`;
  const drawFilter = (field) => html`
    <${Filter} field=${field} chosen=${given[field]} notes=${matching(notes, { ...given, [field]: null })} />
  `;
  return html`
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[answer.data]} />
    ${totals.notes > notes.length && html`<p class="notice">${cut}</p>`}
    <h1>Notes</h1>
    <div class="with-filters">
      <div class="filters">
        <input id="note-filter" type="search" aria-label="Filter the notes"
          placeholder="Words, a path or an author" value=${given.words ?? ""}
          onInput=${(event) => amend({ words: event.target.value })} />
        ${Object.keys(FILTERS).map(drawFilter)}
      </div>
      <${List} title="Newest first" items=${matching(notes, given)} limit=${limit} draw=${draw}
        nothing="No note passes these filters." />
    </div>
  `;
}

function matching(notes, given) {
  const words = (given.words ?? "").toLowerCase().split(/\s+/);
  return notes.filter((note) => {
    const text = [note.title, note.body, note.author, ...note.pins.map((pin) => pin.now ?? pin.ref)]
      .join(" ")
      .toLowerCase();
    const passes = (field) => !given[field] || note[field] === given[field];
    return Object.keys(FILTERS).every(passes) && words.every((word) => text.includes(word));
  });
}

/** `notes` are those that pass the other filters. */
function Filter({ field, chosen = "", notes }) {
  function draw(value) {
    const count = notes.filter((note) => !value || note[field] === value).length;
    if (value && !count && value !== chosen) return null;
    return html`
      <button key=${value} id="${field}-${value}" aria-pressed=${value === chosen}
        onClick=${() => amend({ [field]: value })}>
        ${value || "any"} <span class="count">${count}</span>
      </button>
    `;
  }
  return html`<fieldset><legend>${field}</legend>${["", ...FILTERS[field]].map(draw)}</fieldset>`;
}

function NoteItem({ note, older }) {
  const places = note.pins.map((pin) => pin.now ?? pin.ref);
  return html`
    <li>
      <${Badge} word=${note.status === "active" ? note.state : note.status} />
      <a class="title" href=${hrefOfRef(note.ref)}>${note.title}</a>
      <div class="soft">
        ${joined(note.kind, note.private && "private", note.author, note.created?.slice(0, 10), ...places)}
      </div>
      <${Successors} older=${older} of=${note.ref} />
      <${Predecessors} older=${older} of=${note.ref} />
    </li>
  `;
}
