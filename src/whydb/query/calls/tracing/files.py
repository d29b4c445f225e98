"""Find the files whose text has a name, in the index and outside it."""

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from whydb import limits
from whydb.caps import some
from whydb.query.shared.reader import Reader
from whydb.sources.code.occurrences.records import Spelling
from whydb.sources.code.occurrences.words import find_words
from whydb.sources.files import roles
from whydb.sources.files.disk import Entry, entry_at, on_disk
from whydb.sources.files.listing import Listing
from whydb.sources.files.plans import Planner
from whydb.sources.files.text import decode
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, Phrase, whole_word

_START_BYTES = 8000  # A NUL among them makes a file binary, unless it is in UTF-16 or UTF-32.


class Unindexed(NamedTuple):
    path: str
    line: int
    spelling: Spelling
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


def unindexed_with(reader: Reader, spellings: Collection[Spelling]) -> list[Unindexed]:
    """The first place of each spelling in each file that git does not ignore and the index lacks.

    Secrets, data, links and what the settings exclude are not opened.
    """
    if not spellings or reader.publication:
        return []
    planner, paths = reader.once(_outside_the_index)
    by_word: dict[str, list[Spelling]] = defaultdict(list)
    for spelling in spellings:
        by_word[spelling.word.lower()].append(spelling)
    words, any_case = {x.word for x in spellings}, any(x.ignores_case for x in spellings)
    found = []
    for path, text in _texts(reader, paths):
        language = reader.index.files.languages.by_name(path)
        lines: dict[Spelling, int] = {}
        for each in find_words(text, words, ignore_case=any_case):
            for spelling in by_word[each.text.lower()]:
                is_written_here = spelling.language in (None, language and language.name)
                if is_written_here and spelling.matches(each.text):
                    lines.setdefault(spelling, each.line)
        for spelling, line in lines.items():
            plan = planner.plan(path)
            reason = plan if isinstance(plan, str) else reader.index.files.why_skipped(path)
            found.append(Unindexed(path, line=line, spelling=spelling, reason=reason or ""))
    return found


def _outside_the_index(reader: Reader) -> tuple[Planner, list[str]]:
    listing = Listing(reader.checkout, reader.settings)
    planner = Planner(reader.settings, listing.decision_folders)
    indexed = reader.index.files.paths()
    paths = [
        path
        for path, is_ignored in sorted(listing.files.items())
        if not (path in indexed or is_ignored or roles.is_secret(path) or roles.is_data(path))
    ]
    allowed = [path for path in paths if not planner.is_withheld(path)]
    if excluded := len(paths) - len(allowed):
        reader.warn(f"Not searched: {excluded:,} file(s) that the settings exclude.")
    return planner, allowed


def _texts(reader: Reader, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    """Each file's text in UTF-8, as far as the limit goes. What is left out gives a warning."""
    room, unreadable = limits.UNINDEXED_BYTES, []
    for done, path in enumerate(paths):
        try:
            data = _read(on_disk(reader.checkout.root, reader.settings, path), room + 1)
        except (OSError, ValueError):
            unreadable.append(path)
            continue
        if decoded := decode(data):
            yield path, decoded.text.encode(errors="replace")
        room -= len(data)
        if room < 0:
            reader.warn(
                f"Only {done:,} of {len(paths):,} files outside the index are searched in full."
            )
            break
    if unreadable:
        reader.warn(f"Not searched, since reading failed: {some(unreadable, 3)}.")


def _read(file: str, most: int) -> bytes:
    """Empty for what is binary, or is no regular file."""
    if entry_at(Path(file).parent, Path(file).name) is Entry.ABSENT:
        return b""
    if Path(os.path.realpath(file)) != Path(file):  # On Windows, these compare in any case.
        return b""
    if not stat.S_ISREG(os.lstat(file).st_mode):
        return b""
    with open(file, "rb") as opened:
        start = opened.read(_START_BYTES)
        is_binary = b"\0" in start and decode(start) is None
        return b"" if is_binary else start + opened.read(max(most - len(start), 0))
