"""The result of `note list`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.notes import Note


@dataclass(frozen=True, kw_only=True)
class NoteList(Result):
    notes: tuple[Note, ...]
