// The dialog in which a note is written or edited.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { html } from "../parts/html.js";
import { Count, drawHit } from "../parts/lists.js";
import { hrefOfRef } from "../state/address.js";
import { say } from "../state/messages.js";
import { lookForChanges, withoutCommands } from "../state/server.js";
import { useStore } from "../state/store.js";
import { changeDraft, closeAndDiscard, closeAndForget, closeAndKeep, form } from "./drafts.js";
import { Fields } from "./fields.js";
import { save } from "./saving.js";

export function NoteDialogs() {
  const open = useStore(form);
  const [saved, setSaved] = useState(null);
  if (open) return html`<${NoteForm} ...${open} onNeighbours=${setSaved} />`;
  return saved && html`<${Neighbours} saved=${saved} onClose=${() => setSaved(null)} />`;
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

function NoteForm({ draft, isResumed, focus, offers, onNeighbours }) {
  const [failure, setFailure] = useState(null);
  const [isSaving, setSaving] = useState(false);
  const underWay = useRef(false); // A second press may come before the next drawing.

  async function submit({ allowSecret = false } = {}) {
    if (underWay.current) return;
    underWay.current = true;
    setSaving(true);
    try {
      const outcome = await save(form.value.draft, { allowSecret });
      if (outcome.objection) {
        changeDraft(outcome.draft);
        setFailure({ message: outcome.objection });
      } else {
        finish(outcome.saved);
      }
    } catch (error) {
      setFailure(error);
      if (!form.value) say(`The note is not saved. ${error.message}`);
    }
    underWay.current = false;
    setSaving(false);
    lookForChanges();
  }

  function finish(saved) {
    closeAndForget(draft);
    say(
      saved ? ["Saved.", ...saved.warnings.map(withoutCommands)].join(" ") : "Nothing was changed.",
    );
    if (saved?.on_same_code.length) onNeighbours(saved);
  }

  function change(values) {
    const latest = form.value.draft;
    changeDraft({ ...latest, values: { ...latest.values, ...values } });
  }

  function onSubmit(event) {
    event.preventDefault();
    submit();
  }

  function onKeyDown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      event.currentTarget.requestSubmit();
    // What is typed during a save would be lost with the form.
    if (underWay.current && event.key !== "Escape") event.preventDefault();
  }

  return html`
    <${Dialog} title=${draft.note ? "Edit note" : "New note"} focus="[name=${focus}]" onClose=${closeAndKeep}>
      <form onSubmit=${onSubmit} onKeyDown=${onKeyDown} aria-busy=${isSaving}>
        ${isResumed && html`<p class="notice">This is the draft that you left. Cancel discards it.</p>`}
        <${Fields} draft=${draft} offers=${offers} change=${change} />
        <div class="foot">
          ${failure && html`<p class="notice failure" role="alert">${failure.message}</p>`}
          <div class="actions">
            <button class="first">Save</button>
            ${
              failure?.needs === "allow_secret" &&
              html`<button type="button" onClick=${() => submit({ allowSecret: true })}>It is no secret: keep it</button>`
            }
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
