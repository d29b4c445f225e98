"""The indexed files as a dialect sees them, with a record of every question asked."""

from collections.abc import Callable, Hashable
from itertools import accumulate
from typing import Any, TypeVar, cast

from whydb import refs
from whydb.linking import deferred_facts, keys
from whydb.linking.units import Unit
from whydb.sources.code.facts import unpack_facts
from whydb.storage.content import Content
from whydb.storage.files import IndexedFile
from whydb.storage.graph import DeferredFacts
from whydb.storage.reader import IndexReader

T = TypeVar("T")

_NORMALIZED_SCHEME = refs.SCHEME[:-1]  # What `normpath` leaves of another repository's address.


class IndexedProject:
    """A `dialect.Project`, good for as long as the index does not change."""

    def __init__(self, index: IndexReader, content: Content) -> None:
        self.asked: set[str] = set()
        self._index, self._content = index, content
        self._declarers: dict[str, list[str]] = {}
        self._declared: dict[str, bool] = {}
        self._folders: dict[str, bool] = {"": True}
        self._cache: dict[Hashable, tuple[Any, set[str]]] = {}

    def file_id(self, path: str) -> int | None:
        file = self._file(path)
        return file.id if file else None

    def _file(self, path: str) -> IndexedFile | None:
        if path.startswith(_NORMALIZED_SCHEME):
            path = refs.SCHEME + path.removeprefix(_NORMALIZED_SCHEME).lstrip("/")
            if not self._index.can_import(path):
                return None
        elif not self._has_folder(path.rpartition("/")[0]):
            return None
        return self._index.files.at(_storable(path))

    def unit(self, file_id: int) -> Unit | None:
        stored = self._index.graph.facts(file_id)
        if stored is None:
            return None
        packed = stored.packed or self._index.graph.offered_facts(file_id)
        if packed is None:
            assert stored.source
            file = DeferredFacts(file_id, stored.language, stored.source)
            packed = deferred_facts.extract(file)
            self._index.graph.offer_facts(file, packed)
        return Unit(file_id, stored.path, stored.language, unpack_facts(packed))

    def exists(self, path: str) -> bool:
        self.asked.add(keys.presence(path))
        return self.file_id(path) is not None

    def read(self, path: str) -> str | None:
        self.asked.add(keys.presence(path))
        if (file := self._file(path)) is None:
            return None
        self.asked.add(keys.content(path))
        return self._content.text(file.path)

    def other_repositories(self) -> list[str]:
        return [address.rstrip("/") for address in self._index.importable_addresses()]

    def named(self, name: str) -> list[str]:
        self.asked.add(keys.namesakes(name))
        files = self._index.files.named(_storable(name))
        return [file.path for file in files if self._index.can_import(file.path)]

    def declaring(self, family: str, package: str, name: str) -> list[str]:
        return self.declarers(keys.member(family, package, name))

    def declarers(self, key: str) -> list[str]:
        self.asked.add(key)
        if key not in self._declarers:
            self._declarers[key] = self._index.graph.declarers(_storable(key))
        return self._declarers[key]

    def has_package(self, family: str, package: str) -> bool:
        key = keys.package(family, package)
        self.asked.add(key)
        if key not in self._declared:
            self._declared[key] = self._index.graph.is_declared(_storable(key))
        return self._declared[key]

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Call `function` once. What it asked counts as asked again at each later call."""
        key = (function, arguments)
        if key not in self._cache:
            outer, self.asked = self.asked, set()
            self._cache[key] = (function(self, *arguments), self.asked)
            self.asked = outer
        answer, asked = self._cache[key]
        self.asked |= asked
        return cast(T, answer)

    def _has_folder(self, folder: str) -> bool:
        """An import of a library is tried at hundreds of paths, below a few missing folders."""
        known = self._folders
        if folder not in known:
            for outer in accumulate(folder.split("/"), "{}/{}".format):
                if outer not in known:
                    known[outer] = self._index.files.has_at_or_below(_storable(outer))
                if not known[outer]:
                    break
            known[folder] = known[outer]
        return known[folder]


def _storable(text: str) -> str:
    """A manifest can spell half a surrogate pair, which SQLite refuses."""
    return text if text.isascii() else text.encode(errors="replace").decode()
