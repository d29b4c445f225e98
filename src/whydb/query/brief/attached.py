"""The notes, documents and tasks that are tied to a piece of code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.kinds import STALE
from whydb.query import edges
from whydb.query.documents import document_hit, task_hit
from whydb.query.edges import Link
from whydb.query.filters import Filters, Selection
from whydb.query.notes import note_hit, notes_on
from whydb.query.reader import Reader
from whydb.query.rules import rules
from whydb.query.targets import Target
from whydb.results.hits import Hit


class Attached(NamedTuple):
    rules: list[Hit]
    notes: list[Hit]  # Warnings first.
    tasks: list[Hit]
    commits: list[Hit]  # Those that an edge names.


def attached(
    reader: Reader, targets: Sequence[Target], links: Sequence[Link], private: bool = True
) -> Attached:
    standing = rules(reader, [(t.path, t.line, t.end_line) for t in targets])
    keys = {key: None for t in targets for key in notes_on(reader, t.path, edges.symbol_of(t))}
    hidden = Selection(reader, Filters()).hidden
    found = [
        *(note_hit(reader, key) for key in keys),
        *filter(None, (edges.knowledge_hit(reader, link) for link in links)),
        *(hit for target in targets for hit in _written(reader, target, hidden)),
    ]
    warning = {link.note for link in links if link.type == "warns_about"}
    hits = {hit.ref: hit for hit in reversed(found)}
    for hit in standing:
        hits.pop(hit.ref, None)
    shown = [hit for hit in reversed(hits.values()) if private or not hit.private]
    order = {hit.ref: position for position, hit in reversed(list(enumerate(found)))}
    shown.sort(
        key=lambda h: (h.ref not in warning, h.state not in STALE, h.kind != "lesson", order[h.ref])
    )
    return Attached(
        [hit for hit in standing if private or not hit.private],
        [hit for hit in shown if hit.kind not in ("task", "todo", "commit")],
        [hit for hit in shown if hit.kind in ("task", "todo") and hit.status in (None, "active")],
        [hit for hit in shown if hit.kind == "commit"],
    )


def _written(reader: Reader, target: Target, hidden: set[int]) -> Iterator[Hit]:
    """Documents that pin or name the code, and the open boxes and TODO comments about it."""
    db = reader.db
    place = (target.path, target.line, target.end_line)
    for file_id in db.column(
        """SELECT DISTINCT file_id FROM document_pins
           WHERE path = ?1 AND coalesce(line <= ?3 AND end_line >= ?2, ?4)""",
        *(*place, not target.spans),
    ):
        if file_id not in hidden:
            yield document_hit(reader, file_id)
    for passage in db.column(
        """SELECT id FROM passages WHERE id BETWEEN ?1 << 16 AND ?1 << 16 | 65535
           AND kind != 'passage' AND line BETWEEN ?2 - 2 AND ?3""",
        *(target.file_id, *place[1:]),
    ):
        yield task_hit(reader, passage)
    seen = {target.file_id, *hidden}
    for passage, kind, name, path, section, line, end_line in db.rows(
        """SELECT p.id, p.kind, m.name, path, section, line, end_line FROM mentions m
           JOIN passages p ON p.id = passage_id JOIN files f ON f.id = p.id >> 16
           WHERE m.name IN (SELECT value FROM json_each(?)) ORDER BY p.kind DESC, path, line""",
        _names(reader, target),
    ):
        is_new = passage >> 16 not in seen
        seen.add(passage >> 16)
        if kind != "passage" and passage >> 16 not in hidden:
            yield task_hit(reader, passage)
        elif is_new:
            at = {
                "ref": f"{path}#{section}" if section else path,
                "line": line,
                "end_line": end_line,
            }
            yield document_hit(reader, passage >> 16, via=f"names {name}", **at)


def _names(reader: Reader, target: Target) -> list[str]:
    """What prose may call the code by: only names that nothing else in the project has."""
    db, parts = reader.db, target.path.split("/")
    if not db.value("SELECT 1 FROM mentions LIMIT 1"):
        return []
    rows = db.rows(
        """SELECT name, short, EXISTS (SELECT 1 FROM spans WHERE short = s.short AND id >> 16 != ?1)
           FROM symbols s WHERE file_id = ?1 AND line >= ?2 AND end_line <= ?3""",
        *(target.file_id, target.line, target.end_line),
    )
    names = [f"{target.path}::{name}" for name, _, _ in rows]
    names += [name for name, _, shared in rows if "." in name or not shared]
    names += [short for _, short, shared in rows if not shared]
    if not target.spans:
        alone = db.value("SELECT count(*) FROM files WHERE name = ?", parts[-1]) == 1
        names += ["/".join(parts[start:]) for start in range(max(len(parts) - (not alone), 1))]
    return names
