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

_SETTLED_AT_ONCE = 10


def sync(db: Db, checkout: Checkout, changes: Changes) -> None:
    answers = Answers(IndexReader(db), checkout)
    outdated = lookups.outdated(db, answers, changes)
    origins = Origins(db, checkout)
    origins.outdated |= outdated.note_ids
    origins.read_files(changes.note_files, changes.everything)
    origins.read_commits(changes)
    to_judge = [note.id for note in answers.index.notes.with_keys(outdated.note_verdicts)]
    stored = rows.replace(db, origins, answers)
    # A note that was stored again has another key.
    keys = stored | set(db.column(f"SELECT key FROM notes WHERE id {among()}", to_judge))
    documents = outdated.document_verdicts | _new_pinning_documents(db, changes)
    _judge(db, checkout, keys, documents)
    # The reason for a commit that was just made is wanted at once; a whole history's can wait.
    waiting = db.column(f"SELECT key FROM notes WHERE key {among()} AND NOT settled", stored)
    if waiting and not changes.everything and len(waiting) <= _SETTLED_AT_ONCE:
        verdicts.settle(db, checkout, waiting)


def sync_file(db: Db, checkout: Checkout, file: str) -> None:
    """Take in one note file that was just written, without a look at anything else."""
    origins = Origins(db, checkout)
    origins.read_file(file)
    stored = rows.replace(db, origins, Answers(IndexReader(db), checkout))
    _judge(db, checkout, stored, documents=())


def _new_pinning_documents(db: Db, changes: Changes) -> set[int]:
    sql = f"SELECT file_id FROM document_refs JOIN files ON id = file_id WHERE ? OR path {among()}"
    return set(db.column(sql, changes.everything, changes.added | changes.updated))


def _judge(db: Db, checkout: Checkout, keys: Collection[int], documents: Collection[int]) -> None:
    notes = IndexReader(db).notes.with_keys(keys)
    pinned = [note for note in notes if note.settled and note.state is not State.UNPINNED]
    if pinned or documents:
        verdicts.update(db, checkout, notes=pinned, documents=documents)
