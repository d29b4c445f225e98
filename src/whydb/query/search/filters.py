"""Turn a search's filters into the rows that may answer, before anything is ranked or cut."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

from whydb import refs
from whydb.config.globs import matcher
from whydb.config.sources import BUILT_IN, in_spec_folder, spec_folder_name
from whydb.errors import InputError, did_you_mean, one_of
from whydb.kinds import Tier
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import hidden_documents
from whydb.storage import ids
from whydb.storage.fulltext import Corpus, RowFilter, Subset, phrase_of


class Filters(NamedTuple):
    path: str | None
    collections: Sequence[str]
    spec_folder: str | None
    source: str | None
    tier: str | None
    without: Sequence[str]

    @property
    def documents_only(self) -> bool:
        return bool(self.spec_folder or self.source or self.tier)


class Selection:
    """The files and notes that pass the filters."""

    def __init__(self, reader: Reader, filters: Filters) -> None:
        self._reader, self._index, self.filters = reader, reader.index, filters
        known = [refs.PROJECT, *reader.settings.collections]
        named = {one_of(name, known, "collection") for name in filters.collections}
        self._collections = named or reader.settings.default_collections
        self._has_all_collections = len(self._collections) == len(known)
        self._tier = one_of(filters.tier.lower(), Tier, "tier") if filters.tier else None
        if filters.source:
            one_of(filters.source, {**BUILT_IN, **reader.settings.sources}, "source")
        self.matches_path = self._path_test(filters.path) if filters.path else None
        self.has_project = refs.PROJECT in self._collections

    @cached_property
    def files(self) -> set[int] | None:
        """The ids of the files in the wanted paths and collections; None for all."""
        if not self.matches_path and self._has_all_collections:
            return None
        files = self._index.files.all()
        if self.matches_path:
            files = [file for file in files if self.matches_path(file.path)]
            if not files:
                raise InputError(f"No indexed file matches the path {self.filters.path!r}.")
        return {file.id for file in files if file.collection in self._collections}

    def code(self, corpus: Corpus) -> RowFilter:
        """An unwanted word rules out a span, and not its whole file."""
        within = None if self.files is None else Subset(files=self.files)
        return RowFilter(within, self.barred(corpus) if corpus is Corpus.SPANS else frozenset())

    def knowledge(self, corpus: Corpus) -> RowFilter:
        barred, passages = self.barred(corpus), self._index.passages
        if corpus is Corpus.KNOWLEDGE:  # An unwanted word rules out the document, not one passage.
            barred |= passages.ids_in({ids.file_of(row) for row in barred if not ids.is_note(row)})
        hidden = hidden_documents(self._reader, hides_retired=self._tier is not Tier.DEPRECATED)
        if self.filters.documents_only:
            files = self._documents if self.files is None else self._documents & self.files
        elif self.files is not None:
            files = self.files
        else:
            return RowFilter(None, barred | passages.ids_in(hidden))
        notes = [ids.row_of_note(key) for key in self._notes()]
        return RowFilter(Subset(files=files - hidden, rows=notes), barred)

    def barred(self, corpus: Corpus) -> frozenset[int]:
        """The rows that hold an unwanted word."""
        phrases = (phrase for phrase in map(phrase_of, self.filters.without) if phrase.terms)
        return frozenset(row for p in phrases for row in self._index.text.rows_with(corpus, [p]))

    @cached_property
    def _documents(self) -> set[int]:
        folders = self._index.documents.spec_folders(self.filters.source or None, self._tier)
        if not self.filters.spec_folder:
            return set(folders)
        wanted = spec_folder_name(self.filters.spec_folder)
        known = set(filter(None, self._index.documents.spec_folders().values()))
        if not any(in_spec_folder(folder, wanted) for folder in known):
            hint = did_you_mean(wanted, known)
            self._reader.warn(f"No indexed document is in spec folder {wanted!r}.{hint}")
        return {file_id for file_id, folder in folders.items() if in_spec_folder(folder, wanted)}

    def _notes(self) -> set[int]:
        """Where files are filtered, a note passes if it is pinned in one of them."""
        if self.filters.spec_folder or self.filters.source not in (None, "note"):
            return set()
        keys = set(self._index.notes.keys(tier=self._tier))
        if not keys or self.files is None or (self.has_project and not self.matches_path):
            return keys
        paths = [file.path for file in self._index.files.with_ids(self.files)]
        return keys & self._index.notes.keys_pinned_in(paths)

    def _path_test(self, glob: str) -> Callable[[str], bool]:
        """A file or folder as the shell would mean it; else a glob as in `.gitignore`."""
        is_for_each_repository = self._index.is_joined and not refs.is_outside(glob)
        for path in [] if is_for_each_repository else self._reader.spellings(glob):
            if not (path := path.rstrip("/")):
                return lambda each: not refs.is_outside(each)
            if self._index.files.has_at_or_below(path):
                return lambda each: f"{each}/".startswith(f"{path}/")
        matches, start = matcher([glob]), f"{glob.rstrip('/')}/"

        def passes(path: str) -> bool:
            own = refs.within_collection(path)
            return matches(own) or (is_for_each_repository and f"{own}/".startswith(start))

        return passes
