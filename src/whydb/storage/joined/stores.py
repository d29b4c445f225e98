"""Where a joined index gets its rows."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from whydb import refs
from whydb.storage import ids
from whydb.storage.connection import among
from whydb.storage.content import Content
from whydb.storage.fulltext import Corpus, Phrase, Subset
from whydb.storage.joined import mounts
from whydb.storage.joined.mounts import Mount
from whydb.storage.joined.tables import TABLES, Holds, Row
from whydb.storage.reader import IndexReader
from whydb.storage.scoring import Query, Strengths

_OF_THE_FILE = ("spans", "passages")  # Their `file_id` is a range of ids.


class Wanted(NamedTuple):
    """The rows of a table that have one of some values in a column.

    A span's `short` counts in any case, and a commit's `sha` may be the start of one. Spans and
    passages can be asked for by `file_id`, documents by whether they are `retired`, and commits by
    how many of the `latest` are wanted.
    """

    table: str
    column: str | None  # None for all rows.
    values: Mapping[Mount, Collection[Any]]  # By repository, and as that has them.


class Store(Protocol):
    """Some repositories. Rows of tables have their own ids, and rows of text the joined ones."""

    mounts: Sequence[Mount]

    def rows(self, wanted: Wanted) -> Iterable[tuple[Mount, list[Row]]]: ...

    def text(self, mount: Mount, path: str) -> str | None: ...

    def size(self, corpus: Corpus) -> int: ...

    def counts(self, corpus: Corpus, phrases: Sequence[Phrase]) -> list[int]: ...

    def strengths_for(self, query: Query) -> Strengths: ...

    def rows_with(self, corpus: Corpus, phrases: Sequence[Phrase], limit: int) -> list[int]: ...

    def terms_starting(self, corpus: Corpus, start: str) -> list[str]: ...


class LocalStore:
    """The index of a repository on this machine."""

    def __init__(self, mount: Mount, index: IndexReader, content: Content) -> None:
        self.mounts: Sequence[Mount] = [mount]
        self._mount, self._index, self._content = mount, index, content

    def rows(self, wanted: Wanted) -> Iterable[tuple[Mount, list[Row]]]:
        rows = select(self._index, wanted.table, wanted.column, wanted.values[self._mount])
        return [(self._mount, rows)]

    def text(self, mount: Mount, path: str) -> str | None:
        return self._content.text(path)

    def size(self, corpus: Corpus) -> int:
        return self._index.postings.size(corpus)

    def counts(self, corpus: Corpus, phrases: Sequence[Phrase]) -> list[int]:
        return self._index.postings.counts(corpus, phrases)

    def strengths_for(self, query: Query) -> Strengths:
        mount, corpus, postings = self._mount, query.corpus, self._index.postings
        own_strengths = postings.strengths_for(query)
        last_within: Subset | None = None  # Most terms share their subset.
        own: Subset | None = None

        def strengths(phrase: Phrase, within: Subset | None) -> dict[int, float]:
            nonlocal last_within, own
            if within is not last_within:
                last_within, own = within, within and own_subset(mount, corpus, within)
            is_ruled_out = own is not None and not any(own)
            if is_ruled_out or not postings.counts(corpus, [phrase])[0]:
                return {}
            return _shifted(mount, corpus, own_strengths(phrase, own))

        return strengths

    def rows_with(self, corpus: Corpus, phrases: Sequence[Phrase], limit: int) -> list[int]:
        rows = self._index.text.rows_with(corpus, phrases, limit)
        return [self._mount.joined_text_row(corpus, row) for row in rows]

    def terms_starting(self, corpus: Corpus, start: str) -> list[str]:
        return self._index.text.terms_starting(corpus, start)


def select(
    index: IndexReader, table: str, column: str | None, values: Collection[Any]
) -> list[Row]:
    """As `Wanted` describes it. Skipped files, and those of outside collections, are left out."""
    start = f"SELECT {', '.join(TABLES[table].columns)} FROM {table} WHERE"
    if table == "files":
        start += (
            f" kind != 'skipped' AND substr(path, 1, {len(refs.SCHEME)}) != '{refs.SCHEME}' AND"
        )
    db = index.rows_of(table)
    if column is None:
        return db.rows(f"{start} 1")
    if column == "file_id" and table in _OF_THE_FILE:
        found = (db.rows(f"{start} {ids.IN_FILE}", **ids.bounds_of(each)) for each in values)
    elif (table, column) == ("commits", "sha"):
        found = (db.rows(f"{start} sha >= :s AND sha < :s || 'g'", s=each) for each in values)
    elif column == "latest":
        return db.rows(f"{start} 1 ORDER BY id DESC LIMIT ?", max(values))
    elif column == "retired":  # Spelt so, to use the index.
        return db.rows(f"{start} retired")
    else:
        return db.rows(f"{start} {column} {among()}", list(values))
    return [row for rows in found for row in rows]


def own_subset(mount: Mount, corpus: Corpus, within: Subset) -> Subset:
    """The part of a subset that lies in one repository, with that one's ids."""
    files, parts = mount.id_range(Holds.FILE), mount.id_range(mounts.holds_of(corpus))
    notes = mount.id_range(Holds.NOTE)
    rows = (row for row in within.rows if row in parts or ids.note_of_row(row) in notes)
    return Subset(
        files=[each - files.start for each in within.files if each in files],
        rows=[mount.own_text_row(corpus, each) for each in rows],
        all_notes=within.all_notes,
    )


def _shifted(mount: Mount, corpus: Corpus, strengths: dict[int, float]) -> dict[int, float]:
    """`Mount.joined_text_row` for each, without a call for each."""
    of_parts, of_notes = mount.joined_text_row(corpus, 0), mount.offset(Holds.NOTE)
    return {
        row - of_notes if row < 0 else row + of_parts: strength
        for row, strength in strengths.items()
    }
