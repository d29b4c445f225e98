"""Store what was looked up for each note and document, and find whose answers have changed."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from whydb.index.changes import Changes
from whydb.lookups import Lookup, LookupKind
from whydb.pins.answers import Answers
from whydb.storage.connection import Db, among

_ABOUT_ONE_FILE = (LookupKind.IS_INDEXED, LookupKind.CONTENT)
_ABOUT_HISTORY = (LookupKind.COMMITS_OF, LookupKind.COMMITTED_RENAME)
_ABOUT_GIT = (
    LookupKind.STAGED_RENAME,
    LookupKind.IS_HIDDEN,
    LookupKind.FILE_AT_REVISION,
    LookupKind.HAS_BLOB,
)


class Purpose(StrEnum):
    NOTE = "note"  # To store the note: the targets of its edges, or the pins from its commit.
    VERDICT = "verdict"


class OwnerId(NamedTuple):
    """A note or a document."""

    note_key: int | None = None
    file_id: int | None = None


class Outdated(NamedTuple):
    note_ids: set[str]  # To be stored again.
    note_verdicts: set[int]  # Keys.
    document_verdicts: set[int]  # File ids.


class _Row(NamedTuple):
    kind: LookupKind
    subject: str
    answer: str


def add(db: Db, answers: Answers, purpose: Purpose, asked: Mapping[OwnerId, set[Lookup]]) -> None:
    known = answers.to({lookup for lookups in asked.values() for lookup in lookups})
    for owner, lookups in asked.items():
        rows = [_Row(lookup.kind, lookup.subject, known[lookup]) for lookup in lookups]
        db.insert("lookups", rows, purpose=purpose, note_key=owner.note_key, file_id=owner.file_id)


def forget_verdicts(db: Db, owner: OwnerId) -> None:
    db.run(
        "DELETE FROM lookups WHERE (note_key = ? OR file_id = ?) AND purpose = ?",
        owner.note_key,
        owner.file_id,
        Purpose.VERDICT,
    )


def outdated(db: Db, answers: Answers, changes: Changes) -> Outdated:
    """A first build redoes all, and so asks nothing."""
    found = Outdated(set(), set(), set())
    to_ask_again = [] if changes.everything else list(_possibly_changed(db, changes))
    now = answers.to({Lookup(row.kind, row.subject) for row in to_ask_again})
    for row in to_ask_again:
        if row.answer == now[Lookup(row.kind, row.subject)]:
            continue
        for purpose, note_key, note_id, file_id in db.rows(
            """SELECT purpose, note_key, id, file_id FROM lookups LEFT JOIN notes ON key = note_key
               WHERE lookups.kind = :kind AND subject = :subject AND answer = :answer""",
            **row._asdict(),
        ):
            if purpose == Purpose.NOTE:
                found.note_ids.add(note_id)
            elif note_key is not None:
                found.note_verdicts.add(note_key)
            else:
                found.document_verdicts.add(file_id)
    return found


def _possibly_changed(db: Db, changes: Changes) -> Iterator[_Row]:
    """The stored answers that these changes may have altered, each once."""
    select = "FROM lookups WHERE kind = ? {} GROUP BY kind, subject, answer"
    paths = changes.paths
    for kind in LookupKind:
        if kind in _ABOUT_ONE_FILE:
            yield from db.select(_Row, select.format(f"AND subject {among()}"), kind, paths)
        elif _may_have_changed(kind, changes, files_changed=bool(paths)):
            yield from db.select(_Row, select.format(""), kind)


def _may_have_changed(kind: LookupKind, changes: Changes, files_changed: bool) -> bool:
    if kind in _ABOUT_HISTORY:
        return changes.history.head_moved
    if kind in _ABOUT_GIT:
        return changes.git_may_differ
    return kind in (LookupKind.ON_DISK, LookupKind.IS_LEFT_OUT) or files_changed
