"""The files around a pin as they are now: the index says where to look, the disk what is there."""

import os
from collections.abc import Iterable, Sequence
from functools import lru_cache

from whydb import terms
from whydb.drift import fingerprints
from whydb.drift.source import Source
from whydb.drift.spots import spot_of
from whydb.drift.tree import CANDIDATES
from whydb.drift.verdicts import Doubt
from whydb.index import matching
from whydb.index.matching import Phrase
from whydb.index.pins.revisions import Revisions, source_of
from whydb.index.store import Db
from whydb.refs import SCHEME, Location, RefKind
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import read_bytes
from whydb.sources.notes.records import Pin

_OPEN_FILES = 32
_FILES_READ = 400
_COMMON = 200
_WORDS_WEIGHED = 120
_INSIDE = f"kind != 'skipped' AND path NOT LIKE '{SCHEME}%'"


class WorkTree:
    """A `drift.tree.Tree`. It reads only indexed files, so no note can reach an ignored `.env`."""

    def __init__(self, db: Db, checkout: Checkout) -> None:
        self.db, self.checkout = db, checkout
        self.revisions = Revisions(checkout)
        self.consulted: set[str] = set()  # The paths that the verdicts so far rest on.
        self.carrier: str | None = None  # The file that holds the pins being judged.
        self._expected: set[str] = set()
        self._committed: dict[str, str] = {}
        self._read = lru_cache(_OPEN_FILES)(self._from_disk)
        self._read_past = lru_cache(_OPEN_FILES)(self.revisions.file)
        self._original = lru_cache(_OPEN_FILES)(self._find_original)

    def blob(self, path: str) -> str | None:
        """None for a file that is not indexed."""
        blob: str | None = self.db.value(
            f"SELECT blob FROM files WHERE path = ? AND {_INSIDE}", path
        )
        return blob

    def spot_of(self, ref: str) -> Location:
        return spot_of(ref, lambda path: self.blob(path) is not None)

    def source(self, path: str) -> Source | None:
        self.consulted.add(path)
        return self._read(path)

    def why_unreadable(self, path: str) -> Doubt | None:
        """Why a file that gave no source cannot be called gone."""
        if os.path.isabs(path) or ".." in path.split("/") or "\0" in path or SCHEME in path:
            return Doubt.OUTSIDE
        if os.path.lexists(self.checkout.root / path) and not os.path.isdir(
            self.checkout.root / path
        ):
            return Doubt.NOT_INDEXED
        return Doubt.NOT_CHECKED_OUT if self.revisions.is_hidden(path) else None

    def holding(self, words: Sequence[str], kind: RefKind) -> list[str] | None:
        phrases = [_phrase(word) for word in words]
        files = matching.rows_with(self.db, "file_text", phrases, _FILES_READ + 1)
        if kind is not RefKind.SYMBOL:
            # A document is indexed by passages, over which the words may be spread.
            passages = matching.rows_with(self.db, "knowledge_text", phrases[:1], _FILES_READ + 1)
            files += {row >> 16 for row in passages if row > 0}
        if len(files) > _FILES_READ:
            return None
        sql = (
            f"SELECT id, path FROM files WHERE id IN (SELECT value FROM json_each(?)) AND {_INSIDE}"
        )
        rows = self.db.rows(sql, files)
        paths = sorted(path for id_, path in rows if self._holds(id_, path, words, kind))
        return paths if len(paths) <= CANDIDATES else None

    def named(self, location: Location) -> list[Location]:
        kind = location.kind if location.kind in (RefKind.SYMBOL, RefKind.SECTION) else RefKind.FILE
        sql = {
            "symbol": "SELECT DISTINCT path, name FROM symbols WHERE short = ?",
            "section": """SELECT path, s.name FROM sections s JOIN files ON id = file_id
                          WHERE s.name = ?""",
            "file": "SELECT path, '' FROM files WHERE name = ? AND kind != 'skipped'",
        }[kind]
        found = (Location(kind, *row) for row in sorted(self.db.rows(sql, location.short)))
        return [s for s in found if s.short == location.short and not s.path.startswith(SCHEME)]

    def renamed(self, path: str) -> list[str]:
        if self.blob(path) is not None:
            return []
        # A rename from before the path was last made, or deleted, was that of another file.
        last = self.db.row(
            """SELECT c.old_id = old.id, now.path FROM paths old
               JOIN changes c ON c.old_id = old.id OR (c.now_id = old.id AND c.status != 'M')
               JOIN paths now ON now.id = c.now_id JOIN commits ON commits.id = commit_id
               WHERE old.path = ? ORDER BY depth DESC, sha LIMIT 1""",
            path,
        )
        path = last[1] if last and last[0] else path
        return [
            path if self.blob(path) is not None else self.revisions.staged_renames.get(path, path)
        ]

    def at(self, revision: str, path: str) -> Source | None:
        if revision == "HEAD" and self.committed(path) == self.blob(path):
            return self.source(path)
        return self._read_past(revision, path) if revision else None

    def original(self, pin: Pin, was: Location) -> Source | None:
        return self._original(pin, was, self.carrier)

    def expect(self, paths: Iterable[str]) -> None:
        """Name paths whose blobs at HEAD may be asked for, so that git is asked once."""
        self._expected.update(paths)

    def committed(self, path: str) -> str:
        if path not in self._committed:
            self._committed |= self.revisions.committed({path, *self._expected})
            self._expected.clear()
        return self._committed[path]

    def commits_of(
        self, path: str, limit: int, after: int = -1
    ) -> list[tuple[str, str, str | None]]:
        """A file's commits deeper than `after`, newest first, with its path then and before."""
        return self.db.rows(
            """SELECT sha, p.path, iif(status = 'A', NULL, coalesce(old.path, p.path))
               FROM paths now JOIN changes ON now_id = now.id JOIN commits c ON c.id = commit_id
               JOIN paths p ON p.id = path_id LEFT JOIN paths old ON old.id = old_id
               WHERE now.path = ? AND depth > ? ORDER BY depth DESC, sha LIMIT ?""",
            *(path, after, limit),
        )

    def rarest(self, words: Sequence[str]) -> list[str]:
        def uses(word: str) -> int:
            tables = ("span_text", "knowledge_text")
            return sum(
                len(matching.rows_with(self.db, t, [_phrase(word)], _COMMON)) for t in tables
            )

        longest = sorted(filter(terms.of_word, words), key=len, reverse=True)
        return sorted(longest[:_WORDS_WEIGHED], key=uses)

    def _from_disk(self, path: str) -> Source | None:
        try:
            indexed = self.blob(path) is not None
            return source_of(path, read_bytes(self.checkout.root, path)) if indexed else None
        except OSError:
            return None

    def _holds(self, file_id: int, path: str, words: Sequence[str], kind: RefKind) -> bool:
        """Reading a file costs a hundredth of parsing it."""
        source = self._from_disk(path)
        if source is None or not all(word in source.text for word in words):
            return False
        if kind is not RefKind.SYMBOL:
            return True
        spans = self.db.rows("SELECT line, end_line FROM symbols WHERE file_id = ?", file_id)
        texts = ("\n".join(source.lines[line - 1 : end]) for line, end in spans)
        return any(all(word in text for word in words) for text in texts)

    def _find_original(self, pin: Pin, was: Location, carrier: str | None) -> Source | None:
        """From the blob; else from a commit at which the same code stood in the same place."""
        if found := self.revisions.blob(pin.blob, was.path):
            return found
        wanted = fingerprints.read(pin.fingerprint)
        wrote_it = [sha for sha, _, _ in self.commits_of(carrier, 20)][::-1] if carrier else []
        for revision in (pin.commit, *wrote_it):
            source = self.at(revision, was.path)
            if source and (location := source.find(was)):
                same = wanted and source.fingerprint(location).digest == wanted.digest
                if same or source.blob == pin.blob:
                    return source
        return None


def _phrase(word: str) -> Phrase:
    return Phrase(tuple(terms.of_text(word).split()[:1]))
