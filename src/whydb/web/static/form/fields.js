// The fields of the note form.

import { html } from "../parts/html.js";
import { pinsOf } from "./edits.js";

const KINDS = ["decision", "lesson", "task", "rule"];
const CHECK_TYPES = { contains: "The code contains", absent: "The code lacks" };
const MOST_OFFERS = 6;

/** `change` takes the values that differ. */
export function Fields({ draft, offers, change }) {
  const { values, conflicts } = draft;
  const bound = (field) => ({
    name: field,
    value: values[field],
    onInput: (event) => change({ [field]: event.target.value }),
  });
  const theirs = (field) => field in conflicts && html`<${OtherText} text=${conflicts[field]} />`;
  const others = offers
    .filter((offer) => !pinsOf(values).includes(offer.ref))
    .slice(0, MOST_OFFERS);
  const drawOffer = ({ ref }) => html`
    <button type="button" class="chip mono" key=${ref} onClick=${() => change({ pins: ref })}>${ref.split(/::|\//).at(-1)}</button>
  `;
  return html`
    <div class="beside">
      <label>Title<input required autocomplete="off" ...${bound("title")} /></label>
      <label for="kind" class="for-kind">Kind</label>
      <select id="kind" ...${bound("kind")}>${KINDS.map((kind) => html`<option>${kind}</option>`)}</select>
    </div>
    ${theirs("title")} ${theirs("kind")}
    <label for="body">Reasons</label>
    <textarea id="body" rows="7" placeholder="Markdown" ...${bound("body")} />
    ${theirs("body")}
    <label for="pins">Pins, one to a line</label>
    <textarea id="pins" class="mono" rows="2" spellcheck=${false} placeholder="path::Class.method" ...${bound("pins")} />
    ${others.length > 0 && html`<p class="soft chips">Pin instead: ${others.map(drawOffer)}</p>`}
    <${Checks} checks=${values.checks} change=${(checks) => change({ checks })} />
    ${
      !draft.note &&
      html`
      <label class="inline">
        <input type="checkbox" checked=${values.isPrivate} onInput=${(event) => change({ isPrivate: event.target.checked })} />
        Private: keep it out of git
      </label>
    `
    }
  `;
}

function OtherText({ text }) {
  return html`<div class="theirs"><p class="soft">The note’s file now says:</p><p>${text || "(nothing)"}</p></div>`;
}

function Checks({ checks, change }) {
  function draw(check, index) {
    const set = (field) => (event) =>
      change(checks.with(index, { ...check, [field]: event.target.value }));
    const number = index + 1;
    return html`
      <div class="check">
        <select aria-label="Type of check ${number}" value=${check.type} onInput=${set("type")}>
          ${Object.entries(CHECK_TYPES).map(([type, label]) => html`<option value=${type}>${label}</option>`)}
        </select>
        <input name="check" class="mono" aria-label="Text of check ${number}" value=${check.text} onInput=${set("text")} />
        <button type="button" aria-label="Remove check ${number}" onClick=${() => change(checks.toSpliced(index, 1))}>Remove</button>
      </div>
    `;
  }
  const add = () => change([...checks, { type: "contains", text: "" }]);
  return html`${checks.map(draw)}<p><button type="button" class="more" onClick=${add}>Add a check</button></p>`;
}
