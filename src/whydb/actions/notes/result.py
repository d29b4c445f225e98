"""The result of writing a note."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Result
from whydb.results.hits import Hit
from whydb.results.notes import Note


@dataclass(frozen=True, kw_only=True)
class SavedNote(Note, Result):
    """A note as it was just written, with what its author may want to do next.

    `on_same_code` is what was already written about the code that it has just been pinned to.
    Where several notes were confirmed at once, this is the first, and `others` are the rest.
    """

    suggested_pins: tuple[str, ...] = ()
    similar: tuple[Hit, ...] = ()
    on_same_code: tuple[Hit, ...] = ()
    others: tuple[Note, ...] | None = field(default=None, metadata=OPTIONAL)
