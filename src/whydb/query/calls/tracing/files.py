"""Find the files whose text has a name, in the index and outside it."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from whydb import limits
from whydb.query.shared.reader import Reader
from whydb.sources.code.occurrences.words import find_words
from whydb.sources.files import roles
from whydb.sources.files.disk import on_disk
from whydb.sources.files.listing import Listing
from whydb.sources.files.plans import Planner
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, Phrase, whole_word

_START_BYTES = 8000  # A NUL among them makes a file binary, as it does for git.


class Unindexed(NamedTuple):
    path: str
    line: int
    word: str
    reason: str  # A sentence on why the index lacks the file.


def indexed_with(reader: Reader, words: Collection[str]) -> list[IndexedFile]:
    """At least the files that have one of the words. The index does not know a word's case."""
    phrases = [whole_word(word) for word in words]
    # `i++` and `C#` are indexed as other terms, and a word beyond ASCII may be cut in pieces.
    if not all(p.terms for p in phrases) or any(len(w) == 1 or not w.isascii() for w in words):
        return reader.index.files.all()
    return reader.index.files.with_ids({x for each in phrases for x in _files_with(reader, each)})


def _files_with(reader: Reader, phrase: Phrase) -> Iterator[int]:
    for corpus in (Corpus.SPANS, Corpus.KNOWLEDGE, Corpus.TASKS):
        rows = reader.index.text.rows_with(corpus, [phrase])
        yield from (ids.file_of(row) for row in rows if not ids.is_note(row))


def unindexed_with(reader: Reader, words: Collection[str]) -> list[Unindexed]:
    """The first place of each word in each file that git does not ignore and the index lacks.

    Secrets, data and links are not opened.
    """
    if not words:
        return []
    listing = Listing(reader.checkout, reader.settings)
    planner = Planner(reader.settings, listing.decision_folders)
    indexed = reader.index.files.paths()
    paths = [
        path
        for path, is_ignored in sorted(listing.files.items())
        if not (path in indexed or is_ignored or roles.is_secret(path) or roles.is_data(path))
    ]
    found, room = [], limits.UNINDEXED_BYTES
    for done, path in enumerate(paths):
        if room <= 0:
            reader.warn(f"Only {done:,} of {len(paths):,} files outside the index are searched.")
            break
        text = _text_of(on_disk(reader.checkout.root, reader.settings, path), room)
        room -= len(text)
        lines: dict[str, int] = {}
        for each in find_words(text, words):
            lines.setdefault(each.text, each.line)
        for word, line in lines.items():
            plan = planner.plan(path)
            reason = plan if isinstance(plan, str) else reader.index.files.why_skipped(path)
            found.append(Unindexed(path, line=line, word=word, reason=reason or ""))
    return found


def _text_of(file: str, most: int) -> bytes:
    """Empty for what is binary, or is no regular file."""
    try:
        if os.path.realpath(file) != os.path.normpath(file) or not os.path.isfile(file):
            return b""
        with open(file, "rb") as opened:
            start = opened.read(_START_BYTES)
            return b"" if b"\0" in start else start + opened.read(most)
    except (OSError, ValueError):
        return b""
