"""Report the state of every note, and decide `drift --check`."""

from dataclasses import replace

from whydb.kinds import STALE, worst_first
from whydb.query.notes import PIN_COLUMNS, load, pin_states
from whydb.query.reader import Reader
from whydb.results.notes import Drift, Note, PinnedDocument
from whydb.results.problem import Problem

_ACTIVE = "SELECT key FROM notes WHERE status = 'active' ORDER BY created, id"
# What a private note supersedes is still in force for everyone else.
_CHECKED = """
    SELECT n.key FROM notes n LEFT JOIN notes heir ON heir.id = n.successor
    WHERE NOT n.private AND n.path IS NOT NULL AND n.kind != 'task'
      AND (n.status = 'active' OR (heir.private AND n.written_status = 'active'))
    ORDER BY n.created, n.id"""


def drift(reader: Reader, check: bool, since: str | None, diff: bool, private: bool) -> Drift:
    """A check looks only at what the whole team has, and can mend by changing a note file."""
    keys = reader.db.column(_CHECKED if check else _ACTIVE)
    shared = check or not private
    notes = [note for note in load(reader, keys) if not (shared and note.private)]
    if shared:
        notes = [replace(note, status="active", successor=None) for note in notes]
    documents = [] if check else _documents(reader)
    problems = _problems(reader, shared)
    if since is not None:
        from whydb.query.drift_since import Since

        change = Since(reader, since)
        notes = [note for note in notes if change.made_stale(note)]
        documents = [document for document in documents if change.made_stale(document)]
        problems = [problem for problem in problems if problem.path in change.files]
    if diff:
        from whydb.query.drift_diff import Differ

        differ = Differ(reader)
        notes = [replace(note, pins=differ.explained(note)) for note in notes]
        documents = [replace(each, pins=differ.explained(each)) for each in documents]
    if unknown := sum(note.state == "unknown" for note in notes):
        reader.warn(f"{unknown} note(s) could not be judged, and may be stale.")
    return Drift(
        notes=tuple(sorted(notes, key=_severity)),
        documents=tuple(sorted(documents, key=_severity)),
        problems=tuple(problems),
        passed=not (problems or any(note.state in STALE for note in notes)) if check else None,
        totals={"notes": len(notes), "documents": len(documents)},
        warnings=tuple(reader.warnings),
    )


def _severity(item: Note | PinnedDocument) -> int:
    return worst_first(item.state)


def _documents(reader: Reader) -> list[PinnedDocument]:
    rows = reader.db.rows(
        """SELECT file_id, path, title, state FROM documents JOIN files ON id = file_id
           WHERE state IS NOT NULL AND successor IS NULL AND tier != 'deprecated'
             AND coalesce(status, '') NOT IN ('superseded', 'deprecated', 'rejected')
           ORDER BY path"""
    )
    sql = f"SELECT {PIN_COLUMNS} FROM document_pins WHERE file_id = ? ORDER BY rowid"
    return [
        PinnedDocument(
            ref=path, title=title, state=state, pins=pin_states(reader.db.rows(sql, id_))
        )
        for id_, path, title, state in rows
    ]


def _problems(reader: Reader, shared: bool) -> list[Problem]:
    rows = reader.db.rows(
        """SELECT path, line, message FROM problems WHERE origin IN ('note', 'note id')
           ORDER BY path, line"""
    )
    return [Problem(*row) for row in rows if not shared or row[0].startswith(".whydb/notes/")]
