"""Look notes up. Their states were worked out when the index was refreshed."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from whydb import refs
from whydb.errors import one_of
from whydb.index.store import IN
from whydb.kinds import NoteKind, NoteStatus, worst_first
from whydb.query.reader import Reader, check_limit
from whydb.query.targets import locate
from whydb.results.hits import Hit
from whydb.sources.notes.records import unpack

if TYPE_CHECKING:
    from whydb.results.notes import Note, NoteList, PinState

PIN_COLUMNS = "ref, now, state, path, line, end_line, reason"
_SNIPPET = 240


def find_note(reader: Reader, ref: str) -> int:
    """The key of the note with an id, or the start of one; `note:` may stand before it."""
    target = locate(reader, f"note:{ref.strip().removeprefix('note:')}")
    return int(reader.db.value("SELECT key FROM notes WHERE id = ?", target.name))


def note_hit(reader: Reader, key: int, **fields: Any) -> Hit:
    """`fields` add to the hit's own, or replace them."""
    id_, kind, title, body, tier, private, path, author, created, status, state = reader.db.row(
        """SELECT id, kind, title, body, tier, private, path, author, created, status, state
           FROM notes WHERE key = ?""",
        key,
    )
    if state == "unknown" and not reader.db.value("SELECT settled FROM notes WHERE key = ?", key):
        reader.unsettled[key] = None
    snippet = " ".join(body.split())
    own = {
        "ref": f"note:{id_}",
        "kind": kind,
        "path": path,
        "title": title,
        "snippet": snippet if len(snippet) <= _SNIPPET else f"{snippet[:_SNIPPET]}…",
        "source": "note",
        "tier": tier,
        "status": status,
        "id": id_,
        "state": state,
        "private": bool(private),
        "author": author,
        "date": created and created[:10],
    }
    return reader.hit(**own | fields)


def open_note(reader: Reader, ref: str) -> Hit:
    """A note in full. The ref of a superseded one leads to the last of its successors."""
    key = first = find_note(reader, ref)
    seen = {key}
    sql = "SELECT new.key FROM notes old JOIN notes new ON new.id = old.successor WHERE old.key = ?"
    while (successor := reader.db.value(sql, key)) and successor not in seen:
        seen.add(key := successor)
    asked, note = load(reader, [first, key])
    lines = [note.body, ""] if note.body else []
    lines += [f"pin: {pin.now or pin.ref} ({pin.state})" for pin in note.pins]
    lines += [f"check: {c.type}:{c.text}{'' if c.passes else ' (fails)'}" for c in note.checks]
    lines += [f"{edge.type}: {edge.ref}" for edge in note.edges]
    lines += [f"anchors: {', '.join(note.anchors)}"] if note.anchors else []
    lines += [f"from: {note.commit}"] if note.commit else []
    via = f"supersedes {asked.ref}" if key != first else None
    if via:
        reader.warn(f"{asked.ref} ({asked.title}) is superseded by {note.ref}, which is shown.")
    return note_hit(reader, key, content="\n".join(lines).strip("\n"), via=via)


def notes_on(reader: Reader, path: str, symbol: str | None = None) -> list[int]:
    """The keys of the active notes pinned in a file, the worst state and then the newest first.

    With a symbol, only those pinned on it, inside it or around it, the whole file included.
    """
    want_pins_on(reader, [path])
    rows = reader.db.rows(
        """SELECT key, n.state, symbol, line, end_line FROM pins p JOIN notes n ON key = note_key
           WHERE p.path = ? AND status = 'active' ORDER BY created DESC, id""",
        path,
    )
    if symbol is not None:
        sql = "SELECT line, end_line FROM symbols WHERE path = ? AND name = ?"
        spans = reader.db.rows(sql, path, symbol)
        rows = [
            (key, state)
            for key, state, name, line, end_line in rows
            if (name and f"{name}.".startswith(f"{symbol}."))
            or (line and any(line <= last and first <= end_line for first, last in spans))
        ]
    rows.sort(key=lambda row: worst_first(row[1]))
    return list(dict.fromkeys(row[0] for row in rows))


