"""What supersedes what."""

from dataclasses import dataclass

from whydb import refs
from whydb.kinds import EdgeType
from whydb.query.page.titles import title_of
from whydb.query.shared.reader import Reader
from whydb.results.base import Record, Result


@dataclass(frozen=True, kw_only=True)
class Supersession(Record):
    ref: str
    title: str
    successor: str
    successor_title: str


@dataclass(frozen=True, kw_only=True)
class Superseded(Result):
    older: tuple[Supersession, ...]


def superseded(reader: Reader) -> Superseded:
    """Each note and document that has a successor."""
    notes, documents = reader.index.notes, reader.index.documents
    successors = {note.ref: refs.of_note(note.successor or "") for note in notes.superseded()}
    successors |= {record.path: record.successor or "" for record in documents.superseded()}
    for note in (*notes.active(), *notes.superseded()):
        for edge in notes.edges(note.key):
            if edge.type is EdgeType.SUPERSEDES and documents.at(edge.target):
                successors.setdefault(edge.target, note.ref)
    found = (
        Supersession(
            ref=ref,
            title=title_of(reader, ref),
            successor=successor,
            successor_title=title_of(reader, successor),
        )
        for ref, successor in sorted(successors.items())
    )
    return Superseded(older=tuple(found))
