"""All readers of a joined index."""

import json
from collections.abc import Mapping, Sequence

from whydb.storage.gaps import Gaps
from whydb.storage.joined import mounts
from whydb.storage.joined.code import JoinedFiles, JoinedGraph, JoinedSymbols
from whydb.storage.joined.history import JoinedHistory
from whydb.storage.joined.knowledge import JoinedDocuments, JoinedNotes, JoinedPassages
from whydb.storage.joined.loader import Loader
from whydb.storage.joined.stores import Store
from whydb.storage.joined.tables import Holds
from whydb.storage.joined.text import JoinedText
from whydb.storage.reader import IndexReader


class JoinedIndex(IndexReader):
    """With `follows_calls`, the imports and calls of one repository may lead into another.

    `languages` is the root's setting of that name.
    """

    graph: JoinedGraph
    is_joined = True

    def __init__(
        self, stores: Sequence[Store], *, languages: Mapping[str, str], follows_calls: bool
    ) -> None:
        self.loader = loader = Loader(stores)
        self.gaps = Gaps()
        loader.db.set_meta("languages", json.dumps(languages))
        super().__init__(loader.db, self.gaps)
        db, self._follows_calls = self._whole, follows_calls
        self.files = JoinedFiles(db, loader)
        self.symbols = JoinedSymbols(db, self.files, loader)
        self.graph = JoinedGraph(db, self.gaps, loader, follows_calls=follows_calls)
        self.documents = JoinedDocuments(db, loader)
        self.passages = JoinedPassages(db, loader)
        self.notes = JoinedNotes(db, self.gaps, loader)
        self.history = JoinedHistory(db, loader)
        self.text = JoinedText(stores)

    def address_of(self, note_key_or_commit_id: int) -> str:
        return self.loader.mounts[mounts.slot_of(Holds.NOTE, note_key_or_commit_id)].prefix

    def importable_addresses(self) -> list[str]:
        mounted = [each.prefix for each in self.loader.mounts.values() if each.slot != mounts.ROOT]
        return mounted if self._follows_calls else []