def superseded(reader: Reader) -> list[tuple[str, str, str]]:
    """The ref, title and successor of each note and decision record that has one."""
    return reader.db.rows(
        """SELECT 'note:' || id, title, 'note:' || successor FROM notes WHERE successor NOT NULL
           UNION ALL SELECT path, title, successor FROM documents JOIN files ON id = file_id
           WHERE successor NOT NULL ORDER BY 1"""
    )


def unsettled(reader: Reader) -> list[int]:
    """The commit notes whose pins are still to be worked out."""
    return reader.db.column("SELECT key FROM notes WHERE NOT settled")


def unsettled_in_list(reader: Reader, kind: str | None, status: str, limit: int) -> list[int]:
    waiting = set(unsettled(reader))
    return (
        [key for key in _listed(reader, kind, status, limit)[0] if key in waiting]
        if waiting
        else []
    )


def want_pins_on(reader: Reader, paths: Collection[str]) -> None:
    """Have the notes settled whose commits touched these files; the read is then made again."""
    if reader.db.value("SELECT 1 FROM notes WHERE NOT settled LIMIT 1"):
        keys = reader.db.column(
            f"""SELECT key FROM paths JOIN changes ON now_id = paths.id
                JOIN commits c ON c.id = commit_id JOIN note_commits w ON w.sha = c.sha
                JOIN notes n ON n.id = w.id WHERE paths.path {IN} AND NOT settled
                ORDER BY depth DESC""",
            list(paths),
        )
        reader.unsettled.update(dict.fromkeys(keys))
        if keys:
            reader.warn("Some notes from older commits are not pinned yet. `whydb drift` pins all.")


def _listed(reader: Reader, kind: str | None, status: str, limit: int) -> tuple[list[int], int]:
    """The keys of the newest notes, and how many there are in all."""
    keys = reader.db.column(
        """SELECT key FROM notes WHERE (?1 IS NULL OR kind = ?1) AND ?2 IN (status, 'all')
           ORDER BY created DESC, id""",
        kind and one_of(kind, NoteKind, "kind"),
        one_of(status, (*NoteStatus, "all"), "status"),
    )
    return keys[: check_limit(limit)], len(keys)


def note_list(reader: Reader, kind: str | None, status: str, limit: int) -> "NoteList":
    from whydb.results.notes import NoteList

    keys, total = _listed(reader, kind, status, limit)
    if unread := reader.db.value("SELECT count(*) FROM note_files WHERE id IS NULL"):
        reader.warn(f"{unread} note file(s) cannot be read. `whydb drift` says why.")
    notes = tuple(load(reader, keys))
    return NoteList(notes=notes, totals={"notes": total}, warnings=tuple(reader.warnings))


def load(reader: Reader, keys: Sequence[int]) -> "list[Note]":
    from whydb.results.notes import Check, Edge, Note

    db, notes = reader.db, []
    for key in keys:
        record, body, private, path, status, state, successor, sha, failed = db.row(
            """SELECT record, body, private, path, status, state, successor, sha, failed
               FROM notes WHERE key = ?""",
            key,
        )
        written, failing = unpack(record), json.loads(failed)
        edges = db.rows("SELECT type, target FROM edges WHERE note_key = ? ORDER BY rowid", key)
        pins = db.rows(f"SELECT {PIN_COLUMNS} FROM pins WHERE note_key = ? ORDER BY rowid", key)
        derived = "SELECT anchor FROM anchors WHERE note_key = ?"
        note = Note(
            id=written.id,
            ref=f"note:{written.id}",
            kind=written.kind,
            title=written.title,
            body=body,
            anchors=written.anchors or tuple(db.column(derived, key)),
            edges=tuple(Edge(*edge) for edge in edges),
            checks=tuple(Check(*check, str(check) not in failing) for check in written.checks),
            tier=written.tier,
            private=bool(private),
            path=path,
            author=written.author or None,
            created=written.created or None,
            status=status,
            state=state,
            pins=pin_states(pins),
            confirmed=written.confirmed or None,
            successor=successor and f"note:{successor}",
            commit=sha and refs.of_commit(sha),
        )
        notes.append(note)
    return notes


def pin_states(rows: Iterable[Sequence[Any]]) -> "tuple[PinState, ...]":
    """From rows of `PIN_COLUMNS`."""
    from whydb.results.notes import PinState

    return tuple(PinState(**dict(zip(PIN_COLUMNS.split(", "), r, strict=True))) for r in rows)
