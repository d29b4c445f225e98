// What a reader does to a note with one press. Each write names the revision that was shown.

import { say } from "../state/messages.js";
import { ask, lookForChanges } from "../state/server.js";

export const DIFF_CHANGED =
  "The code has changed again, so nothing was written. Look at the new diff.";
const NOTE_CHANGED = "The note was edited meanwhile, so nothing was written. Look at it again.";

/** The refs of the notes that the reader has written, until the queue has followed. */
export const writtenHere = new Set();

const underWay = new Set(); // The ids of the notes that are being written.

export function confirm(note) {
  return write(
    note,
    "confirm",
    {},
    `Confirmed “${note.title}”, and pinned it to the code as it is now.`,
  );
}

export function retire(note) {
  return write(note, "retire", {}, `Retired “${note.title}”. Notes still lists it.`, reopen);
}

export function finish(note) {
  return write(note, "done", {}, `Done: “${note.title}”. Notes still lists it.`, reopen);
}

export function reopen(note) {
  return write(note, "edit_note", { status: "active" }, `“${note.title}” is active again.`);
}

/** The revision covers only what is pinned, so the offer is asked for again. */
export async function movePin(note, pin, offer) {
  try {
    const { card } = await ask("/page/note", { ref: note.id });
    const now = card.replacements[pin.ref]?.find((each) => each.ref === offer.ref);
    if (!now || withoutLineNumbers(now.diff) !== withoutLineNumbers(offer.diff)) {
      await lookForChanges();
      return say(await causeOfConflict(note));
    }
  } catch (error) {
    return say(error.message);
  }
  const given = { drop: [pin.ref], pins: [offer.ref] };
  return write(note, "edit_note", given, `Pinned “${note.title}” to ${offer.ref}.`);
}

function withoutLineNumbers(diff) {
  return diff.replace(/^@@.*/gm, "");
}

export async function currentNote(note) {
  const { card } = await ask("/page/note", { ref: note.id });
  return card.owner;
}

/** A revision is a digest of the note's text, a dash, and one of its code. */
export function partsOfRevision(note) {
  const [text, code] = (note.revision ?? "").split("-");
  return { text, code };
}

async function write(note, operation, given, success, undo = null) {
  if (underWay.has(note.id)) return;
  underWay.add(note.id);
  writtenHere.add(note.ref);
  let outcome;
  try {
    const saved = await ask(`/api/${operation}`, {
      ref: note.id,
      if_revision: note.revision,
      ...given,
    });
    // Undo only sets the status, so it holds whatever else has changed by then.
    outcome = { text: success, undo: undo && (() => undo({ ...saved, revision: null })) };
  } catch (error) {
    writtenHere.delete(note.ref);
    outcome = { text: error.isConflict ? await causeOfConflict(note) : error.message };
  }
  await lookForChanges();
  underWay.delete(note.id);
  say(outcome.text, outcome.undo);
}

async function causeOfConflict(shown) {
  const now = await currentNote(shown).catch(() => shown);
  return partsOfRevision(now).text === partsOfRevision(shown).text ? DIFF_CHANGED : NOTE_CHANGED;
}
