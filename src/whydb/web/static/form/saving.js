// Save a draft, without writing over what others have written.

import { currentNote, partsOfRevision, writtenHere } from "../parts/actions.js";
import { ask } from "../state/server.js";
import { argumentsOfEdit, argumentsOfStamp, asNewNote, rebased } from "./edits.js";
import { withLinesFollowed } from "./lines.js";

const ATTEMPTS = 3;
const BOTH_CHANGED =
  "The note was changed while you were writing, so nothing is saved yet. The form shows both texts. " +
  "Put what you want to keep in the field, and save again.";
const PINNED_CODE_CHANGED =
  "The code has changed while you were writing, so nothing is saved yet. Check the pins, and save again.";
const LINES_CHANGED =
  "The code has changed while you were writing, so nothing is saved yet. " +
  "The pins now name the lines where it is. Check them, and save again.";
const DELETED = "The note was deleted while you were writing, so nothing is saved yet.";
const KEEPS_CHANGING = "The note keeps changing, so nothing is saved yet. Save again.";

/**
 * Gives `{ saved }`, which is null if the draft changes nothing. Where the reader has to look
 * first, it gives `{ draft, objection }`. It throws what the server refuses.
 */
export async function save(draft, { allowSecret }) {
  const permissions = allowSecret ? { allow_secret: true } : {};
  const followed = await withLinesFollowed(draft);
  if (followed) return { draft: followed, objection: LINES_CHANGED };
  if (draft.note) return saveEdit(draft, permissions);
  return { saved: await ask("/api/stamp", { ...argumentsOfStamp(draft), ...permissions }) };
}

async function saveEdit(first, permissions) {
  let draft = first;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const { note } = draft;
    const changes = argumentsOfEdit(draft);
    if (!Object.keys(changes).length) return { saved: null };
    try {
      const given = { ref: note.id, if_revision: note.revision, ...changes, ...permissions };
      const saved = await ask("/api/edit_note", given);
      writtenHere.add(note.ref);
      return { saved };
    } catch (error) {
      if (!error.isConflict && (await isDeleted(note)))
        return { draft: asNewNote(draft), objection: DELETED };
      if (!error.isConflict) throw error;
    }
    draft = rebased(draft, await currentNote(note));
    if (Object.keys(draft.conflicts).length) return { draft, objection: BOTH_CHANGED };
    const hasOtherCode = partsOfRevision(draft.note).code !== partsOfRevision(note).code;
    if (changes.pins && hasOtherCode) return { draft, objection: PINNED_CODE_CHANGED };
  }
  return { draft, objection: KEEPS_CHANGING };
}

function isDeleted(note) {
  return currentNote(note).then(
    () => false,
    (error) => !error.mayPass,
  );
}
