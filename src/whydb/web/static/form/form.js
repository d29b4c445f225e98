// The dialog in which a note is written or edited.

import { useLayoutEffect, useRef } from "preact/hooks";
import { counted, html } from "../parts/html.js";
import { Count, drawHit } from "../parts/lists.js";
import { hrefOfRef } from "../state/address.js";
import { useStore } from "../state/store.js";
import {
  closeAndDiscard,
  closeAndKeep,
  form,
  savedAmongOthers,
  sending,
  submit,
} from "./drafts.js";
import { Fields } from "./fields.js";

export function NoteDialogs() {
  const open = useStore(form);
  const saved = useStore(savedAmongOthers);
  if (open) return html`<${NoteForm} ...${open} />`;
  return (
    saved && html`<${Neighbours} saved=${saved} onClose=${() => savedAmongOthers.set(null)} />`
  );
}

function Dialog({ title, onClose, focus, children }) {
  const dialog = useRef(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    element.querySelector(focus)?.focus();
    return () => element.close(); // That gives the focus back to the button that opened it.
  }, []);
  return html`
    <dialog ref=${dialog} aria-labelledby="dialog-title" onCancel=${onClose}>
      <h2 id="dialog-title">${title}</h2>
      ${children}
    </dialog>
  `;
}

function NoteForm({ draft, draftsKept, focus, offers }) {
  const isSaving = useStore(sending).includes(draft.id);
  const { failure } = draft;

  function onSubmit(event) {
    event.preventDefault();
    submit();
  }

  function onKeyDown(event) {
    const hasModifier = event.ctrlKey || event.metaKey;
    const isPress = event.key === "Enter" && (hasModifier || !event.target.matches("textarea"));
    // A key that is still held would answer an objection that nobody has read.
    if (isPress && event.repeat) event.preventDefault();
    else if (isPress && hasModifier) {
      event.preventDefault();
      event.currentTarget.requestSubmit();
    }
    // What is typed during a save would be lost with the form.
    if (isSaving && event.key !== "Escape") event.preventDefault();
  }

  const title = draft.note ? "Edit note" : "New note";
  const others = draftsKept > 1 && ` You have ${counted(draftsKept - 1, "other")}, to follow it.`;
  const resumed = html`<p class="notice">This is the draft that you left. Cancel discards it.${others}</p>`;
  const keepSecret = html`
    <button type="button" onClick=${() => submit({ allowSecret: true })}>It is no secret: keep it</button>
  `;
  return html`
    <${Dialog} title=${title} focus="[name=${focus}]" onClose=${closeAndKeep}>
      <form onSubmit=${onSubmit} onKeyDown=${onKeyDown} aria-busy=${isSaving}>
        ${draftsKept > 0 && resumed}
        <${Fields} draft=${draft} offers=${offers} />
        <div class="foot">
          ${failure && html`<p class="notice failure" role="alert">${failure.message}</p>`}
          <div class="actions">
            <button class="first">${draft.isOfDeletedNote ? "Save as a new note" : "Save"}</button>
            ${failure?.needs === "allow_secret" && keepSecret}
            <button type="button" onClick=${closeAndDiscard}>Cancel</button>
          </div>
        </div>
      </form>
    <//>
  `;
}

function Neighbours({ saved, onClose }) {
  const others = saved.on_same_code;
  const total = saved.totals.on_same_code;
  const everyNote = hrefOfRef(saved.pins[0].now ?? saved.pins[0].ref, { panel: "notes" });
  return html`
    <${Dialog} title="Saved" focus="button" onClose=${onClose}>
      <div onClick=${(event) => event.target.closest("a, button") && onClose()}>
        <p class="soft">Retire any of these that your note contradicts.</p>
        <section class="list">
          <h3>Already on this code <${Count} shown=${others.length} total=${total} /></h3>
          <ul>${others.map(drawHit)}</ul>
          ${total > others.length && html`<a href=${everyNote}>Show all beside the code</a>`}
        </section>
        <div class="actions"><button class="first">Close</button></div>
      </div>
    <//>
  `;
}
