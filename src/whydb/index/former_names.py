"""Write what became of a name in the commits that took it out, by parsing their versions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from whydb.index import lost_words
from whydb.lineage import definitions, successors
from whydb.lineage import repository as repositories
from whydb.lineage.edit import Edit
from whydb.lineage.repository import FAILURES, Repository
from whydb.sources.checkout import Checkout
from whydb.sources.git.diffs import FileDiff, diffs
from whydb.storage.connection import Db, among
from whydb.storage.former_names import word_of
from whydb.storage.history import FileChange


class _Rename(NamedTuple):
    path: str  # Of the new name.
    old: str  # Its last part.
    new: str  # Dotted.


class Search(NamedTuple):
    """Of one commit for one word. It names the commit by its hash, since ids may change."""

    sha: str
    word: str
    renames: list[_Rename]


def changes_in(db: Db, commit_ids: set[int]) -> list[FileChange]:
    return db.select(FileChange, f"FROM file_changes WHERE commit_id {among()}", commit_ids)


def search(checkout: Checkout, changes_by_word: Mapping[str, list[FileChange]]) -> list[Search]:
    """A commit that cannot be read is left out, and so is tried again the next time."""
    done = []
    with repositories.opened(checkout, may_read=lambda _path: True) as repository:
        for word, changes in changes_by_word.items():
            for files in diffs(checkout.git, lost_words.code_paths(changes)):
                with suppress(*FAILURES):
                    done.append(Search(files[0].sha, word, list(_renames(repository, files, word))))
    return done


def store(db: Db, searches: list[Search]) -> None:
    """A commit that was lost meanwhile gets no rows."""
    for sha, word, renames in searches:
        db.run(
            "INSERT OR IGNORE INTO searched_words SELECT id, ? FROM commits WHERE sha = ?",
            word,
            sha,
        )
        db.many(
            """INSERT OR IGNORE INTO former_names SELECT commits.id, ?, paths.id, ?, ?
               FROM commits, paths WHERE sha = ? AND path = ?""",
            [(word, each.old, each.new, sha, each.path) for each in renames],
        )


def _renames(repository: Repository, files: list[FileDiff], word: str) -> Iterator[_Rename]:
    """Most files that lose a name only used it. Of those, only the old version is parsed."""
    for diff in files:
        if word not in lost_words.lost_in([diff]):
            continue
        source = _edit(repository, diff)
        if all(word_of(symbol.name) != word for symbol in source.old.symbols):
            continue
        others = [other for other in files if other is not diff]
        for old in definitions.turnover(source).removed:
            if word_of(old.name) == word:
                gaining = successors.that_gained(old, others, lambda each: "".join(each.added))
                edits = [_edit(repository, each) for each in gaining]
                new = successors.successor(old, source, edits)
                if new and new.short != old.short:
                    yield _Rename(new.version.path, old.short, new.name)


def _edit(repository: Repository, diff: FileDiff) -> Edit:
    old = repository.version(diff.old_path, diff.old_blob)
    return Edit(old, repository.version(diff.path, diff.blob))
