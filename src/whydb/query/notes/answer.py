"""List notes."""

from typing import Annotated

from whydb.arguments import Help, check_limit
from whydb.caps import Totals
from whydb.errors import one_of
from whydb.kinds import NoteKind, NoteStatus
from whydb.query.notes.result import NoteList
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.sources.orphans import orphan_warnings

_ALL = "all"


def notes(
    reader: Reader,
    *,
    kind: Annotated[str | None, Help("Only notes of this kind.", choices=tuple(NoteKind))] = None,
    status: Annotated[str, Help(f"{', '.join(NoteStatus)} or {_ALL}.", "STATUS")] = "active",
    limit: int = 100,
) -> NoteList:
    """List notes, the newest first."""
    one_of(status, [*NoteStatus, _ALL], "status")
    keys = reader.index.notes.keys(
        kind=one_of(kind, NoteKind, "kind") if kind else None,
        status=None if status == _ALL else NoteStatus(status),
    )
    if unreadable := reader.index.notes.count_unreadable_files():
        reader.warn(f"{unreadable} note file(s) cannot be read. `whydb drift` says why.")
    reader.warnings += orphan_warnings(reader.checkout)
    totals = Totals()
    shown = totals.cut("notes", keys, check_limit(limit))
    return NoteList(notes=tuple(load_note(reader, key) for key in shown), totals=totals)
