// Save a draft, without writing over what others have written.

import { currentNote, partsOfRevision } from "../parts/actions.js";
import { ask } from "../state/server.js";
import { argumentsOfEdit, argumentsOfStamp, pinsOf, rebased } from "./edits.js";

const ATTEMPTS = 3;
const BOTH_CHANGED =
  "The note was changed while you were writing, so nothing is saved yet. Both texts are below. " +
  "Put what you want to keep in the field, and save again.";
const CODE_CHANGED =
  "The code has changed while you were writing, so nothing is saved yet. Check the pins, and save again.";
const KEEPS_CHANGING = "The note keeps changing, so nothing is saved yet. Save again.";

/**
 * Gives `{ saved }`, which is null if the draft changes nothing. Where the reader has to look
 * first, it gives `{ draft, objection }`. It throws what the server refuses.
 */
export function save(draft, { allowSecret }) {
  const permissions = allowSecret ? { allow_secret: true } : {};
  return draft.note ? saveEdit(draft, permissions) : saveNew(draft, permissions);
}

async function saveNew(draft, permissions) {
  if (await haveChosenLinesChanged(draft))
    return { draft: { ...draft, chosenLines: null }, objection: CODE_CHANGED };
  return { saved: await ask("/api/stamp", { ...argumentsOfStamp(draft), ...permissions }) };
}

async function haveChosenLinesChanged({ chosenLines, values }) {
  if (!chosenLines || !pinsOf(values).includes(chosenLines.ref)) return false;
  const { lines } = await ask("/page/file", { ref: chosenLines.path });
  const now = lines.slice(chosenLines.first - 1, chosenLines.last);
  return JSON.stringify(now) !== JSON.stringify(chosenLines.lines);
}

async function saveEdit(first, permissions) {
  let draft = first;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { note } = draft;
    const changes = argumentsOfEdit(draft);
    if (!Object.keys(changes).length) return { saved: null };
    try {
      return {
        saved: await ask("/api/edit_note", {
          ref: note.id,
          if_revision: note.revision,
          ...changes,
          ...permissions,
        }),
      };
    } catch (error) {
      if (!error.isConflict) throw error;
    }
    draft = rebased(draft, await currentNote(note));
    if (Object.keys(draft.conflicts).length) return { draft, objection: BOTH_CHANGED };
    const hasOtherCode = partsOfRevision(draft.note).code !== partsOfRevision(note).code;
    if (changes.pins && hasOtherCode) return { draft, objection: CODE_CHANGED };
  }
  return { draft, objection: KEEPS_CHANGING };
}
