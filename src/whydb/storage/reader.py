"""All readers of one state of the index."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from whydb import kept, refs
from whydb.deferred import deferred
from whydb.refs import Location, RefKind
from whydb.storage.connection import Db, Queries
from whydb.storage.gaps import Gaps
from whydb.storage.kept_rows import KeptRows
from whydb.storage.stamps import Part

if TYPE_CHECKING:
    from whydb.storage import (
        documents,
        files,
        former_names,
        fts5,
        graph,
        history,
        memos,
        notes,
        passages,
        phrases,
        symbols,
    )
    from whydb.storage.fulltext import FullText
else:
    documents = deferred("whydb.storage.documents")
    files = deferred("whydb.storage.files")
    former_names = deferred("whydb.storage.former_names")
    fts5 = deferred("whydb.storage.fts5")
    graph = deferred("whydb.storage.graph")
    history = deferred("whydb.storage.history")
    memos = deferred("whydb.storage.memos")
    notes = deferred("whydb.storage.notes")
    passages = deferred("whydb.storage.passages")
    phrases = deferred("whydb.storage.phrases")
    symbols = deferred("whydb.storage.symbols")


class IndexReader:
    """It remembers the files that it has read, so make a new one after those are written."""

    is_joined = False  # See `storage.joined`.

    def __init__(self, db: Db, gaps: Gaps | None = None) -> None:
        self._db = db
        self._gaps = gaps or Gaps()
        self._whole = KeptRows(db, Part.WHOLE)
        if db.reading:
            kept.count_question()

    def stamp(self) -> str:
        """The name of this state of the index."""
        return (self._whole.stamp or b"").hex()

    def address_of(self, note_key_or_commit_id: int) -> str:
        """How its ref starts. In a joined index, it may be another repository's."""
        return ""

    def importable_addresses(self) -> list[str]:
        """Those of the other repositories into which an import may lead."""
        return []

    def can_import(self, path: str) -> bool:
        return not refs.is_outside(path) or path.startswith(tuple(self.importable_addresses()))

    def shelf(self, name: str) -> kept.Shelf | None:
        """For what depends on nothing but this state of the index. None if nothing can be kept."""
        return self._whole.shelf(name)

    def rows_of(self, table: str) -> Queries:
        """For copying a table's rows to a joined index. Facts are too large to keep twice."""
        return self._db if table == "facts" else self._whole

    def pinned_spans(self, note_key: int) -> list[symbols.Span]:
        """The definitions of the symbols that a note is pinned to."""
        pins = self.notes.pins(note_key)
        pinned = (Location(RefKind.SYMBOL, pin.path, pin.symbol) for pin in pins if pin.symbol)
        return [span for symbol in pinned for span in self.symbols.definitions(symbol)]

    @cached_property
    def _history(self) -> KeptRows:
        return KeptRows(self._db, Part.HISTORY)

    @cached_property
    def files(self) -> files.Files:
        return files.Files(self._whole)

    @cached_property
    def symbols(self) -> symbols.Symbols:
        return symbols.Symbols(self._whole, self.files)

    @cached_property
    def graph(self) -> graph.Graph:
        return graph.Graph(self._whole, self._gaps, unkept=self._db)

    @cached_property
    def documents(self) -> documents.Documents:
        return documents.Documents(self._whole)

    @cached_property
    def passages(self) -> passages.Passages:
        return passages.Passages(self._whole)

    @cached_property
    def phrases(self) -> phrases.Phrases:
        return phrases.Phrases(self._whole)

    @cached_property
    def notes(self) -> notes.Notes:
        return notes.Notes(self._whole, self._gaps)

    @cached_property
    def history(self) -> history.History:
        return history.History(self._history)

    @cached_property
    def former_names(self) -> former_names.FormerNames:
        return former_names.FormerNames(self._db, self._gaps)

    @cached_property
    def memos(self) -> memos.Memos:
        return memos.Memos(self._db, self._gaps)

    @cached_property
    def text(self) -> FullText:
        return self.postings

    @cached_property
    def postings(self) -> fts5.Fts5:
        """For a joined index, which scores them together with those of others."""
        return fts5.Fts5(
            self._db,
            whole=self._whole,
            history=self._history,
            knowledge=KeptRows(self._db, Part.KNOWLEDGE_TEXT),
        )
