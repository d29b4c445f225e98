"""The files around a pin as they are now: the index says where to look, the disk what is there."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from whydb import refs, terms
from whydb.drift import fingerprints
from whydb.drift.source import Source
from whydb.drift.tree import CANDIDATES
from whydb.drift.verdicts import Doubt
from whydb.lookups import Lookup, LookupKind
from whydb.pins.answers import MOST_CANDIDATES, Answers
from whydb.pins.revisions import GitObject, is_inside
from whydb.pins.words import FileWords
from whydb.refs import Location, RefKind
from whydb.resolver import Resolver
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import Entry, most_bytes, read_bytes
from whydb.sources.files.text import blob_id, decode
from whydb.sources.notes.records import Pin
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, whole_word
from whydb.storage.history import FileChange
from whydb.storage.reader import IndexReader

_OPEN_FILES = 32
_COMMON = 200  # A word's uses are counted no further.
_WORDS_WEIGHED = 120
_COMMITS_TRIED = 20


class WorkTree:
    """A `drift.tree.Tree`. It reads only indexed files, so no note can reach an ignored `.env`.

    Each method adds what it looks up to `lookups`.
    """

    def __init__(self, index: IndexReader, checkout: Checkout) -> None:
        self.index, self.checkout = index, checkout
        self.answers = Answers(index, checkout)
        self.revisions = self.answers.revisions
        self.resolver = Resolver(index)
        self.lookups = self.resolver.lookups
        self.owner_path: str | None = None  # The note's file or the document whose pins are judged.
        self.elsewhere: Mapping[str, WorkTree] = {}  # Those of other repositories, by name.
        self._read = lru_cache(_OPEN_FILES)(self._from_disk)
        self._read_past = lru_cache(_OPEN_FILES)(self._from_git)
        self._words_of = lru_cache(MOST_CANDIDATES)(self._read_words)
        self._holding = cache(self._files_holding)

    def begin(self, owner_path: str | None) -> None:
        """Turn to the pins of another note or document."""
        self.owner_path = owner_path
        self.lookups.clear()

    def is_indexed(self, path: str) -> bool:
        return not refs.is_outside(path) and self.resolver.file(path) is not None

    def is_on_disk(self, path: str) -> bool:
        return self._ask(LookupKind.ON_DISK, path) == Entry.FILE

    def is_left_out(self, path: str) -> bool:
        """One lookup, whose answer stays when an indexed file is moved or deleted."""
        return self._ask(LookupKind.IS_LEFT_OUT, path) == str(True)

    def blob(self, path: str) -> str | None:
        """None for a file that is not indexed."""
        self._record(LookupKind.CONTENT, path)
        file = self._file(path)
        return file.blob if file else None

    def source(self, path: str) -> Source | None:
        if (address := refs.split_address(path)) and address[0] in self.elsewhere:
            return self.elsewhere[address[0]].source(address[1])
        self._record(LookupKind.CONTENT, path)
        return self._read(path)

    def why_unreadable(self, path: str) -> Doubt | None:
        """Why a file that gave no source cannot be called gone."""
        if not is_inside(path):
            return Doubt.OUTSIDE
        if self.is_on_disk(path):
            return Doubt.NOT_INDEXED
        self._record(LookupKind.IS_HIDDEN, path)
        return Doubt.NOT_CHECKED_OUT if self.revisions.is_hidden(path) else None

    def holding(self, words: Sequence[str], kind: RefKind) -> list[str] | None:
        in_symbol = kind is RefKind.SYMBOL
        lookup_kind = LookupKind.CODE_WITH_WORDS if in_symbol else LookupKind.FILES_WITH_WORDS
        self._record(lookup_kind, " ".join(words))
        return self._holding(tuple(words), in_symbol)

    def named(self, location: Location) -> list[Location]:
        name = location.short
        if location.kind is RefKind.SYMBOL:
            self._record(LookupKind.SYMBOLS_NAMED, name)
            spans = self.index.symbols.named(name)
            found = {Location(RefKind.SYMBOL, span.path, span.name) for span in spans}
        elif location.kind is RefKind.SECTION:
            self._record(LookupKind.SECTIONS_NAMED, name)
            sections = self.index.documents.sections_named(name)
            found = {Location(RefKind.SECTION, section.path, name) for section in sections}
        else:
            self._record(LookupKind.FILES_NAMED, name)
            found = {Location(RefKind.FILE, file.path) for file in self.index.files.named(name)}
        return sorted(each for each in found if not refs.is_outside(each.path))

    def renamed(self, path: str) -> list[str]:
        if self.is_indexed(path):
            return []
        path = self._ask(LookupKind.COMMITTED_RENAME, path) or path
        if not self.is_indexed(path):
            path = self._ask(LookupKind.STAGED_RENAME, path) or path
        return [path]

    def at(self, revision: str, path: str) -> Source | None:
        wanted = self.revisions.file_at(revision, path) if revision else None
        if wanted is None:
            return None
        self._record(LookupKind.FILE_AT_REVISION, f"{revision}:{path}")
        if revision == "HEAD" and self.revisions.hash_of(wanted) == self.blob(path):
            return self.source(path)
        return self._read_past(wanted, path)

    def version_at(self, revision: str, path: str) -> Source | None:
        """Like `at`, for a revision that never changes or is not judged later. It may be STAGED."""
        return self._from_git(self.revisions.file_at(revision, path), path)

    def recent_versions(self, path: str) -> Iterator[Source]:
        changes = self.changes_of(path)[:_COMMITS_TRIED]
        return filter(None, (self.at(change.sha, change.path) for change in changes))

    def original(self, pin: Pin, was: Location) -> Source | None:
        """From the blob; else from a commit at which the same code stood in the same place."""
        if blob := self.revisions.blob(pin.blob, was.path):
            self._record(LookupKind.HAS_BLOB, f"{pin.blob}:{was.path}")
            if source := self._read_past(blob, was.path):
                return source
        changes = self.changes_of(self.owner_path)[:_COMMITS_TRIED] if self.owner_path else []
        for revision in (pin.commit, *(change.sha for change in reversed(changes))):
            source = self.at(revision, was.path)
            if source and source.find(was) and (source.blob == pin.blob or _has(source, was, pin)):
                return source
        return None

    def expect(self, paths: Iterable[str]) -> None:
        """Name paths that may be compared with HEAD, so that git is asked once for all."""
        self.revisions.expect(self.revisions.file_at("HEAD", path) for path in set(paths))

    def changes_of(self, path: str) -> list[FileChange]:
        """The newest first."""
        self._record(LookupKind.COMMITS_OF, path)
        return self.index.history.changes_of(path)

    def introduced(self, text: str, path: str) -> str | None:
        """The last commit that put a text into a file."""
        self._record(LookupKind.COMMITS_OF, path)
        return self.revisions.introduced(text, path)

    def rarest(self, words: Sequence[str]) -> list[str]:
        """This is not recorded: it only chooses the words by which a pin's code is sought."""

        def uses(word: str) -> int:
            return sum(
                len(self.index.text.rows_with(corpus, [whole_word(word)], _COMMON))
                for corpus in (Corpus.SPANS, Corpus.KNOWLEDGE)
            )

        longest = sorted(filter(terms.of_word, words), key=len, reverse=True)
        return sorted(longest[:_WORDS_WEIGHED], key=uses)

    def _record(self, lookup_kind: LookupKind, subject: str) -> None:
        self.lookups.add(Lookup(lookup_kind, subject))

    def _ask(self, lookup_kind: LookupKind, subject: str) -> str:
        self._record(lookup_kind, subject)
        return self.answers.to_one(Lookup(lookup_kind, subject))

    def _file(self, path: str) -> IndexedFile | None:
        return None if refs.is_outside(path) else self.index.files.at(path)

    def _from_disk(self, path: str) -> Source | None:
        try:
            data = read_bytes(self.checkout.root, path) if self._file(path) else None
        except OSError:
            return None
        return self._source(path, data)

    def _from_git(self, wanted: GitObject | None, path: str) -> Source | None:
        return self._source(path, self.revisions.read(wanted, most_bytes(path)))

    def _source(self, path: str, data: bytes | None) -> Source | None:
        if data is None or (decoded := decode(data)) is None:
            return None
        return Source(path, decoded.text, blob_id(data), languages=self.index.files.languages)

    def _files_holding(self, words: tuple[str, ...], in_symbol: bool) -> list[str] | None:
        candidates = self.answers.candidates(words, in_documents=not in_symbol)
        if candidates is None:
            return None
        paths = []
        for file in candidates:
            text = self._words_of(file)
            if text.has_all_in_one_symbol(words) if in_symbol else text.has_all(words):
                paths.append(file.path)
            if len(paths) > CANDIDATES:
                return None
        return paths

    def _read_words(self, file: IndexedFile) -> FileWords:
        source = self._from_disk(file.path)
        return FileWords(self.index, file, source.text if source else "")


def _has(source: Source, was: Location, pin: Pin) -> bool:
    """Whether a file has the pinned code in its old place, read as it was read when pinned."""
    wanted = fingerprints.read(pin.fingerprint)
    if wanted is None:
        return False
    source = source.in_scheme(wanted.scheme)
    location = source.find(was)
    return location is not None and source.fingerprint(location).digest == wanted.digest
