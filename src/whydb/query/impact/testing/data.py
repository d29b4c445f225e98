"""Find the tests that read a fixture or a snapshot."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join

from whydb.kinds import Role
from whydb.query.impact.kinds import Kind, kind_of
from whydb.query.shared.reader import Reader
from whydb.sources.files import roles
from whydb.sources.files.plans import Planner
from whydb.storage.fulltext import Corpus, phrase_of

_MOST_READERS = 2  # A name that more tests have does not point at any of them.
_MOST_READ = 40


def is_snapshot(reader: Reader, path: str) -> bool:
    """Snapshots are not indexed, so only a commit or a change can name one."""
    return (
        path.endswith(".snap")
        and not Planner(reader.settings).is_withheld(path)
        and (reader.checkout.root / path).is_file()
    )


def readers_of(reader: Reader, path: str) -> list[str]:
    """The test that a snapshot is named for; else those that name the file, or its folder."""
    files = reader.index.files
    owner = files.at(join(dirname(dirname(path)), basename(path).removesuffix(".snap")))
    if path.endswith(".snap") and owner:
        return [owner.path]
    for name, spelling in _spellings(path):
        phrase = phrase_of(name)
        rows = reader.index.text.rows_with(Corpus.FILES, [phrase]) if phrase.terms else []
        tests = [file for file in files.with_ids(rows) if file.role is Role.TEST and file.language]
        if len(tests) > _MOST_READ:
            continue
        found = [
            file.path
            for file in tests
            if re.search(spelling, reader.text(file.path) or "")
            if kind_of(reader, file) is Kind.CODE
        ]
        if 0 < len(found) <= _MOST_READERS:
            return found
    return []


def _spellings(path: str) -> Iterator[tuple[str, str]]:
    """The names by which a test may find the file, the most exact first, each with a pattern."""
    name = basename(path)
    if path.endswith(".snap"):  # insta's are called `crate__module__function.snap`.
        function = name.removesuffix(".snap").rpartition("__")[2]
        yield function, rf"fn (?:test_)?{re.escape(function)}\("
    names = [name, name.partition(".")[0]]
    while roles.is_in_test_folder(path := dirname(path)):
        names.append(basename(path))
    for each in filter(None, names):
        yield each, rf"""["'`/]{re.escape(each)}["'`/]"""
