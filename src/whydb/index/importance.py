"""Rate each file by how much leans on it.

Every importer casts a vote. It counts more if that file is itself much imported, and less if it
imports many files or is a test or an example. Looking only two steps away, unlike PageRank, lets
an edit be followed up exactly without visiting the whole graph.
"""

import math
from collections import defaultdict
from collections.abc import Collection

from whydb.kinds import Role
from whydb.storage.connection import Db, among

_SIDE_ROLES = (Role.TEST, Role.EXAMPLE)
_SIDE_VOTE = 0.1
_HALFWAY = 1.5  # The logarithm of the votes that give an importance of one half.


def update_all(db: Db) -> None:
    db.run("UPDATE files SET importance = 0 WHERE importance != 0")
    _rate(db, db.column("SELECT DISTINCT target_id FROM imports"))


def update(db: Db, edges: Collection[tuple[int, int]]) -> None:
    """Follow up the imports, as pairs of file and target, that came or went."""
    if edges:
        voters = {file_id for edge in edges for file_id in edge}
        reached = db.column(f"SELECT target_id FROM imports WHERE file_id {among()}", voters)
        _rate(db, {*reached, *(target for _, target in edges)})


def _rate(db: Db, targets: Collection[int]) -> None:
    edges = db.rows(f"SELECT file_id, target_id FROM imports WHERE target_id {among()}", targets)
    voters = db.rows(
        f"""SELECT id, role, (SELECT count(*) FROM imports WHERE target_id = id),
                   (SELECT count(*) FROM imports WHERE file_id = id)
            FROM files WHERE id {among()}""",
        {file_id for file_id, _ in edges},
    )
    vote = {
        file_id: _vote(role, importers, imports) for file_id, role, importers, imports in voters
    }
    votes = defaultdict(list)
    for file_id, target in edges:
        votes[target].append(vote[file_id])
    ratings = ((math.log1p(math.fsum(votes[target])), target) for target in targets)
    db.many(
        "UPDATE files SET importance = ? WHERE id = ?",
        [(round(rating / (rating + _HALFWAY), 4), target) for rating, target in ratings],
    )


def _vote(role: str, importers: int, imports: int) -> float:
    weight = _SIDE_VOTE if role in _SIDE_ROLES else 1
    return weight * (1 + math.log1p(importers)) / math.sqrt(imports)
