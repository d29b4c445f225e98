"""Keep the commit tables equal to what HEAD reaches."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from whydb import terms
from whydb.index import ancestry, clearing, estimate, fulltext, history_gaps
from whydb.index.ancestry import AncestryRow
from whydb.index.changes import HistoryChanges
from whydb.index.fulltext import TextRow
from whydb.index.history_gaps import HistoryGaps
from whydb.kinds import ChangeKind
from whydb.sources.checkout import Checkout, git_dir_of
from whydb.sources.git import history, merges, salvage
from whydb.sources.git.command import GitError
from whydb.storage.connection import Db, among
from whydb.storage.fulltext import Corpus

_BATCH = 4000


def sync(db: Db, checkout: Checkout) -> HistoryChanges:
    known, old_gaps = db.meta("head"), history_gaps.load(db)
    try:
        head, failure = history.head_of(checkout), ""
    except GitError as error:
        head, failure = None, str(error)
    boundary, packs = history.shallow_boundary(checkout), " ".join(history.promised_packs(checkout))
    has_new_packs = packs != (db.meta("packs") or "")
    db.set_meta("packs", packs)
    may_have_narrowed = has_new_packs or not packs
    narrowed = bool(
        head and may_have_narrowed and history_gaps.have_narrowed(checkout, old_gaps, head)
    )
    has_grown_backwards = narrowed or boundary != (db.meta("boundary") or "")
    if head == known and failure == old_gaps.failure and not has_grown_backwards:
        return HistoryChanges(objects_arrived=has_new_packs)
    lost = None
    if head and known and not (has_grown_backwards or old_gaps.is_cut_short):
        lost = history.unreachable(checkout, head, known)
    if lost is None or _is_cheaper_to_read_again(db, lost):
        lost, known = db.column("SELECT sha FROM commits"), None
        clearing.clear_history(db)
    else:
        _forget(db, lost)
    first = _next_id(db)
    gaps = _read(db, checkout, head, known) if head else HistoryGaps(failure=failure)
    if lost or _touches_renames(db, first):
        _follow_renames(db)
    if lost or ancestry.has_merges_from(db, first):
        ancestry.credit_merges(db)
    db.set_meta("head", head)
    db.set_meta("boundary", boundary)
    gaps = gaps._replace(unread=(*sorted(set(old_gaps.unread) - set(lost)), *gaps.unread))
    history_gaps.save(db, gaps, is_partial=bool(packs))
    return HistoryChanges(
        head_moved=True,
        new_commits=range(first, _next_id(db)),
        lost_commits=bool(lost),
        objects_arrived=has_new_packs or narrowed or bool(old_gaps.failure),
    )


def _is_cheaper_to_read_again(db: Db, lost: list[str]) -> bool:
    """Never with the deep history, which costs far more than the commits."""
    if not lost or db.meta("deep"):
        return False
    current = db.value("SELECT count(*) FROM commits") - len(lost)
    return estimate.is_cheaper_to_read_again(current_commits=current, lost_commits=len(lost))


def _read(db: Db, checkout: Checkout, head: str, known: str | None) -> HistoryGaps:
    """Store the commits that `head` reaches and `known` does not, as far as git can show them."""
    first = _next_id(db)
    try:
        _add(db, checkout, history.commits(checkout, head, known))
    except GitError:
        _forget(db, db.column("SELECT sha FROM commits WHERE id >= ?", first))
        salvaged = salvage.commits(checkout, head, known)
        _add(db, checkout, iter(salvaged.commits))
        return HistoryGaps(unread=tuple(salvaged.unread), is_cut_short=salvaged.is_cut_short)
    return HistoryGaps()


def _next_id(db: Db) -> int:
    return int(db.value("SELECT 1 + coalesce(max(id), 0) FROM commits"))


class CommitRow(NamedTuple):
    id: int
    sha: str
    depth: int
    time: int
    author: str
    subject: str
    body: str
    size: int
    searchable: bool


def text_rows(commits: list[CommitRow]) -> list[TextRow]:
    return [
        TextRow(
            Corpus.COMMITS, commit.id, [terms.of_text(commit.subject), terms.of_text(commit.body)]
        )
        for commit in commits
        if commit.searchable
    ]


def _forget(db: Db, shas: list[str]) -> None:
    listed = f"FROM commits WHERE sha {among()}"
    fulltext.delete(db, text_rows(db.select(CommitRow, listed, shas)))
    db.run(f"DELETE {listed}", shas)


def _add(db: Db, checkout: Checkout, stream: Iterator[history.Commit]) -> None:
    next_id, path_ids = _next_id(db), _PathIds(db)
    is_whole_repository = git_dir_of(checkout.root) is not None
    while batch := list(islice(stream, _BATCH)):
        places: dict[str, _Place] = {}
        commits, ancestries, changes = [], [], []
        for commit_id, commit in enumerate(batch, next_id):
            found = (places.get(sha) or _place(db, sha) for sha in commit.parents)
            parents = [parent for parent in found if parent]
            depth = 1 + max((parent.depth for parent in parents), default=0)
            places[commit.sha] = _Place(commit_id, depth)
            ancestries.append(_ancestry_row(commit_id, commit, parents))
            # A merge that says only what it merged would crowd out the commits that did the work,
            # and a workspace in a subfolder has no use for commits elsewhere.
            is_bare_merge = len(commit.parents) > 1 and not commit.body
            row = CommitRow(
                id=commit_id,
                sha=commit.sha,
                depth=depth,
                time=commit.time,
                author=commit.author,
                subject=commit.subject,
                body=commit.body,
                size=len(commit.changes),
                searchable=bool(commit.changes) or (is_whole_repository and not is_bare_merge),
            )
            commits.append(row)
            for change in commit.changes:
                path_id = path_ids[change.path]
                old_id = path_ids[change.old_path] if change.old_path else None
                changes.append((commit_id, path_id, change.status, old_id))
        db.insert("commits", commits)
        db.insert("ancestry", ancestries)
        db.many("INSERT OR IGNORE INTO changes VALUES (?1, ?2, ?2, ?3, ?4, 0)", changes)
        fulltext.insert(db, text_rows(commits))
        next_id += len(batch)


class _Place(NamedTuple):
    id: int
    depth: int


def _place(db: Db, sha: str) -> _Place | None:
    return db.select_one(_Place, "FROM commits WHERE sha = ?", sha)


def _ancestry_row(commit_id: int, commit: history.Commit, parents: list[_Place]) -> AncestryRow:
    return AncestryRow(
        commit_id=commit_id,
        parents=" ".join(str(parent.id) for parent in parents),
        is_catching_up=len(parents) > 1 and merges.is_catching_up(commit.subject, commit.body),
    )


class _PathIds(dict[str, int]):
    def __init__(self, db: Db) -> None:
        self._db = db

    def __missing__(self, path: str) -> int:
        self._db.run("INSERT OR IGNORE INTO paths (path) VALUES (?)", path)
        if self._db.changes():
            self[path] = self._db.last_insert_rowid()
        else:
            self[path] = self._db.value("SELECT id FROM paths WHERE path = ?", path)
        return self[path]


def _touches_renames(db: Db, first_new: int) -> bool:
    sql = """SELECT 1 FROM changes c WHERE commit_id >= ? AND (
                 old_id IS NOT NULL OR EXISTS (SELECT 1 FROM changes WHERE old_id = c.path_id)
             ) LIMIT 1"""
    return bool(db.value(sql, first_new))


class _Departure(NamedTuple):
    """A rename away from a path."""

    depth: int
    new_path_id: int


def _follow_renames(db: Db) -> None:
    """Set each change's `now_id` to the path that its file has at HEAD."""
    departures: dict[int, list[_Departure]] = defaultdict(list)
    for old, depth, new in db.rows(
        """SELECT old_id, depth, path_id FROM changes JOIN commits c ON c.id = commit_id
           WHERE old_id IS NOT NULL ORDER BY depth, sha"""
    ):
        departures[old].append(_Departure(depth, new))
    changes = db.rows(
        f"""SELECT commit_id, path_id, now_id, status, depth
           FROM changes JOIN commits c ON c.id = commit_id
           WHERE now_id != path_id OR path_id {among()}""",
        list(departures),
    )
    arrivals: dict[int, int] = {}
    for _, path, _, status, depth in changes:
        if status in (ChangeKind.ADDED, ChangeKind.RENAMED):
            arrivals[path] = max(depth, arrivals.get(path, 0))

    def follow(path: int, depth: int) -> int:
        for _ in departures:  # No chain is longer, unless a tangled history makes a loop.
            renames = departures.get(path, ())
            later = bisect_right(renames, depth, key=lambda rename: rename.depth)
            if later < len(renames):
                depth, path = renames[later]
            elif renames and arrivals.get(path, 0) < renames[-1].depth:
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
