"""Resolve the imports from one repository into another, when a question needs them."""

from collections.abc import Collection, Iterator, Mapping

from whydb import refs
from whydb.linking.imports import imports_of
from whydb.linking.project import IndexedProject
from whydb.query.shared.reader import Reader
from whydb.sources.packages import modules
from whydb.sources.packages.records import Packages
from whydb.storage import ids
from whydb.storage.fulltext import Corpus, whole_word
from whydb.storage.joined.tables import Row


class CrossingImports:
    """A `Crossings`. `packages` are by each repository's address, which for the root is empty."""

    def __init__(self, view: Reader, packages: Mapping[str, Packages]) -> None:
        self._index, self._packages = view.index, packages
        self._project = IndexedProject(view.index, view.content)
        self._searched_for: set[str] = set()
        self._resolved: set[int] = set()

    def into(self, file_ids: Collection[int]) -> Iterator[Row]:
        """Only a file that spells one of their repositories' modules can import them."""
        homes = {_address_of(file.path) for file in self._index.files.with_ids(file_ids)}
        for home in homes - self._searched_for:
            self._searched_for.add(home)
            exports = self._packages[home].exports
            taken = {module for each in self._packages.values() for module in each.takes & exports}
            words = [x for x in set(map(whole_word, map(modules.word_of, taken))) if x.terms]
            spans = (x for word in words for x in self._index.text.rows_with(Corpus.SPANS, [word]))
            files = self._index.files.with_ids(set(map(ids.file_of, spans)))
            yield from self.out_of([file.id for file in files if _address_of(file.path) != home])

    def out_of(self, file_ids: Collection[int]) -> Iterator[Row]:
        new = set(file_ids) - self._resolved
        self._resolved |= new
        for file in self._index.graph.needs(new) if new else ():
            for path, dependency in imports_of(self._project, file).items():
                target = self._index.files.with_id(self._project.file_id(path) or 0)
                if target and _address_of(target.path) != _address_of(file.path):
                    yield file.file_id, target.id, dependency.line, dependency.is_stated


def _address_of(path: str) -> str:
    return path.removesuffix(refs.within_collection(path))
