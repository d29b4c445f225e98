"""Keep the commit tables equal to what HEAD reaches."""

from bisect import bisect_right
from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

from whydb import terms
from whydb.index.fulltext import delete_terms, insert_terms
from whydb.index.store import Db
from whydb.sources.checkout import Checkout, git_dir_of
from whydb.sources.git import history

_BATCH = 4000


class Moved(NamedTuple):
    head: bool = False
    new: range = range(0)
    lost: bool = False


def sync(db: Db, checkout: Checkout) -> Moved:
    head, known = checkout.git.head() if checkout.has_git else None, db.meta("head")
    boundary = history.shallow_boundary(checkout)
    deepened = boundary != (db.meta("boundary") or "")
    if head == known and not deepened:
        return Moved()
    lost = history.unreachable(checkout, head, known) if head and known and not deepened else None
    if lost is None:
        lost, known = db.column("SELECT sha FROM commits"), None
    _forget(db, lost)
    first = 1 + db.value("SELECT coalesce(max(id), 0) FROM commits")
    new = range(first, _add(db, checkout, head, known, first) if head else first)
    if lost or _touches_renames(db, first):
        _follow_renames(db)
    db.set_meta("head", head)
    db.set_meta("boundary", boundary)
    return Moved(True, new, bool(lost))


def _terms(commit_id: int, subject: str, body: str) -> tuple[int, str, str]:
    return commit_id, terms.of_text(subject), terms.of_text(body)


def _forget(db: Db, shas: list[str]) -> None:
    rows = db.rows(
        """DELETE FROM commits WHERE sha IN (SELECT value FROM json_each(?))
           RETURNING id, subject, body, searchable""",
        shas,
    )
    delete_terms(db, "commit_text", [_terms(*row[:3]) for row in rows if row[3]])


def _add(db: Db, checkout: Checkout, head: str, known: str | None, next_id: int) -> int:
    stream, paths = history.commits(checkout, head, known), _PathIds(db)
    at_top = git_dir_of(checkout.root) is not None
    while batch := list(islice(stream, _BATCH)):
        depths: dict[str, int] = {}
        commits, changes, texts = [], list[tuple[Any, ...]](), []
        for commit_id, c in enumerate(batch, next_id):
            above = (depths.get(sha) or _depth(db, sha) for sha in c.parents)
            depth = depths[c.sha] = 1 + max(above, default=0)
            # A merge that says only what it merged would crowd out the commits that did the work,
            # and a workspace in a subfolder has no use for commits elsewhere.
            searchable = bool(c.changes) or (at_top and bool(c.body or len(c.parents) < 2))
            facts = (c.time, c.author, c.subject, c.body, len(c.changes), searchable)
            commits.append((commit_id, c.sha, depth, *facts))
            changes += [
                (commit_id, paths[path], status, paths[old] if old else None)
                for status, path, old in c.changes
            ]
            if searchable:
                texts.append(_terms(commit_id, c.subject, c.body))
        db.many("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", commits)
        db.many("INSERT OR IGNORE INTO changes VALUES (?1, ?2, ?2, ?3, ?4, 0)", changes)
        insert_terms(db, "commit_text", texts)
        next_id += len(batch)
    return next_id


def _depth(db: Db, sha: str) -> int:
    return db.value("SELECT depth FROM commits WHERE sha = ?", sha) or 0


class _PathIds(dict[str, int]):
    def __init__(self, db: Db) -> None:
        self._db = db

    def __missing__(self, path: str) -> int:
        sql = (
            "INSERT INTO paths (path) VALUES (?1) ON CONFLICT DO UPDATE SET path = ?1 RETURNING id"
        )
        found = self[path] = int(self._db.value(sql, path))
        return found


def _touches_renames(db: Db, first_new: int) -> bool:
    sql = """SELECT 1 FROM changes c WHERE commit_id >= ? AND (
                 old_id IS NOT NULL OR EXISTS (SELECT 1 FROM changes WHERE old_id = c.path_id)
             ) LIMIT 1"""
    return bool(db.value(sql, first_new))


def _follow_renames(db: Db) -> None:
    """Set each change's `now_id` to the path that its file has at HEAD."""
    departures: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for old, depth, new in db.rows(
        """SELECT old_id, depth, path_id FROM changes JOIN commits c ON c.id = commit_id
           WHERE old_id IS NOT NULL ORDER BY depth, sha"""
    ):
        departures[old].append((depth, new))
    changes = db.rows(
        """SELECT commit_id, path_id, now_id, status, depth
           FROM changes JOIN commits c ON c.id = commit_id
           WHERE now_id != path_id OR path_id IN (SELECT value FROM json_each(?))""",
        list(departures),
    )
    arrivals: dict[int, int] = {}
    for _, path, _, status, depth in changes:
        if status in "AR":
            arrivals[path] = max(depth, arrivals.get(path, 0))

    def follow(path: int, depth: int) -> int:
        for _ in departures:  # No chain is longer, unless a tangled history makes a loop.
            renames = departures.get(path, ())
            later = bisect_right(renames, depth, key=lambda rename: rename[0])
            if later < len(renames):
                depth, path = renames[later]
            elif renames and arrivals.get(path, 0) < renames[-1][0]:
                depth, path = renames[-1]  # A side branch went on using the old name.
            else:
                break
        return path

    moved = [
        (now, commit, path)
        for commit, path, was, _, depth in changes
        if (now := follow(path, depth)) != was
    ]
    db.many("UPDATE changes SET now_id = ? WHERE commit_id = ? AND path_id = ?", moved)
