"""Cut a repository's index into units, with ids that last from one publish to the next."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from whydb.hub import layout
from whydb.hub.client import encoded
from whydb.hub.layout import KEYED_COLUMNS, TABLES_OF, UnitKind
from whydb.storage import ids
from whydb.storage.fulltext import Corpus
from whydb.storage.joined.tables import TABLES, Holds, Row

_HOLDS_OF_KIND = {
    UnitKind.ENTRY: Holds.FILE,
    UnitKind.FILE: Holds.FILE,
    UnitKind.NOTE: Holds.NOTE,
    UnitKind.COMMIT: Holds.COMMIT,
}

Terms = tuple[Corpus, int, Sequence[str]]
"""A row of text: its corpus, its id, and the terms of its fields."""


class Source(Protocol):
    """The index of what is to be published. It has only what may leave the machine."""

    def rows(self, table: str) -> list[Row]: ...

    def text(self, path: str) -> str: ...

    def terms(self, kind: UnitKind, owner: int) -> Sequence[Terms]: ...


class Unit(NamedTuple):
    kind: UnitKind
    name: str  # A path, a note's id or a commit's hash.
    owner: int
    rows: dict[str, list[Row]]  # By table.
    text: str | None
    terms: list[Terms]

    @property
    def digest(self) -> str:
        return hashlib.sha256(encoded(self)).hexdigest()[:24]

    @property
    def keys(self) -> list[str]:
        return [
            layout.key(table, column, row[TABLES[table].columns.index(column)])
            for table, rows in self.rows.items()
            for column in KEYED_COLUMNS.get(table, ())
            for row in rows
        ]


def units_of(source: Source, lasting_id: Callable[[UnitKind, str], int]) -> Iterator[Unit]:
    """`lasting_id` gives the id of a file, a note or a commit by its name."""
    names = {
        Holds.FILE: _names(source, "files", "path"),
        Holds.NOTE: _names(source, "notes", "id"),
        Holds.COMMIT: _names(source, "commits", "sha"),
    }
    new_ids = _NewIds(
        {
            holds: {own: lasting_id(kind, name) for own, name in names[holds].items()}
            for kind, holds in _HOLDS_OF_KIND.items()
            if kind is not UnitKind.ENTRY
        }
    )
    for kind, holds in _HOLDS_OF_KIND.items():
        by_table = {table: _by_owner(source, table, new_ids) for table in TABLES_OF[kind]}
        for own_id, name in names[holds].items():
            owner = new_ids.of(holds, own_id)
            assert owner is not None
            terms = source.terms(kind, own_id)
            yield Unit(
                kind=kind,
                name=name,
                owner=owner,
                rows={table: rows[owner] for table, rows in by_table.items() if owner in rows},
                text=source.text(name) if kind is UnitKind.FILE else None,
                terms=[(corpus, _row_of(corpus, row, owner), x) for corpus, row, x in terms],
            )


class _NewIds(NamedTuple):
    by_own_id: Mapping[Holds, Mapping[int, int]]

    def of(self, holds: Holds, own_id: int) -> int | None:
        """None for what is not published."""
        if holds is not Holds.PART:
            return self.by_own_id[holds].get(own_id)
        file_id = self.of(Holds.FILE, ids.file_of(own_id))
        return file_id and ids.part_id(file_id, ids.position_of(own_id))


def _names(source: Source, table: str, column: str) -> dict[int, str]:
    """By id. A parent commit's is lower than its child's, and stays so."""
    position = TABLES[table].columns.index(column)
    return dict(sorted((row[0], row[position]) for row in source.rows(table)))


def _by_owner(source: Source, table: str, new_ids: _NewIds) -> dict[int, list[Row]]:
    spec = TABLES[table]
    id_columns = {
        spec.columns.index(column): holds
        for column, holds in spec.holds.items()
        if holds is Holds.PART or holds in new_ids.by_own_id
    }
    found: dict[int, list[Row]] = defaultdict(list)
    for row in source.rows(table):
        values: list[Any] = list(row)
        for position, holds in id_columns.items():
            values[position] = new_ids.of(holds, row[position])
        if all(values[position] for position in id_columns):
            owner = ids.file_of(values[0]) if id_columns[0] is Holds.PART else values[0]
            found[owner].append(tuple(values))
    # Without a key, the order of the rows is their own. With one, it follows the old ids.
    return {
        owner: sorted(rows, key=repr) if spec.has_key else rows for owner, rows in found.items()
    }


def _row_of(corpus: Corpus, own_row: int, owner: int) -> int:
    if ids.is_note(own_row):
        return ids.row_of_note(owner)
    if corpus in (Corpus.FILES, Corpus.COMMITS):
        return owner
    return ids.part_id(owner, ids.position_of(own_row))
