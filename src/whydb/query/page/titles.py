"""The title by which the page names a ref."""

from whydb import refs
from whydb.query.shared.reader import Reader


def title_of(reader: Reader, ref: str) -> str:
    """That of a note or a document; of anything else, its ref."""
    if ref.startswith(refs.NOTE_PREFIX):
        note = reader.index.notes.with_id(ref.removeprefix(refs.NOTE_PREFIX))
        return note.title if note else ref
    document = reader.index.documents.at(ref)
    return document.title if document else ref
