// The card of a note, or of a pinned document: its text beside its code.

import { useRef } from "preact/hooks";
import { editNote } from "../form/drafts.js";
import { hrefOfRef } from "../state/address.js";
import { say } from "../state/messages.js";
import * as actions from "./actions.js";
import { Badge, RefLink } from "./basics.js";
import { Excerpt, PinDiff } from "./diff.js";
import { counted, html, joined } from "./html.js";
import { Rendered } from "./rendered.js";

const CHANGED_AGAIN = "This code changed again while the note was open. The diff is the newest.";
const CONFIRMABLE = ["changed", "uncommitted", "unknown"];
export const TIME_TO_NOTICE_MS = 2000;

/** Where it `isAlone`, its title is the page's. `children` stand below its text. */
export function Card({ card, isAlone = false, words = "", children }) {
  const { owner } = card;
  const isNote = Boolean(owner.id);
  const change = useChangeOfCode(card);
  const facts = joined(
    owner.kind ?? "document",
    owner.private && "private",
    owner.tier !== "normal" && owner.tier,
    owner.author,
    owner.created?.slice(0, 10),
    owner.confirmed && `confirmed ${owner.confirmed.slice(0, 10)}`,
  );
  const drawPin = (pin) =>
    html`<${Pin} key=${pin.ref} pin=${pin} card=${card} onceSeen=${change.onceSeen} />`;
  const heading = isAlone
    ? html`<h1>${owner.title}</h1>`
    : html`<h2><a class="title" href=${hrefOfRef(owner.ref)}>${owner.title}</a></h2>`;
  return html`
    <article class="card" tabindex="-1" aria-label=${owner.title} data-card=${owner.ref}>
      <div>
        ${heading}
        <p class="soft"><${Badge} word=${owner.state} /><${Badge} word=${owner.status} />${facts}</p>
        ${
          isNote
            ? html`<${NoteText} card=${card} words=${words} under=${isAlone ? 1 : 2} />`
            : html`<p>To make it fresh, correct the document if it needs that, and commit a change to it.</p>`
        }
        ${children}
      </div>
      <div class="pins">
        ${change.hasHappened && html`<p class="notice">${CHANGED_AGAIN}</p>`}
        ${owner.pins.map(drawPin)}
        ${!owner.pins.length && html`<p class="soft">It is pinned to no code, so it cannot go stale.</p>`}
      </div>
      ${isNote && html`<${Actions} note=${owner} onceSeen=${change.onceSeen} />`}
    </article>
  `;
}

/**
 * A diff may be replaced just as the reader presses a button, who then meant the old one.
 * `onceSeen(action)` gives a handler that refuses such a press.
 */
function useChangeOfCode({ owner, code, replacements }) {
  const diffs = [...owner.pins, ...Object.values(replacements).flat()].map(
    (each) => each.diff ?? "",
  );
  const now = {
    pins: owner.pins.map((pin) => pin.ref).join("\n"),
    // Without line numbers, which an edit elsewhere in the file changes.
    code: JSON.stringify([
      diffs.map((diff) => diff.match(/^[-+].*/gm)?.slice(2)),
      Object.values(code).map((each) => each.lines),
    ]),
    isStale: owner.state !== "fresh",
  };
  const shown = useRef({ ...now, changedAt: null });
  const before = shown.current;
  const isSameQuestion = before.pins === now.pins && before.isStale && now.isStale;
  const changedAt = before.code === now.code ? before.changedAt : performance.now();
  shown.current = { ...now, changedAt: isSameQuestion ? changedAt : null };

  const onceSeen = (action) => () => {
    const { changedAt: at } = shown.current;
    if (at === null || performance.now() - at > TIME_TO_NOTICE_MS) return action();
    shown.current.changedAt = -Infinity; // The reader has now been told.
    return say(actions.DIFF_CHANGED);
  };
  return { hasHappened: shown.current.changedAt !== null, onceSeen };
}

