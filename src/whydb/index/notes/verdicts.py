"""Have pins judged, and store the verdicts with what they looked up."""

import json
from collections.abc import Collection, Mapping, Sequence

from whydb.caps import cap, only
from whydb.index.notes import lookups
from whydb.index.notes.lookups import OwnerId, Purpose
from whydb.index.notes.origins import commits_of
from whydb.kinds import worst
from whydb.lookups import Lookup
from whydb.pins import baselines, commit_notes
from whydb.pins.digests import code_digest
from whydb.pins.judging import JudgedPin, judge_document, judge_note
from whydb.pins.worktree import WorkTree
from whydb.sources.checkout import Checkout
from whydb.sources.notes.records import pack, unpack
from whydb.storage.connection import Db
from whydb.storage.notes import StoredNote, StoredPin
from whydb.storage.reader import IndexReader


def update(
    db: Db,
    checkout: Checkout,
    *,
    notes: Sequence[StoredNote],
    documents: Collection[int] = (),
    elsewhere: Mapping[str, WorkTree] | None = None,
) -> None:
    """Without `elsewhere`, a pin into another repository is unknown."""
    tree = WorkTree(IndexReader(db), checkout)
    tree.elsewhere = elsewhere or {}
    asked: dict[OwnerId, set[Lookup]] = {}
    written = {note.key: unpack(note.record) for note in notes}
    tree.expect(tree.resolver.parse(pin.ref).path for n in written.values() for pin in n.pins)
    # In the order of their first pins, so that each file is parsed once.
    for note in sorted(notes, key=lambda note: written[note.key].pins[:1]):
        tree.begin(None if note.private else note.path)
        judged = judge_note(tree, written[note.key])
        code = code_digest(tree, written[note.key].pins, judged)
        sql = "UPDATE notes SET state = ?, failed = ?, code_digest = ? WHERE key = ?"
        db.run(sql, judged.state, judged.failed_checks, code, note.key)
        db.run("DELETE FROM pins WHERE note_key = ?", note.key)
        db.insert("pins", [_row(pin) for pin in judged.pins], note_key=note.key)
        asked[OwnerId(note_key=note.key)] = set(tree.lookups)
    for file in tree.index.files.with_ids(documents):
        tree.begin(file.path)
        pins = judge_document(tree, file)
        state = worst(pin.verdict.state for pin in pins) if pins else None
        db.run("UPDATE documents SET state = ? WHERE file_id = ?", state, file.id)
        db.run("DELETE FROM document_pins WHERE file_id = ?", file.id)
        db.insert("document_pins", [_row(pin) for pin in pins], file_id=file.id)
        asked[OwnerId(file_id=file.id)] = set(tree.lookups)
    for owner in asked:
        lookups.forget_verdicts(db, owner)
    lookups.add(db, tree.answers, Purpose.VERDICT, asked)


def update_with_others(
    db: Db, checkout: Checkout, keys: Collection[int], elsewhere: Mapping[str, WorkTree]
) -> None:
    """It writes only what differs. Else two repositories with pins into each other never rest."""
    tree = WorkTree(IndexReader(db), checkout)
    tree.elsewhere = elsewhere

    def differs(note: StoredNote) -> bool:
        written = unpack(note.record)
        tree.begin(None if note.private else note.path)
        judged = judge_note(tree, written)
        code = code_digest(tree, written.pins, judged)
        now = (judged.state, code, [_row(pin) for pin in judged.pins])
        return now != (note.state, note.code_digest, tree.index.notes.pins(note.key))

    if notes := list(filter(differs, tree.index.notes.with_keys(keys))):
        update(db, checkout, notes=notes, elsewhere=elsewhere)


def settle(db: Db, checkout: Checkout, keys: Collection[int]) -> None:
    """Work out and judge the pins of notes that only commits hold."""
    tree = WorkTree(IndexReader(db), checkout)
    unsettled = [note for note in tree.index.notes.with_keys(keys) if not note.settled]
    finder = commit_notes.CommitNotes(tree)
    pinned = [note.key for note in unsettled if _pin_to_commits(db, tree, finder, note)]
    update(db, checkout, notes=tree.index.notes.with_keys(pinned))


def _pin_to_commits(
    db: Db, tree: WorkTree, finder: commit_notes.CommitNotes, note: StoredNote
) -> bool:
    """False if git cannot show what the note's commits changed. Its state then stays unknown."""
    tree.begin(None)
    remarks: list[str] = []
    by_commit = [finder.pins(note.id, sha, remarks.append) for sha in commits_of(db, note.id)]
    # Where several commits give one reason, the newest says what a symbol should be.
    pins = {pin.ref: pin for found in reversed(by_commit) for pin in found or ()}
    kept = cap(list(pins.values()), baselines.MOST_PINS, only("changes are pinned", remarks.append))
    record = pack(unpack(note.record)._replace(pins=tuple(kept)))
    sql = "UPDATE notes SET settled = 1, record = ?, remark = ? WHERE key = ?"
    db.run(sql, record, " ".join(dict.fromkeys(remarks)), note.key)
    lookups.add(db, tree.answers, Purpose.NOTE, {OwnerId(note_key=note.key): tree.lookups})
    return bool(pins) or None not in by_commit


def _row(pin: JudgedPin) -> StoredPin:
    now = pin.verdict.location
    home = now or pin.was  # A note on code that is gone still belongs to the file that held it.
    return StoredPin(
        ref=pin.ref,
        state=pin.verdict.state,
        now=now.ref if now else None,
        path=home.path,
        symbol=home.symbol,
        line=now.line if now else None,
        end_line=now.end_line if now else None,
        reason=pin.verdict.reason,
        basis=json.dumps(pin.baseline) if pin.baseline else None,
    )
