// The open form, and the drafts that are being saved. A save may outlast the form that began it.

import { message, say } from "../state/messages.js";
import { lookForChanges, withoutCommands } from "../state/server.js";
import { Store } from "../state/store.js";
import { draftOf, hasChanges, newDraft, pinsOf } from "./edits.js";
import { excerptOfPin, namesLines, withExcerpts } from "./lines.js";
import { save } from "./saving.js";
import { forget, keep, keptDrafts, keyOf } from "./storage.js";

const STILL_SAVING = "The note is still being saved.";

/** `{ draft, draftsKept, focus, offers }`, or null while no form is open. */
export const form = new Store(null);

/** The ids of the drafts that are on their way to the server. */
export const sending = new Store([]);

/** The note just saved, if there are others on its code. */
export const savedAmongOthers = new Store(null);

/** A view that shows code sets `offers`. It gives `{ ref, excerpt }` for each thing on the screen. */
export const screen = { offers: () => [] };

const excerptsAwaited = new Map(); // By pin.

export function newNote() {
  const offers = screen.offers();
  const blank = withExcerpts(newDraft(offers[0]?.ref), excerptsOf(offers));
  const kept = keptDrafts(null).filter((draft) => !isSending(draft));
  open(blank, kept, { focus: "title", offers });
}

export function editNote(note, { focus = "title" } = {}) {
  open(draftOf(note), keptDrafts(note), { focus, offers: [] });
}

/** Takes the values that differ. */
export function changeValues(values, excerpts = form.value.draft.excerpts) {
  const { draft } = form.value;
  if (isSending(draft)) return;
  update(withExcerpts({ ...draft, values: { ...draft.values, ...values } }, excerpts));
  readExcerpts();
}

export function pinTo(offer) {
  changeValues({ pins: offer.ref }, excerptsOf([offer]));
}

export function closeAndKeep() {
  if (!form.value) return;
  const { draft } = form.value;
  form.set(null);
  if (isSending(draft)) return say(STILL_SAVING);
  keep(draft);
  if (hasChanges(draft)) say("Your draft is kept, and is there when you open the form again.");
}

export function closeAndDiscard() {
  const closed = form.value;
  form.set(null);
  if (isSending(closed.draft)) return say(STILL_SAVING);
  forget(closed.draft);
  if (!hasChanges(closed.draft)) return;
  say("The draft is discarded.", () => {
    form.set(closed);
    keep(closed.draft);
  });
}

export async function submit({ allowSecret = false } = {}) {
  let { draft } = form.value;
  if (isSending(draft)) return;
  message.set(null);
  sending.set([...sending.value, draft.id]);
  const read = await Promise.all(
    [...excerptsAwaited].map(async ([pin, excerpt]) => [pin, await excerpt]),
  );
  draft = withExcerpts(draft, { ...Object.fromEntries(read), ...draft.excerpts });
  const outcome = await save(draft, { allowSecret }).catch((error) => ({
    draft,
    objection: error.message,
    needs: error.needs,
    mayPass: error.mayPass,
  }));
  if (outcome.objection) tellOfFailure(outcome);
  else tellOfSuccess(draft, outcome.saved);
  sending.set(sending.value.filter((id) => id !== draft.id));
  lookForChanges();
}

/** Another tab may take up the draft that is open here, and then change or erase its entry. */
export function guardOpenDraft() {
  addEventListener("storage", ({ key }) => {
    const draft = form.value?.draft;
    if (!draft || key !== keyOf(draft) || isSending(draft)) return;
    const own = { ...draft, id: crypto.randomUUID() };
    form.set({ ...form.value, draft: own });
    keep(own);
  });
}

function tellOfFailure({ draft, objection, needs, mayPass }) {
  update({ ...draft, failure: { message: objection, needs, mayPass } });
  if (isOpen(draft)) return;
  const more = mayPass ? `. ${objection}` : ", and says why.";
  say(`“${draft.values.title}” is not saved. Its draft is kept${more}`);
}

function tellOfSuccess(draft, saved) {
  const wasOpen = isOpen(draft);
  forget(draft);
  if (wasOpen) form.set(null);
  if (!saved) return say("Nothing was changed.");
  say(
    [wasOpen ? "Saved." : `Saved “${saved.title}”.`, ...saved.warnings.map(withoutCommands)].join(
      " ",
    ),
  );
  if (wasOpen && saved.on_same_code.length) savedAmongOthers.set(saved);
}

function open(blank, kept, options) {
  message.set(null);
  const draft = kept[0] ?? blank;
  if (draft.failure?.mayPass) draft.failure = null; // The server may be back.
  form.set({ draft, draftsKept: kept.length, ...options });
  readExcerpts();
}

function update(draft) {
  if (isOpen(draft)) form.set({ ...form.value, draft });
  keep(draft);
}

/** Reads the code of each line pin as soon as it is in the form. */
function readExcerpts() {
  const { values, excerpts } = form.value.draft;
  const unread = pinsOf(values).filter((pin) => namesLines(pin) && !Object.hasOwn(excerpts, pin));
  for (const pin of unread.filter((each) => !excerptsAwaited.has(each))) {
    const awaited = excerptOfPin(pin);
    excerptsAwaited.set(pin, awaited);
    awaited.then((excerpt) => {
      excerptsAwaited.delete(pin);
      const draft = form.value?.draft;
      if (!draft || isSending(draft)) return;
      update(withExcerpts(draft, { [pin]: excerpt, ...draft.excerpts }));
    });
  }
}

function excerptsOf(offers) {
  const ofLines = offers.filter((offer) => offer.excerpt);
  return Object.fromEntries(ofLines.map((offer) => [offer.ref, offer.excerpt]));
}

function isOpen(draft) {
  return form.value?.draft.id === draft.id;
}

function isSending(draft) {
  return sending.value.includes(draft.id);
}
