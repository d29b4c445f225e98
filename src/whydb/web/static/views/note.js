// The page of one note.

import { useLayoutEffect } from "preact/hooks";
import { Failure, Pending, useTitle, Warnings } from "../parts/basics.js";
import { Card } from "../parts/card.js";
import { Predecessors, Successors } from "../parts/chain.js";
import { html } from "../parts/html.js";
import { useAnswer } from "../state/answers.js";

export function NoteView({ given, isReturn }) {
  const answer = useAnswer("/page/note", { ref: given.ref ?? "" });
  const older = useAnswer("/page/superseded").data?.older ?? [];
  const note = answer.data?.card.owner;
  useTitle(note?.title);
  useLayoutEffect(() => {
    if (note && !isReturn) document.querySelector("main mark")?.scrollIntoView({ block: "center" });
  }, [Boolean(note)]);
  useLayoutEffect(() => {
    // The button that had the focus has given way to another.
    if (document.activeElement === document.body)
      document.querySelector(".card")?.focus({ preventScroll: true });
  }, [note?.revision]);

  if (!note) return html`<${Pending} answer=${answer} />`;
  return html`
    <${Failure} error=${answer.error} />
    <${Warnings} of=${[answer.data]} />
    <div class=${answer.error ? "outdated" : null}>
      <${Card} card=${answer.data.card} words=${given.words} isAlone>
        <${Successors} older=${older} of=${note.ref} />
        <${Predecessors} older=${older} of=${note.ref} />
      <//>
    </div>
  `;
}
