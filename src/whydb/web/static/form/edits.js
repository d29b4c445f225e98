// A draft of a note, what it changes, and how it joins what others have changed meanwhile.
//
// A draft has:
// - `id`, under which it is stored;
// - `note`, from which it began, or null for a new one;
// - `original` and `values`, the form's values then and now;
// - `conflicts`, by field, the other text where both changed one;
// - `excerpts`, by pin, the code that its line numbers meant;
// - `failure`, `{ message, needs, mayPass }`, if its last save did not go through.

const TEXT_FIELDS = ["title", "body", "kind"];

export function draftOf(note) {
  const values = {
    title: note.title,
    body: note.body,
    kind: note.kind,
    pins: note.pins.map(placeOfPin).join("\n"),
    checks: note.checks.map(({ type, text }) => ({ type, text })),
  };
  return begun(note, values);
}

export function newDraft(pin) {
  const values = {
    title: "",
    body: "",
    kind: "decision",
    pins: pin ?? "",
    checks: [],
    isPrivate: false,
  };
  return begun(null, values);
}

/** For a note that is deleted: all that the form has, as a new note. */
export function asNewNote(draft) {
  const values = { ...draft.values, isPrivate: Boolean(draft.note.private) };
  const { original } = newDraft();
  return { ...draft, note: null, original, values, conflicts: {}, isOfDeletedNote: true };
}

function begun(note, values) {
  return { id: crypto.randomUUID(), note, original: values, values, conflicts: {}, excerpts: {} };
}

export function hasChanges(draft) {
  return JSON.stringify(draft.values) !== JSON.stringify(draft.original);
}

export function pinsOf(values) {
  return values.pins
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Those that a save would make. */
export function addedPins({ note, original, values }) {
  return without(pinsOf(values), note ? pinsOf(original) : []);
}

export function argumentsOfStamp({ values }) {
  const { title, body, kind } = values;
  return {
    title,
    body,
    kind,
    pins: pinsOf(values),
    checks: checksOf(values),
    private: values.isPrivate,
  };
}

/** Only what the reader changed, so all else keeps its bytes and its fingerprints. */
export function argumentsOfEdit({ note, original, values }) {
  const changed = TEXT_FIELDS.filter((field) => values[field] !== original[field]);
  const droppedPins = note.pins.filter((pin) => !pinsOf(values).includes(placeOfPin(pin)));
  const lists = {
    pins: addedPins({ note, original, values }),
    checks: without(checksOf(values), checksOf(original)),
    drop: [...droppedPins.map((pin) => pin.ref), ...without(checksOf(original), checksOf(values))],
  };
  return Object.fromEntries([
    ...changed.map((field) => [field, values[field]]),
    ...Object.entries(lists).filter(([, items]) => items.length),
  ]);
}

/** The same changes, made to the note as it is now. */
export function rebased(draft, current) {
  const { pins = [], checks = [], drop = [], ...texts } = argumentsOfEdit(draft);
  const { original } = draftOf(current);
  const keptPins = current.pins.filter((pin) => !drop.includes(pin.ref)).map(placeOfPin);
  const keptChecks = original.checks.filter(
    (check) => ![...drop, ...checks].includes(spelt(check)),
  );
  const values = {
    ...original,
    ...texts,
    pins: [...new Set([...keptPins, ...pins])].join("\n"),
    checks: [
      ...keptChecks,
      ...draft.values.checks.filter((check) => checks.includes(spelt(check))),
    ],
  };
  const disputed = Object.keys(texts).filter(
    (field) => ![draft.original[field], texts[field]].includes(original[field]),
  );
  const conflicts = Object.fromEntries(disputed.map((field) => [field, original[field]]));
  return { ...draft, note: current, original, values, conflicts };
}

/** Where its code is now. The lines that it was stamped with may hold other code today. */
function placeOfPin(pin) {
  return pin.now ?? pin.ref;
}

function checksOf(values) {
  return values.checks.filter((check) => check.text.trim()).map(spelt);
}

function spelt(check) {
  return `${check.type}:${check.text}`;
}

function without(items, others) {
  return items.filter((item) => !others.includes(item));
}
