"""Notes and documents alike own pins. This finds the pins behind their verdicts."""

import json

from whydb.query.drift.result import PinnedDocument
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note
from whydb.sources.notes.records import Pin, unpack, unpack_pin
from whydb.storage.notes import StoredPin

Owner = Note | PinnedDocument


def path_of(owner: Owner) -> str | None:
    return owner.path if isinstance(owner, Note) else owner.ref


def pins_behind(reader: Reader, owner: Owner) -> list[Pin | None]:
    """One for each of `owner.pins`, with its fingerprint; None where nothing gives one."""
    index = reader.index
    if isinstance(owner, Note) and (note := index.notes.with_id(owner.id)):
        pairs = zip(index.notes.pins(note.key), unpack(note.record).pins, strict=False)
        return [written if written.fingerprint else _baseline(stored) for stored, written in pairs]
    document = index.documents.at(owner.ref)
    return (
        [_baseline(stored) for stored in index.documents.pins(document.file_id)] if document else []
    )


def _baseline(stored: StoredPin) -> Pin | None:
    return unpack_pin(json.loads(stored.basis)) if stored.basis else None
