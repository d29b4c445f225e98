"""A name or a path in a document or a note, which the project no longer has."""

from dataclasses import dataclass
from enum import StrEnum

from whydb.results.base import Record


class ReferenceState(StrEnum):
    GONE = "gone"
    MOVED = "moved"  # Or renamed.


@dataclass(frozen=True, kw_only=True)
class DeadReference(Record):
    """`now` is the ref of what took its place, and `commit` the one that took it away.

    `commit` is None until the removal is committed, and `path` for a note that has no file.
    """

    ref: str  # Of the document or the note.
    path: str | None
    line: int
    text: str  # As written.
    state: str  # gone or moved.
    now: str | None = None
    commit: str | None = None
