"""Follow the typed edges of notes one hop, both ways."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from whydb.errors import InputError
from whydb.index.store import IN
from whydb.query.documents import document_hit
from whydb.query.history import commit_hit
from whydb.query.notes import note_hit, notes_on
from whydb.query.reader import Reader
from whydb.query.targets import Target, locate
from whydb.refs import interpretations
from whydb.results.hits import Hit

_EDGES = """SELECT key, id, type, target FROM edges JOIN notes ON key = note_key
            WHERE status = 'active' AND type != 'supersedes' AND (? OR NOT private)"""


class Link(NamedTuple):
    """What lies at the other end of an edge."""

    type: str
    outward: bool  # The edge starts at the subject. Else it ends there, and this is its start.
    note: str  # The ref of the note that has the edge.
    ref: str
    target: Target | None  # None if it has vanished.

    @property
    def label(self) -> str:
        edge = f"{self.type} in {self.note}" if self.outward else f"{self.type} this"
        edge += "" if self.outward or self.ref == self.note else f", says {self.note}"
        return edge if self.target else f"{edge}; it has vanished"

    @property
    def path(self) -> str:
        return self.target.path if self.target else list(interpretations(self.ref))[-1].path


def of_code(reader: Reader, targets: Sequence[Target], private: bool = True) -> list[Link]:
    """The edges of the notes on this code, and those of any note that point at it."""
    if not reader.db.value("SELECT 1 FROM edges LIMIT 1"):
        return []
    keys = {key for t in targets for key in notes_on(reader, t.path, symbol_of(t))}
    links = of_notes(reader, keys, private)
    for subject in targets:
        for key, note_id, kind, ref in reader.db.rows(
            f"{_EDGES} AND edges.path = ?", private, subject.path
        ):
            end = _located(reader, ref)
            if subject.kind == "file" or (
                end and end.line <= subject.end_line and subject.line <= end.end_line
            ):
                links += _starts(reader, key, note_id, kind)
    return list(dict.fromkeys(links))


def of_notes(reader: Reader, keys: Collection[int], private: bool = True) -> list[Link]:
    db, links = reader.db, []
    for _, note_id, kind, ref in db.rows(f"{_EDGES} AND key {IN} ORDER BY id", private, list(keys)):
        links.append(Link(kind, True, f"note:{note_id}", ref, _located(reader, ref)))
    refs = db.column(f"SELECT 'note:' || id FROM notes WHERE key {IN}", list(keys))
    for _, note_id, kind, _ in db.rows(f"{_EDGES} AND target {IN} ORDER BY id", private, refs):
        ref = f"note:{note_id}"
        links.append(Link(kind, False, ref, ref, _located(reader, ref)))
    return links


def knowledge_hit(reader: Reader, link: Link) -> Hit | None:
    """The note, document or commit at the other end; None for code."""
    db, target, via = reader.db, link.target, link.label
    if target is None:
        if link.ref.startswith(("note:", "commit:")) or link.type in ("decided_by", "implements"):
            return reader.hit(ref=link.ref, kind="edge", path=None, title="", state="gone", via=via)
        return None
    if target.kind == "note":
        key = db.value("SELECT key FROM notes WHERE id = ?", target.name)
        return note_hit(reader, key, via=via)
    if target.kind == "commit":
        commit_id = db.value("SELECT id FROM commits WHERE sha = ?", target.name)
        return commit_hit(reader, commit_id, via=via)
    if db.value("SELECT 1 FROM documents WHERE file_id = ?", target.file_id):
        place = {"ref": target.ref, "line": target.line, "end_line": target.end_line}
        return document_hit(reader, target.file_id, via=via, **place)
    return None


def symbol_of(target: Target) -> str | None:
    return target.name if target.spans else None


def _starts(reader: Reader, key: int, note_id: str, kind: str) -> Iterator[Link]:
    """A note, and the code that it is pinned to."""
    note = f"note:{note_id}"
    for ref in [
        note,
        *reader.db.column("SELECT now FROM pins WHERE note_key = ? AND now > ''", key),
    ]:
        yield Link(kind, False, note, ref, _located(reader, ref))


def _located(reader: Reader, ref: str) -> Target | None:
    try:
        return locate(reader, ref)
    except InputError:
        return None
