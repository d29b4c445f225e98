"""Write symbol-level history. Each change of a file is marked once it is read, so this resumes."""

from collections import defaultdict
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from whydb import terms
from whydb.policy import UNREAD_COMMIT_FILES
from whydb.sources.checkout import Checkout
from whydb.sources.code.languages import language_of
from whydb.sources.git.command import GitError
from whydb.sources.git.diffs import diffs
from whydb.sources.git.history import is_partial
from whydb.sources.git.symbol_changes import renamings, touched
from whydb.storage.connection import Db, among
from whydb.storage.history import FileChange

_BATCH = 1500  # Changes.
_KEPT_UP = 200  # Commits. After a larger pull, the rest waits until it is asked for.
_UNREAD = "FROM file_changes WHERE NOT is_read"
_KEY = "(SELECT id FROM commits WHERE sha = ?1), (SELECT id FROM paths WHERE path = ?2)"


class _Touch(NamedTuple):
    sha: str
    path: str
    name: str
    lines: int


class _Rename(NamedTuple):
    sha: str
    path: str
    old: str
    new: str
    folded: str


class Findings(NamedTuple):
    """By hash and path, since ids may change while no lock is held."""

    changes: list[FileChange]
    touches: list[_Touch]
    renames: list[_Rename]


class Batch(NamedTuple):
    changes: list[FileChange]
    done: int  # How many changes have been read so far.
    total: int


def next_batch(db: Db) -> Batch:
    """The newest unread changes, in whole commits."""
    first = db.value(
        """SELECT min(commit_id) FROM
           (SELECT commit_id FROM changes WHERE NOT is_read ORDER BY commit_id DESC LIMIT ?)""",
        _BATCH,
    )
    return Batch(
        changes=db.select(FileChange, f"{_UNREAD} AND commit_id >= ?", first),
        done=db.value("SELECT count(*) FROM changes WHERE is_read"),
        total=db.value("SELECT count(*) FROM changes"),
    )


def fill(db: Db, checkout: Checkout, paths: Collection[str]) -> None:
    """Read the history of some files."""
    unread = db.select(FileChange, f"{_UNREAD} AND path_now {among()}", list(paths))
    store(db, read(checkout, unread))


def keep_up(db: Db, checkout: Checkout, new_commits: range) -> None:
    unread = db.select(FileChange, f"{_UNREAD} AND commit_id >= ?", new_commits[-_KEPT_UP:].start)
    store(db, read(checkout, unread))


def read(checkout: Checkout, changes: list[FileChange]) -> Findings:
    paths_by_commit: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        if change.size <= UNREAD_COMMIT_FILES and language_of(change.path):
            both_names = filter(None, (change.path, change.old_path))
            paths_by_commit[change.sha].update(filter(_git_reads_as_written, both_names))
    found = Findings(changes, [], [])
    if not any(paths_by_commit.values()) or is_partial(checkout):
        return found
    waiting = [sorted(paths_by_commit)]
    while waiting:
        shas = waiting.pop()
        try:
            _read_commits(checkout, {sha: paths_by_commit[sha] for sha in shas}, found)
        except GitError:  # Halve the list, so that only a commit whose blob is lost is passed over.
            if checkout.git.head() and len(shas) > 1:
                waiting += [shas[: len(shas) // 2], shas[len(shas) // 2 :]]
    return found


def store(db: Db, found: Findings) -> None:
    """A row whose commit was lost meanwhile has no key, and is ignored."""
    db.many(f"INSERT OR IGNORE INTO symbol_changes VALUES ({_KEY}, ?, ?)", found.touches)
    db.many(f"INSERT OR IGNORE INTO former_names VALUES ({_KEY}, ?, ?, ?)", found.renames)
    db.many(
        f"UPDATE changes SET is_read = 1 WHERE (commit_id, path_id) = ({_KEY})",
        [(change.sha, change.path) for change in found.changes],
    )


def keep_up_from_now_on(db: Db) -> None:
    db.set_meta("deep", True)


def _git_reads_as_written(path: str) -> bool:
    """Git takes paths one a line, and unquotes one that starts with a quote."""
    return path.isprintable() and not path.startswith('"')


def _read_commits(checkout: Checkout, wanted: dict[str, set[str]], found: Findings) -> None:
    all_paths = {path for paths in wanted.values() for path in paths}
    for sha, group in groupby(diffs(checkout, wanted, all_paths), key=lambda diff: diff.sha):
        files = [diff for diff in group if diff.path in wanted[sha]]
        for diff in files:
            for name, lines in touched(diff).items():
                found.touches.append(_Touch(sha, diff.path, name, lines))
        for each in renamings(files):
            found.renames.append(_Rename(sha, each.path, each.old, each.new, terms.whole(each.old)))
