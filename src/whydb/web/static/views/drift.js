// The queue of what waits for a person: stale notes and documents, and dead references.

import { useLayoutEffect, useRef } from "preact/hooks";
import { editNote } from "../form/drafts.js";
import { currentNote, writtenHere } from "../parts/actions.js";
import {
  Badge,
  Empty,
  Failure,
  Loading,
  Pending,
  RefLink,
  useTitle,
  Warnings,
} from "../parts/basics.js";
import { Card, TIME_TO_NOTICE_MS } from "../parts/card.js";
import { html } from "../parts/html.js";
import { Count, More, placeOfProblem, useLimit } from "../parts/lists.js";
import { hrefOfRef, kindOfItem } from "../state/address.js";
import { useAnswer } from "../state/answers.js";
import { say } from "../state/messages.js";
import { withoutCommands } from "../state/server.js";

const CARDS_MOVED = "The cards have just moved, so nothing was done. Look at which one this is.";

/** Either answer may still be missing. */
export function lengthOfQueue(queue, references) {
  return (
    (queue ? queue.totals.cards + queue.problems.length : 0) + (references?.references.length ?? 0)
  );
}

export function DriftView({ references }) {
  const limit = useLimit("queue", 20);
  const answer = useAnswer("/page/queue", { limit: limit.value });
  const queue = answer.data;
  const items = useSteadyOrder(queue ? itemsOf(queue, references.data).slice(0, limit.value) : []);
  const onFocusIn = useFocusOnNext(items.map((item) => item.key));
  const onClickCapture = useGuardOfMovedCards();
  useTitle("Drift");
  if (!queue) return html`<${Pending} answer=${answer} />`;

  const total = lengthOfQueue(queue, references.data);
  const notices = html`
    <${Failure} error=${answer.error ?? references.error} />
    <${Warnings} of=${[queue, references.data]} />
  `;
  if (!total && !references.isLoading) {
    const [title, advice] = queue.totals.notes
      ? ["Nothing has drifted", "A note comes here when the code that it is pinned to changes."]
      : [
          "Nothing waits here",
          "Press New note, and pin it to the code that it explains. It comes here when that changes.",
        ];
    return html`${notices}<${Empty} title=${title}>${advice}<//>`;
  }
  return html`
    ${notices}
    <h1>Drift <${Count} shown=${items.length} total=${total} /></h1>
    <p class="soft">Each of these speaks of code that has changed. Confirm a note if it still holds.</p>
    <div class="stack queue" onFocusIn=${onFocusIn} onClickCapture=${onClickCapture}>
      ${items.map((item) => item.card)}
    </div>
    <${More} shown=${items.length} total=${total} limit=${limit} what="Drift" />
    ${references.isLoading && html`<${Loading}>Looking for dead references…<//>`}
  `;
}

/** Each is `{ key, card }`. A card's element has its key as `data-card`. */
function itemsOf(queue, references) {
  const problems = queue.problems.map((problem) => {
    const key = `${placeOfProblem(problem)} ${problem.message}`;
    return { key, card: html`<${ProblemCard} key=${key} name=${key} problem=${problem} />` };
  });
  const stale = queue.cards.map((card) => ({
    key: card.owner.ref,
    card: html`<${Card} key=${card.owner.ref} card=${card} />`,
  }));
  const dead = (references?.references ?? []).map((quoted) => {
    const { ref, line, text } = quoted.reference;
    const key = `${ref} ${line} ${text}`;
    return { key, card: html`<${ReferenceCard} key=${key} name=${key} quoted=${quoted} />` };
  });
  return [...problems, ...stale, ...dead];
}

/** What comes while the view is open goes to the end, so that no button moves under the mouse. */
function useSteadyOrder(items) {
  const positions = useRef(new Map()).current;
  for (const { key } of items) if (!positions.has(key)) positions.set(key, positions.size);
  return items.toSorted((one, other) => positions.get(one.key) - positions.get(other.key));
}

/**
 * A card that leaves or grows by another's doing puts other buttons under the mouse. Gives the
 * handler that refuses the first click on those.
 */
function useGuardOfMovedCards() {
  const moved = useRef({ cards: [], at: 0 });
  const before = topsOfCards(); // The new cards are not drawn yet.
  useLayoutEffect(() => {
    const now = topsOfCards();
    const left = [...before.keys()].filter((key) => !now.has(key));
    const cards = [...now.keys()].filter((key) => Math.abs(now.get(key) - before.get(key)) > 1);
    if (!left.length && !cards.length) return;
    // The key of a dead reference starts with the ref of its note.
    const isOwn = writtenHere.size > 0 && left.every((key) => writtenHere.has(key.split(" ")[0]));
    writtenHere.clear();
    if (!isOwn) moved.current = { cards, at: performance.now() };
  });
  return (event) => {
    const { cards, at } = moved.current;
    const key = event.target.closest("button")?.closest("[data-card]").dataset.card;
    const isByMouse = event.detail > 0;
    if (!isByMouse || !cards.includes(key) || performance.now() - at > TIME_TO_NOTICE_MS) return;
    event.stopPropagation();
    moved.current = { cards: [], at };
    say(CARDS_MOVED);
  };
}

function topsOfCards() {
  const cards = [...document.querySelectorAll(".queue [data-card]")];
  return new Map(cards.map((card) => [card.dataset.card, card.getBoundingClientRect().top]));
}

/** When the card with the focus leaves, the next one gets it. Gives the handler of `focusin`. */
function useFocusOnNext(keys) {
  const focused = useRef(null);
  const keysBefore = useRef([]);
  useLayoutEffect(() => {
    const before = keysBefore.current;
    const position = before.indexOf(focused.current);
    keysBefore.current = keys;
    if (position < 0 || document.activeElement !== document.body) return;
    const nearestFirst = [
      ...before.slice(position),
      ...keys.filter((key) => !before.includes(key)),
      ...before.toReversed(),
    ];
    const next = nearestFirst.find((key) => keys.includes(key));
    const card = [...document.querySelectorAll("[data-card]")].find(
      (each) => each.dataset.card === next,
    );
    (card ?? document.querySelector("main")).focus({ preventScroll: true });
  });
  return (event) => (focused.current = event.target.closest("[data-card]")?.dataset.card);
}

function ProblemCard({ name, problem }) {
  return html`
    <article class="card" tabindex="-1" aria-label=${problem.path} data-card=${name}>
      <div>
        <h2 class="mono">${placeOfProblem(problem)}</h2>
        <p class="soft">
          <span class="badge broken">problem</span>a note’s file, to be mended in your editor
        </p>
      </div>
      <p>${withoutCommands(problem.message)}</p>
    </article>
  `;
}

function ReferenceCard({ name, quoted }) {
  const { ref, line, text, state, now, commit } = quoted.reference;
  const isNote = kindOfItem(ref) === "note";
  const at = quoted.quote.indexOf(text);
  const quote =
    at < 0
      ? quoted.quote
      : [
          quoted.quote.slice(0, at),
          html`<mark>${text}</mark>`,
          quoted.quote.slice(at + text.length),
        ];
  const edit = () =>
    currentNote({ id: ref }).then(
      (note) => editNote(note, { focus: "body" }),
      (error) => say(error.message),
    );
  const target = hrefOfRef(ref, { match: isNote ? null : line, words: text });
  const fate = now ? html`is now <${RefLink} to=${now} />` : "is gone";
  const cause = commit
    ? html`since <a href=${hrefOfRef(commit)}>${quoted.commit_title ?? commit}</a>`
    : "by an edit that is not committed";
  const advice = html`
    <p class="soft">
      Correct it in your editor. If it is meant so, put a comment with <code>whydb: ignore</code> above it.
    </p>
  `;
  return html`
    <article class="card" tabindex="-1" aria-label="${text} in ${quoted.title}" data-card=${name}>
      <div>
        <h2><a class="title" href=${target}>${quoted.title}</a></h2>
        <p class="soft"><${Badge} word=${state} />dead reference · ${isNote ? "note" : `${ref}:${line}`}</p>
        ${isNote ? html`<div class="actions"><button onClick=${edit}>Edit</button></div>` : advice}
      </div>
      <div>
        <blockquote class="mono">${quote}</blockquote>
        <p><code>${text}</code> ${fate}, ${cause}.</p>
      </div>
    </article>
  `;
}
