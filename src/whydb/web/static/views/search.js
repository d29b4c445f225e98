// The search view: the tracks side by side.

import { Empty, Failure, Pending, useTitle, Warnings } from "../parts/basics.js";
import { html } from "../parts/html.js";
import { drawRelated, HitItem, List, useLimit } from "../parts/lists.js";
import { useAnswer } from "../state/answers.js";

const FIRST_LIMIT = 8;
const TYPING_PAUSE_MS = 120;
const MAIN_TRACKS = ["code", "knowledge", "history", "tasks", "vocabulary"];

export function SearchView({ given }) {
  const query = given.q ?? "";
  const answer = useAnswer("/api/search", query.trim() ? { query, limit: FIRST_LIMIT } : null, {
    delayMs: TYPING_PAUSE_MS,
  });
  useTitle(query || "Search");
  if (!query.trim())
    return html`<${Empty} title="Search">Ask a question, name a symbol, or paste an error.<//>`;
  const found = answer.data;
  if (!found) return html`<${Pending} answer=${answer} />`;
  if (!answer.isLoading && !MAIN_TRACKS.some((name) => found[name].length)) {
    return html`
      <${Warnings} of=${[found]} />
      <${Empty} title="Nothing matched">Try other words, or fewer of them.<//>
    `;
  }

  const track = (name, title, nothing) => html`
    <${Track} key="${name} ${query}" name=${name} title=${title} nothing=${nothing}
      query=${query} first=${found} />
  `;
  return html`
    <h1 class="unseen">Hits for ${query}</h1>
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[found]} />
    <div class="columns" aria-busy=${answer.isLoading}>
      <div class="stack">
        ${track("vocabulary", "Did you mean")}
        ${track("code", "Code", "No code matched.")}
      </div>
      <div class="stack">
        ${track("knowledge", "Knowledge", "No note or document matched.")}
        ${track("rules", "Rules")}
      </div>
      <div class="stack">${track("history", "History", "No commit matched.")}</div>
      <div class="stack">
        ${track("blast", "Blast radius", "Nothing depends on the top hits.")}
        ${track("tasks", "Tasks")}
      </div>
    </div>
  `;
}

/** It starts with its part of the `first` answer, and asks by itself for more. */
function Track({ name, title, nothing, query, first }) {
  const limit = useLimit(`${name} ${query}`, FIRST_LIMIT);
  const tracks = name === "rules" ? [] : [name]; // The rules follow from the hits of the others.
  const longer = useAnswer(
    "/api/search",
    limit.value > FIRST_LIMIT ? { query, tracks, limit: limit.value } : null,
  );
  const found = longer.data ?? first;
  const isExhausted = !longer.isLoading && found[name].length < limit.value;
  const draw = (each) =>
    name === "vocabulary"
      ? drawRelated({ ref: each.ref, reasons: [each.reason] })
      : html`<${HitItem} key=${each.ref} hit=${each} query=${query} />`;
  const weakLast = found[name].toSorted((one, other) => Boolean(one.weak) - Boolean(other.weak));
  const total = isExhausted ? found[name].length : found.totals[name];
  return html`
    <${List} title=${title} items=${weakLast} total=${total} limit=${limit} nothing=${nothing} draw=${draw} />
    <${Failure} error=${longer.error} />
  `;
}
