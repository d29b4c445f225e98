"""Keep the notes, and the verdicts on all pins, in step with files and commits."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.index.changes import Changes
from whydb.index.notes import lookups, rows
from whydb.index.notes.origins import Origins
from whydb.kinds import State
from whydb.pins.answers import Answers
from whydb.sources.checkout import Checkout
from whydb.storage.connection import Db, among
from whydb.storage.reader import IndexReader

if TYPE_CHECKING:
    from whydb.index.notes import verdicts
else:
    verdicts = deferred("whydb.index.notes.verdicts")

_FEW_NOTES = 10


def sync(db: Db, checkout: Checkout, changes: Changes) -> None:
    answers = Answers(IndexReader(db), checkout)
    outdated = lookups.outdated(db, answers, changes)
    origins = Origins(db, checkout)
    origins.outdated |= outdated.note_ids
    origins.read_files(changes.note_files, changes.everything)
    origins.read_commits(changes)
    to_judge = [note.id for note in answers.index.notes.with_keys(outdated.note_verdicts)]
    settled_before = db.column(
        f"SELECT id FROM notes WHERE id {among()} AND settled", origins.outdated
    )
    stored = rows.replace(db, origins, answers)
    # A note that was stored again has another key.
    keys = stored | set(db.column(f"SELECT key FROM notes WHERE id {among()}", to_judge))
    documents = outdated.document_verdicts | _new_pinning_documents(db, changes)
    if changes.history.objects_arrived:
        keys.update(db.column("SELECT note_key FROM pins WHERE state = ?", State.UNKNOWN))
        sql = "SELECT file_id FROM document_pins WHERE state = ?"
        documents.update(db.column(sql, State.UNKNOWN))
    _judge(db, checkout, keys, documents)
    if not changes.everything:
        _settle(db, checkout, stored, settled_before)


def sync_file(db: Db, checkout: Checkout, file: str) -> None:
    """Take in one note file that was just written, without a look at anything else."""
    origins = Origins(db, checkout)
    origins.read_file(file)
    stored = rows.replace(db, origins, Answers(IndexReader(db), checkout))
    _judge(db, checkout, stored, documents=())


def _settle(db: Db, checkout: Checkout, keys: Collection[int], settled_before: list[str]) -> None:
    """The reasons of a few new commits are wanted at once; those of a whole history can wait."""
    waiting = db.column(f"SELECT key FROM notes WHERE key {among()} AND NOT settled", keys)
    if len(waiting) > _FEW_NOTES:  # Those that had pins must not lose them.
        sql = f"SELECT key FROM notes WHERE id {among()} AND NOT settled"
        waiting = db.column(sql, settled_before)
    if waiting:
        verdicts.settle(db, checkout, waiting)


def _new_pinning_documents(db: Db, changes: Changes) -> set[int]:
    sql = f"SELECT file_id FROM document_refs JOIN files ON id = file_id WHERE ? OR path {among()}"
    return set(db.column(sql, changes.everything, changes.added | changes.updated))


def _judge(db: Db, checkout: Checkout, keys: Collection[int], documents: Collection[int]) -> None:
    notes = IndexReader(db).notes.with_keys(keys)
    pinned = [note for note in notes if note.settled and note.state is not State.UNPINNED]
    if pinned or documents:
        verdicts.update(db, checkout, notes=pinned, documents=documents)
