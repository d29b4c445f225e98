"""The pins behind the verdicts that the index holds."""

import json

from whydb.query.reader import Reader
from whydb.results.notes import Note, PinnedDocument
from whydb.sources.notes.records import Pin, unpack, unpack_pin


def pins_behind(reader: Reader, owner: Note | PinnedDocument) -> list[Pin | None]:
    """One for each of `owner.pins`, with its fingerprint; None where nothing gives one."""
    db = reader.db
    if isinstance(owner, PinnedDocument):
        sql = """SELECT basis FROM document_pins p JOIN files ON id = file_id
                 WHERE files.path = ? ORDER BY p.rowid"""
        return [basis and unpack_pin(json.loads(basis)) for basis in db.column(sql, owner.ref)]
    key, record = db.row("SELECT key, record FROM notes WHERE id = ?", owner.id)
    bases = db.column("SELECT basis FROM pins WHERE note_key = ? ORDER BY rowid", key)
    return [
        unpack_pin(json.loads(basis)) if basis else pin if pin.fingerprint else None
        for basis, pin in zip(bases, unpack(record).pins, strict=False)
    ]