function NoteText({ card, words, under }) {
  const note = card.owner;
  const drawCheck = (check) => html`
    <li class=${check.passes ? "soft" : "broken"}>
      ${check.passes ? "Holds" : "Fails"}: the code must ${check.type === "absent" ? "not " : ""}contain${" "}
      <code>${check.text}</code>
    </li>
  `;
  const drawEdge = (edge) => html`
    <li class="soft">
      ${edge.type.replace("_", " ")} <a href=${hrefOfRef(edge.ref)}>${card.titles[edge.ref]}</a>
    </li>
  `;
  const edges = note.edges.filter((edge) => edge.type !== "supersedes");
  return html`
    <${Rendered} contents=${card.rendered} words=${words} under=${under} />
    <ul class="facts">
      ${note.checks.map(drawCheck)}
      ${edges.map(drawEdge)}
      ${note.commit && html`<li class="soft">written in <${RefLink} to=${note.commit} /></li>`}
    </ul>
  `;
}

function Actions({ note, onceSeen }) {
  const isActive = note.status === "active";
  const hasFailingCheck = note.checks.some((check) => !check.passes);
  const canConfirm =
    isActive && CONFIRMABLE.includes(note.state) && note.pins.every((pin) => pin.now);
  const button = (label, onClick, isFirst = false) =>
    html`<button key=${label} class=${isFirst ? "first" : null} onClick=${onClick}>${label}</button>`;
  return html`
    <div class="actions">
      ${
        canConfirm &&
        button(
          "Confirm",
          onceSeen(() => actions.confirm(note)),
          true,
        )
      }
      ${hasFailingCheck && button("Change the check", () => editNote(note, { focus: "check" }), true)}
      ${button("Edit", () => editNote(note))}
      ${isActive && note.kind === "task" && button("Done", () => actions.finish(note))}
      ${isActive && button("Retire", () => actions.retire(note))}
      ${!isActive && !note.successor && button("Reopen", () => actions.reopen(note))}
    </div>
  `;
}

function Pin({ pin, card, onceSeen }) {
  const code = card.code[pin.ref];
  const linesLeft = code && pin.end_line ? pin.end_line - code.line + 1 - code.lines.length : 0;
  const rest =
    linesLeft > 0 && html`<a href=${hrefOfRef(pin.now)}>${counted(linesLeft, "more line")}</a>`;
  const drawCommit = (commit) => html`
    <li class="soft">
      <a href=${hrefOfRef(commit.ref)}>${commit.title}</a> · ${commit.date} · ${commit.author}
    </li>
  `;
  const drawOffer = (offer) =>
    html`<${Offer} key=${offer.ref} offer=${offer} pin=${pin} owner=${card.owner} onceSeen=${onceSeen} />`;
  const offers = card.replacements[pin.ref];
  return html`
    <div class="pin">
      <p>
        <${Badge} word=${pin.state} />
        <${RefLink} to=${pin.now} text=${pin.now ?? pin.ref} />
        ${pin.now && pin.now !== pin.ref && html`<span class="soft"> was ${pin.ref}</span>`}
      </p>
      ${pin.reason && html`<p class="soft">${pin.reason}</p>`}
      ${pin.commits?.length > 0 && html`<ul class="facts">${pin.commits.map(drawCommit)}</ul>`}
      ${offers?.map(drawOffer)}
      ${offers?.length === 0 && html`<p class="soft">Nothing in the project now is much like it.</p>`}
      ${pin.diff && !offers?.length && html`<${PinDiff} diff=${pin.diff} />`}
      ${code && html`<${Excerpt} lines=${code.lines} firstLine=${code.line} />`}
      ${rest && html`<p class="soft">${rest}</p>`}
    </div>
  `;
}

/** What may have taken the place of code that is gone. */
function Offer({ offer, pin, owner, onceSeen }) {
  const movePin = onceSeen(() => actions.movePin(owner, pin, offer));
  return html`
    <div class="offer">
      <p>
        <span>
          It may now be <${RefLink} to=${offer.ref} />
          <span class="soft"> ${Math.round(100 * offer.likeness)}% alike</span>
        </span>
        ${owner.id && html`<button class="first" onClick=${movePin}>Pin to this</button>`}
      </p>
      ${offer.diff && html`<${PinDiff} diff=${offer.diff} />`}
    </div>
  `;
}
