"""Symbol-level history. Each change of a file is marked once it is read, so this can resume."""

from collections import defaultdict
from collections.abc import Collection
from itertools import groupby
from typing import NamedTuple

from whydb import terms
from whydb.index.store import Db
from whydb.sources.checkout import Checkout
from whydb.sources.code.languages import language_of
from whydb.sources.git.command import GitError
from whydb.sources.git.diffs import diffs
from whydb.sources.git.history import is_partial
from whydb.sources.git.symbol_changes import renamings, touched

_BATCH = 1500  # Changes.
_SWEEPING = 300  # Files. Such a commit explains no symbol.
_KEPT_UP = 200  # Commits. After a larger pull, the rest waits until it is asked for.
_UNREAD = """SELECT sha, p.path, old.path, size FROM changes JOIN commits c ON c.id = commit_id
             JOIN paths p ON p.id = path_id LEFT JOIN paths old ON old.id = old_id
             WHERE NOT is_read"""
_KEY = "(SELECT id FROM commits WHERE sha = ?1), (SELECT id FROM paths WHERE path = ?2)"


class Change(NamedTuple):
    sha: str
    path: str
    old_path: str | None
    size: int


class Findings(NamedTuple):
    """By hash and path, since ids may change while no lock is held."""

    changes: list[Change]
    touched: list[tuple[str, str, str, int]]
    renamed: list[tuple[str, str, str, str, str]]


def unread(db: Db) -> list[Change]:
    """The next batch, newest first, in whole commits."""
    first = db.value(
        """SELECT min(commit_id) FROM
           (SELECT commit_id FROM changes WHERE NOT is_read ORDER BY commit_id DESC LIMIT ?)""",
        _BATCH,
    )
    return [Change(*row) for row in db.rows(f"{_UNREAD} AND commit_id >= ?", first)]


def unread_of(db: Db, paths: Collection[str]) -> list[Change]:
    sql = f"""{_UNREAD} AND now_id IN
              (SELECT id FROM paths WHERE path IN (SELECT value FROM json_each(?)))"""
    return [Change(*row) for row in db.rows(sql, list(paths))]


def progress(db: Db) -> tuple[int, int]:
    done, total = db.row("SELECT total(is_read), count(*) FROM changes")
    return int(done), total


def keep_up(db: Db, checkout: Checkout, new_commits: range) -> None:
    rows = db.rows(f"{_UNREAD} AND commit_id >= ?", new_commits[-_KEPT_UP:][0])
    store(db, read(checkout, [Change(*row) for row in rows]))


def read(checkout: Checkout, changes: list[Change]) -> Findings:
    found, wanted = Findings(changes, [], []), defaultdict[str, set[str]](set)
    for sha, path, old_path, size in changes:
        if size <= _SWEEPING and language_of(path):
            wanted[sha].update(p for p in (path, old_path) if p and p.isprintable() and p[0] != '"')
    waiting = [sorted(wanted)] if any(wanted.values()) and not is_partial(checkout) else []
    while waiting:
        shas = waiting.pop()
        try:
            _read_commits(checkout, {sha: wanted[sha] for sha in shas}, found)
        except GitError:  # Only a commit whose blob is lost is passed over.
            if checkout.git.head() and len(shas) > 1:
                waiting += [shas[: len(shas) // 2], shas[len(shas) // 2 :]]
    return found


def _read_commits(checkout: Checkout, wanted: dict[str, set[str]], found: Findings) -> None:
    stream = diffs(checkout, wanted, set().union(*wanted.values()))
    for sha, group in groupby(stream, key=lambda diff: diff.sha):
        files = [diff for diff in group if diff.path in wanted[sha]]
        found.touched.extend((sha, d.path, *each) for d in files for each in touched(d).items())
        found.renamed.extend((sha, *each, terms.whole(each.old)) for each in renamings(files))


def store(db: Db, found: Findings) -> None:
    """A row whose commit was lost meanwhile has no key, and is ignored."""
    db.many(f"INSERT OR IGNORE INTO symbol_changes VALUES ({_KEY}, ?, ?)", found.touched)
    db.many(f"INSERT OR IGNORE INTO former_names VALUES ({_KEY}, ?, ?, ?)", found.renamed)
    db.many(
        f"UPDATE changes SET is_read = 1 WHERE (commit_id, path_id) = ({_KEY})",
        [change[:2] for change in found.changes],
    )
