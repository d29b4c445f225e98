// The fields of the note form.

import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../parts/html.js";
import { changeValues as change, pinTo } from "./drafts.js";
import { pinsOf } from "./edits.js";

const KINDS = ["decision", "lesson", "task", "rule"];
const CHECK_TYPES = { contains: "The code contains", absent: "The code lacks" };

export function Fields({ draft, offers }) {
  const { values, conflicts } = draft;
  const bound = (field) => ({
    name: field,
    value: values[field],
    onInput: (event) => change({ [field]: event.target.value }),
  });
  const theirs = (field) => field in conflicts && html`<${OtherText} text=${conflicts[field]} />`;
  const others = offers.filter((offer) => !pinsOf(values).includes(offer.ref));
  const drawOffer = (offer) => html`
    <button type="button" class="chip mono" key=${offer.ref} onClick=${() => pinTo(offer)}>
      ${offer.ref.split(/::|\//).at(-1)}
    </button>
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
    <textarea id="pins" class="mono" rows="2" spellcheck=${false}
      placeholder="path::Class.method" ...${bound("pins")} />
    ${others.length > 0 && html`<p class="soft chips">Pin instead: ${others.map(drawOffer)}</p>`}
    <${Checks} checks=${values.checks} change=${(checks) => change({ checks })} />
    ${!draft.note && html`<${Privacy} isPrivate=${values.isPrivate} />`}
  `;
}

function Privacy({ isPrivate }) {
  const onInput = (event) => change({ isPrivate: event.target.checked });
  return html`
    <label class="inline">
      <input type="checkbox" checked=${isPrivate} onInput=${onInput} />
      Private: keep it out of git
    </label>
  `;
}

function OtherText({ text }) {
  return html`
    <div class="theirs"><p class="soft">The note’s file now says:</p><p>${text || "(nothing)"}</p></div>
  `;
}

function Checks({ checks, change }) {
  const isAdding = useRef(false);
  useLayoutEffect(() => {
    if (isAdding.current) [...document.getElementsByName("check")].at(-1)?.focus();
    isAdding.current = false;
  }, [checks.length]);

  function draw(check, index) {
    const set = (field) => (event) =>
      change(checks.with(index, { ...check, [field]: event.target.value }));
    const number = index + 1;
    const drawType = ([type, label]) => html`<option value=${type}>${label}</option>`;
    const remove = () => change(checks.toSpliced(index, 1));
    return html`
      <div class="check">
        <select aria-label="Type of check ${number}" value=${check.type} onInput=${set("type")}>
          ${Object.entries(CHECK_TYPES).map(drawType)}
        </select>
        <input name="check" class="mono" aria-label="Text of check ${number}"
          value=${check.text} onInput=${set("text")} />
        <button type="button" aria-label="Remove check ${number}" onClick=${remove}>Remove</button>
      </div>
    `;
  }
  function add() {
    isAdding.current = true;
    change([...checks, { type: "contains", text: "" }]);
  }
  return html`
    ${checks.map(draw)}
    <p><button type="button" class="more" onClick=${add}>Add a check</button></p>
  `;
}
