"""Answer each `Lookup` as a short text, which changes whenever what was looked up does."""

import zlib
from collections.abc import Collection, Sequence

from whydb import refs
from whydb.lookups import Lookup, LookupKind
from whydb.pins.revisions import GitObject, Revisions
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import Entry, entry_at
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, whole_word
from whydb.storage.reader import IndexReader

MOST_CANDIDATES = 400


class Answers:
    """Judging gets its facts from the same object, so both see one state of git."""

    def __init__(self, index: IndexReader, checkout: Checkout) -> None:
        self.index, self.checkout = index, checkout
        self.revisions = Revisions(checkout)
        self._known: dict[Lookup, str] = {}

    def to(self, lookups: Collection[Lookup]) -> dict[Lookup, str]:
        self.revisions.expect(map(self._git_object, lookups))
        return {lookup: self.to_one(lookup) for lookup in lookups}

    def to_one(self, lookup: Lookup) -> str:
        if lookup not in self._known:
            self._known[lookup] = self._answer(lookup)
        return self._known[lookup]

    def candidates(self, words: Sequence[str], in_documents: bool) -> list[IndexedFile] | None:
        """The workspace's files that may hold all these words; None if too many do."""
        phrases, text = [whole_word(word) for word in words], self.index.text
        file_ids = set(text.rows_with(Corpus.FILES, phrases, MOST_CANDIDATES + 1))
        if in_documents:
            # A document is indexed by passages, over which the words may be spread.
            rows = text.rows_with(Corpus.KNOWLEDGE, phrases[:1])
            file_ids.update(ids.file_of(row) for row in rows if not ids.is_note(row))
        if len(file_ids) > MOST_CANDIDATES:
            return None
        return [f for f in self.index.files.with_ids(file_ids) if not refs.is_outside(f.path)]

    def _answer(self, lookup: Lookup) -> str:
        index, subject = self.index, lookup.subject
        match lookup.kind:
            case LookupKind.IS_INDEXED:
                return str(index.files.at(subject) is not None)
            case LookupKind.CONTENT:
                file = index.files.at(subject)
                return f"{file.kind} {file.language} {file.blob}" if file else ""
            case LookupKind.SYMBOLS_NAMED:
                return _digest(sorted((s.ref, s.kind) for s in index.symbols.named(subject)))
            case LookupKind.SECTIONS_NAMED:
                return _digest([each.path for each in index.documents.sections_named(subject)])
            case LookupKind.FILES_NAMED:
                return _digest([file.path for file in index.files.named(subject)])
            case LookupKind.CODE_WITH_WORDS | LookupKind.FILES_WITH_WORDS:
                in_documents = lookup.kind is LookupKind.FILES_WITH_WORDS
                files = self.candidates(subject.split(), in_documents)
                return _digest(files and [(file.path, file.blob) for file in files])
            case LookupKind.COMMITS_OF:
                return _digest([change.sha for change in index.history.changes_of(subject)])
            case LookupKind.COMMITTED_RENAME:
                return index.history.renamed_to(subject) or ""
            case LookupKind.STAGED_RENAME:
                renamed = self.revisions.staged_renames.get(subject, "")
                return renamed if renamed.isprintable() else ""
            case LookupKind.IS_HIDDEN:
                return str(self.revisions.is_hidden(subject))
            case LookupKind.FILE_AT_REVISION | LookupKind.HAS_BLOB:
                return self.revisions.hash_of(self._git_object(lookup))
            case LookupKind.IS_LEFT_OUT:
                is_indexed = index.files.at(subject) is not None
                return str(not is_indexed and entry_at(self.checkout.root, subject) is Entry.FILE)
            case LookupKind.ON_DISK:
                return entry_at(self.checkout.root, subject)

    def _git_object(self, lookup: Lookup) -> GitObject | None:
        name, _, path = lookup.subject.partition(":")
        if lookup.kind is LookupKind.FILE_AT_REVISION:
            return self.revisions.file_at(name, path)
        return self.revisions.blob(name, path) if lookup.kind is LookupKind.HAS_BLOB else None


def _digest(value: object) -> str:
    return f"{zlib.crc32(ascii(value).encode()):x}"
