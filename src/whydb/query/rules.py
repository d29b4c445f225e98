"""The rules that come with every search and brief, whatever was asked."""

from collections.abc import Collection

from whydb.query.documents import document_hit
from whydb.query.notes import note_hit
from whydb.query.reader import Reader
from whydb.refs import interpretations
from whydb.results.hits import Hit

Places = Collection[tuple[str, int, int]]
"""The code in an answer: paths, with their first and last lines."""


def rules(reader: Reader, places: Places) -> list[Hit]:
    """A pinned rule comes only with its code, and then first."""
    db = reader.db
    pins: dict[int, list[tuple[str, int | None, int | None]]] = {}
    for key, pinned, *place in db.rows(
        """SELECT key, p.ref IS NOT NULL, p.path, line, end_line
           FROM notes n LEFT JOIN pins p ON note_key = key
           WHERE status = 'active' AND (kind = 'rule' OR tier = 'constitutional') ORDER BY n.id"""
    ):
        pins.setdefault(key, []).extend([tuple(place)] if pinned else [])
    paths = {path for path, _, _ in places}
    documents = [
        file_id
        for (file_id,) in db.rows(
            """SELECT id FROM documents JOIN files ON id = file_id
               WHERE tier = 'constitutional' ORDER BY path"""
        )
        if not (pinned := _pinned_paths(reader, file_id)) or pinned & paths
    ]
    return [
        *(note_hit(reader, key) for key, at in pins.items() if any(_meets(p, places) for p in at)),
        *(document_hit(reader, file_id) for file_id in documents),
        *(note_hit(reader, key) for key, at in pins.items() if not at),
    ]


def _meets(pin: tuple[str, int | None, int | None], places: Places) -> bool:
    path, line, end_line = pin
    return any(
        path == other and (line or 0) <= last and first <= (end_line or first)
        for other, first, last in places
    )


def _pinned_paths(reader: Reader, file_id: int) -> set[str]:
    written = reader.db.column(
        "SELECT ref FROM document_refs WHERE file_id = ? AND explicit", file_id
    )
    named = reader.db.column(
        "SELECT path FROM symbols WHERE short IN (SELECT value FROM json_each(?))",
        [ref.rpartition(".")[2] for ref in written],
    )
    return {reading.path for ref in written for reading in interpretations(ref)} | set(named)
