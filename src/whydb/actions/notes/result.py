"""The result of writing a note."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.hits import Hit
from whydb.results.notes import Note


@dataclass(frozen=True, kw_only=True)
class SavedNote(Note, Result):
    """A note as it was just written, with what its author may want to do next."""

    suggested_pins: tuple[str, ...] = ()
    similar: tuple[Hit, ...] = ()
