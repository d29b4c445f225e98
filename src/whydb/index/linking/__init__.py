"""Store each file's facts, and keep the `imports` table equal to what a fresh build would give.

Linking a file asks questions about other files. They are recorded as `probes`, and a change links
again only the files that asked something whose answer it may alter.
"""

from collections.abc import Iterable

from whydb.index import importance
from whydb.index.changes import Changes
from whydb.index.linking import keys
from whydb.index.linking.edges import edges_of
from whydb.index.linking.project import IndexedProject
from whydb.index.linking.units import Unit
from whydb.index.store import Db
from whydb.refs import SCHEME
from whydb.sources.checkout import Checkout
from whydb.sources.code.records import Code

Edge = tuple[int, int]
_AMONG = "IN (SELECT value FROM json_each(?))"


def store(db: Db, file_id: int, code: Code) -> None:
    path, language = db.row("SELECT path, language FROM files WHERE id = ?", file_id)
    if path.startswith(SCHEME):
        return
    unit = Unit(file_id, path, language, code.facts)
    db.run("INSERT INTO facts VALUES (?, ?)", file_id, code.facts.pack())
    _insert(db, "used_names", file_id, map(keys.checksum, unit.used_names()))
    _insert(db, "declarations", file_id, unit.declarations())


def relink(db: Db, checkout: Checkout, changes: Changes) -> None:
    project = IndexedProject(db, checkout.root)
    if changes.everything:
        db.run("DELETE FROM imports")
        db.run("DELETE FROM probes")
        for file_id in db.column("SELECT file_id FROM facts"):
            _link(db, project, file_id)
        importance.update_all(db)
    else:
        _relink_some(db, project, changes)
    db.run("DELETE FROM former_imports")
    db.run("DELETE FROM former_declarations")


def _relink_some(db: Db, project: IndexedProject, changes: Changes) -> None:
    added = set(db.column(f"SELECT id FROM files WHERE path {_AMONG}", changes.added))
    edited = added | set(db.column(f"SELECT id FROM files WHERE path {_AMONG}", changes.updated))
    altered = _altered_declarations(db, edited, added)
    altered |= {keys.content(path) for path in changes.updated | changes.removed}
    for path in changes.added | changes.removed:
        altered |= {keys.presence(path), keys.namesakes(path.rpartition("/")[2])}
    asking = f"SELECT file_id FROM probes WHERE checksum {_AMONG}"
    files = edited | set(db.column(asking, [keys.checksum(key) for key in altered]))
    files |= {file_id for file_id, _ in _lost_edges(db)}

    db.run(f"DELETE FROM imports WHERE file_id {_AMONG}", files)
    db.run(f"DELETE FROM probes WHERE file_id {_AMONG}", files)
    linked = {edge for file_id in files for edge in _link(db, project, file_id)}
    # A new file may have been given the id of one that is gone.
    former = {edge for edge in db.rows("SELECT * FROM former_imports") if added.isdisjoint(edge)}
    importance.update(db, (linked - former) | _lost_edges(db))


def _lost_edges(db: Db) -> set[Edge]:
    return set(
        db.rows(
            """SELECT * FROM former_imports f WHERE NOT EXISTS
               (SELECT 1 FROM imports WHERE file_id = f.file_id AND target_id = f.target_id)"""
        )
    )


def _altered_declarations(db: Db, edited: set[int], added: set[int]) -> set[str]:
    former = set(db.rows("SELECT key, file_id FROM former_declarations"))
    present = set(db.rows(f"SELECT key, file_id FROM declarations WHERE file_id {_AMONG}", edited))
    altered = {key for key, _ in former ^ present} | {k for k, file in present if file in added}
    # All that is asked of a package is whether it exists, and an untouched file keeps it so.
    kept = f"SELECT 1 FROM declarations WHERE key = ? AND file_id NOT {_AMONG} LIMIT 1"
    return {key for key in altered if not (keys.is_package(key) and db.value(kept, key, edited))}


def _link(db: Db, project: IndexedProject, file_id: int) -> list[Edge]:
    unit = project.unit(file_id)
    if unit is None:
        return []
    project.asked = set()
    rows = [
        (file_id, target, line)
        for path, line in edges_of(project, unit).items()
        if (target := project.file_id(path)) is not None
    ]
    db.many("INSERT INTO imports VALUES (?, ?, ?)", rows)
    _insert(db, "probes", file_id, map(keys.checksum, project.asked))
    return [row[:2] for row in rows]


def _insert(db: Db, table: str, file_id: int, values: Iterable[int | str]) -> None:
    db.run(f"INSERT INTO {table} SELECT value, ? FROM json_each(?)", file_id, set(values))
