"""Store notes: their rows, their terms, and which of them others supersede."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from whydb import terms
from whydb.drift.spots import spot_of
from whydb.index.fulltext import delete_terms, insert_terms
from whydb.index.notes.origins import Origin, Origins
from whydb.index.store import IN, Db
from whydb.refs import RefKind
from whydb.sources.notes.records import TypedValue, WrittenNote, code_like, pack, unpack

_DERIVED_ANCHORS = 8


def replace(db: Db, origins: Origins) -> set[int]:
    """Store the outdated notes again, and return their keys."""
    ids = sorted(origins.outdated)
    if not ids:
        return set()
    _write_terms(db, delete_terms, ids)
    db.run(f"DELETE FROM notes WHERE id {IN}", ids)
    keys = {_insert(db, origin) for origin in map(origins.origin, ids) if origin}
    _write_terms(db, insert_terms, ids)
    _supersede(db)
    return keys


def _anchors(note: WrittenNote) -> Sequence[str]:
    return note.anchors or code_like(f"{note.title}\n{note.body}")[:_DERIVED_ANCHORS]


def _insert(db: Db, origin: Origin) -> int:
    note, path, private, sha = origin
    key: int = db.value(
        """INSERT INTO notes (id, kind, title, body, tier, private, path, author, created, status,
                              written_status, state, sha, settled, record)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING key""",
        *(note.id, note.kind, note.title, note.body, note.tier, private, path),
        *(note.author or None, note.created or None, note.status, note.status),
        *("unknown" if note.pins or sha else "unpinned", sha, not sha),
        pack(note._replace(body="")),
    )
    phrases = {terms.phrase_key(anchor): anchor for anchor in _anchors(note)}
    db.many("INSERT INTO anchors VALUES (?, ?, ?)", [(p, key, a) for p, a in phrases.items() if p])
    db.many("INSERT INTO edges VALUES (?, ?, ?, ?)", [(key, *_edge(db, e)) for e in note.edges])
    return key


def _edge(db: Db, edge: TypedValue) -> tuple[str, str, str | None]:
    """An edge that was written by hand, or in a commit, may name its target briefly."""
    target = edge.value
    if target.startswith(("note:", "commit:")):
        return edge.type, target, None
    if edge.type == "supersedes" and re.fullmatch(r"[\w-]+", target):
        return edge.type, f"note:{target}", None

    def is_file(path: str) -> bool:
        return bool(db.value("SELECT 1 FROM files WHERE path = ?", path))

    location = spot_of(target, is_file)
    if location.kind is RefKind.FILE and not is_file(location.path):
        sql = "SELECT DISTINCT path, name FROM symbols WHERE short = ?"
        named = db.rows(sql, target.rpartition(".")[2])
        named = [row for row in named if f".{row[1]}".endswith(f".{target}")]
        if len(named) == 1:
            return edge.type, "::".join(named[0]), named[0][0]
    return edge.type, location.ref, location.path


def _write_terms(
    db: Db, write: Callable[[Db, str, Sequence[Sequence[Any]]], None], ids: Collection[str]
) -> None:
    """Only active notes can be found. The names of what a file pins stand in for a heading."""
    tables: dict[str, list[tuple[Any, ...]]] = {"knowledge_text": [], "task_text": []}
    sql = f"SELECT key, body, sha, record FROM notes WHERE id {IN} AND status = 'active'"
    for key, body, sha, record in db.rows(sql, list(ids)):
        note = unpack(record)._replace(body=body)
        pinned = () if sha else (spot_of(pin.ref, lambda _: False) for pin in note.pins)
        names = " ".join(location.name or location.short.partition(".")[0] for location in pinned)
        columns = map(terms.of_text, (note.title, names, "\n".join(_anchors(note)), body))
        tables["task_text" if note.kind == "task" else "knowledge_text"].append((-key, *columns))
    for table, found in tables.items():
        write(db, table, found)


def _supersede(db: Db) -> None:
    """The older note's file is left alone, so two branches can both supersede it."""
    claims = db.rows(
        """SELECT substr(target, 6), id FROM edges JOIN notes ON key = note_key
           WHERE type = 'supersedes' AND target LIKE 'note:%' ORDER BY private DESC, created, id"""
    )
    successors = dict(claims)
    wanted = {old: new for old, new in successors.items() if not _is_circular(successors, old)}
    sql = f"""SELECT id, successor FROM notes WHERE successor IS NOT NULL
              UNION SELECT id, successor FROM notes WHERE id {IN}"""
    moved = [id_ for id_, was in db.rows(sql, list(wanted)) if was != wanted.get(id_)]
    _write_terms(db, delete_terms, moved)
    db.many(
        """UPDATE notes SET successor = ?1, status = iif(?1 IS NULL, written_status, 'superseded')
           WHERE id = ?2""",
        [(wanted.get(id_), id_) for id_ in moved],
    )
    _write_terms(db, insert_terms, moved)


def _is_circular(successors: dict[str, str], start: str) -> bool:
    """Notes that supersede one another all stay, since hiding them would lose them all."""
    seen, id_ = set(), successors.get(start)
    while id_ is not None and id_ != start and id_ not in seen:
        seen.add(id_)
        id_ = successors.get(id_)
    return id_ == start
