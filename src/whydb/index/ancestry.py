"""Work out which merge brought each commit in."""

from typing import NamedTuple

from whydb.storage.connection import Db


class AncestryRow(NamedTuple):
    commit_id: int
    parents: str  # Their ids, with spaces between.
    is_catching_up: bool


def has_merges_from(db: Db, first_id: int) -> bool:
    return db.exists("FROM ancestry WHERE commit_id >= ? AND parents LIKE '% %'", first_id)


def credit_merges(db: Db) -> None:
    """Set `merged_by` for every commit. It depends on the graph alone, and not on the ids."""
    rows = db.rows("SELECT commit_id, parents, merged_by FROM ancestry")
    parents = {commit: [*map(int, listed.split())] for commit, listed, _ in rows}
    catching_up = set(db.column("SELECT commit_id FROM ancestry WHERE is_catching_up"))
    merged_by = _walk(parents, catching_up) if parents else {}
    changed = [(now, commit) for commit, _, was in rows if (now := merged_by.get(commit)) != was]
    db.many("UPDATE ancestry SET merged_by = ? WHERE commit_id = ?", changed)


def _walk(parents: dict[int, list[int]], catching_up: set[int]) -> dict[int, int | None]:
    """Go depth first from HEAD, so that a merge gets only what its first parent does not reach.

    A merge that catches up with the trunk gets nothing, and the trunk is walked first. That keeps
    the trunk's own merges whole where a pull has made it the second parent.
    """
    merged_by: dict[int, int | None] = {}
    waiting: list[tuple[int, int | None]] = [(max(parents), None)]
    while waiting:
        commit, merge = waiting.pop()
        if commit in merged_by:
            continue
        merged_by[commit] = merge
        if not parents.get(commit):
            continue
        first, *others = parents[commit]
        if commit in catching_up:
            waiting.append((first, merge))
            waiting.extend((other, None) for other in reversed(others))
        else:
            waiting.extend((other, commit) for other in reversed(others))
            waiting.append((first, merge))
    return merged_by
