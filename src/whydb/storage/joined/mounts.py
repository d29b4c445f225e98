"""Turn one repository's ids and paths into those of the joined index, and back."""

import os
import re
from typing import Any, NamedTuple

from whydb import refs
from whydb.storage import ids
from whydb.storage.fulltext import Corpus
from whydb.storage.joined.tables import Holds, Row, Table

ROOT = 0
_ID_BITS = 31  # With a position in a file, 15 are left for the slot.
_HOLDS_OF_CORPUS = {Corpus.FILES: Holds.FILE, Corpus.COMMITS: Holds.COMMIT}
_FOLDER_PACKAGE = re.compile(r"(/?\w+ /)(.*)", re.DOTALL)  # Go names a package by its folder.


class Mount(NamedTuple):
    slot: int
    name: str

    @property
    def prefix(self) -> str:
        return "" if self.slot == ROOT else refs.address_of(self.name)

    def offset(self, holds: Holds) -> int:
        first_id = self.slot << _ID_BITS
        return ids.part_id(first_id, 0) if holds is Holds.PART else first_id

    def id_range(self, holds: Holds) -> range:
        return range(self.offset(holds), self._replace(slot=self.slot + 1).offset(holds))

    def joined_row(self, table: Table, row: Row) -> Row:
        if self.slot == ROOT:
            return row
        values = list(row)
        for column, holds in table.holds.items():
            position = table.columns.index(column)
            if values[position] is not None:
                values[position] = self._joined(holds, values[position])
        return tuple(values)

    def own(self, holds: Holds | None, value: Any) -> Any:
        """A value of the joined index as this repository's index has it; None if it cannot."""
        if holds is Holds.PATH:
            return value.removeprefix(self.prefix)
        if holds is Holds.DECLARATION:
            return self._own_key(value)
        return value if holds is None else value - self.offset(holds)

    def joined_text_row(self, corpus: Corpus, row: int) -> int:
        if ids.is_note(row):
            return ids.row_of_note(ids.note_of_row(row) + self.offset(Holds.NOTE))
        return row + self.offset(holds_of(corpus))

    def own_text_row(self, corpus: Corpus, row: int) -> int:
        if ids.is_note(row):
            return ids.row_of_note(ids.note_of_row(row) - self.offset(Holds.NOTE))
        return row - self.offset(holds_of(corpus))

    def _joined(self, holds: Holds, value: Any) -> Any:
        if holds is Holds.PATH:
            is_elsewhere = value.startswith((refs.SCHEME, refs.NOTE_PREFIX, refs.COMMIT_PREFIX))
            return value if is_elsewhere or os.path.isabs(value) else self.prefix + value
        if holds is Holds.COLLECTION:
            return self.name
        if holds is Holds.DECLARATION:
            if not (found := _FOLDER_PACKAGE.fullmatch(value)):
                return value
            is_top = not found[2] or found[2].startswith(" ")
            return found[1] + (self.prefix.rstrip("/") if is_top else self.prefix) + found[2]
        return value + self.offset(holds)

    def _own_key(self, key: str) -> str | None:
        found = _FOLDER_PACKAGE.fullmatch(key)
        if not found or self.slot == ROOT:
            return key
        inside = re.fullmatch(
            rf"{re.escape(self.prefix[:-1])}(?:/(.*)|( .*|))", found[2], re.DOTALL
        )
        return inside and found[1] + (inside[1] or inside[2] or "")


def slot_of(holds: Holds, joined_id: int) -> int:
    return (ids.file_of(joined_id) if holds is Holds.PART else joined_id) >> _ID_BITS


def holds_of(corpus: Corpus) -> Holds:
    """What the id of one of its rows is, unless the row is a note's."""
    return _HOLDS_OF_CORPUS.get(corpus, Holds.PART)
