"""Find the notes on a piece of code, and follow the typed edges of notes one hop, both ways."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from whydb import refs
from whydb.kinds import EdgeType, State, worst_first
from whydb.query.shared.hits import commit_hit, document_hit, make_hit, note_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.refs import Location, RefKind
from whydb.resolver import Resolver
from whydb.results.hits import Hit, HitKind, amended
from whydb.storage.notes import StoredEdge, StoredPin


class Link(NamedTuple):
    """What lies at the other end of an edge, seen from the subject of a question."""

    type: EdgeType
    outward: bool  # The edge starts at the subject. Else it ends there, and this is its start.
    note: str  # The ref of the note that has the edge.
    ref: str
    location: Location | None  # None if it has vanished, or is absent.
    is_absent: bool = False  # It lies in a repository that is not on this machine.

    @property
    def state(self) -> str | None:
        """None if it is there."""
        if self.location:
            return None
        return (State.UNKNOWN if self.is_absent else State.GONE).value

    @property
    def reason(self) -> Reason:
        if self.outward:
            why = Why.EDGE_FROM_IT
        else:
            why = Why.EDGE_TO_IT if self.ref == self.note else Why.EDGE_TO_IT_FROM_PINNED
        edge = Reason(why, type=self.type, note=self.note)
        if self.location:
            return edge
        return Reason(Why.EDGE_TO_ABSENT if self.is_absent else Why.EDGE_TO_NOTHING, edge=edge)

    @property
    def path(self) -> str:
        return (self.location or refs.likeliest(self.ref)).path

    @property
    def is_to_note_or_commit(self) -> bool:
        return refs.within_collection(self.ref).startswith((refs.NOTE_PREFIX, refs.COMMIT_PREFIX))


def notes_on(reader: Reader, code: Location) -> list[int]:
    """The keys of the active notes pinned in a file, the worst state and then the newest first.

    For a symbol, only those pinned on it, inside it or around it, the whole file included.
    """
    notes = reader.index.notes.pinned_in(code.path)
    if notes and code.kind is RefKind.SYMBOL:
        definitions = reader.index.symbols.definitions(code._replace(line=0))

        def is_on_symbol(pin: StoredPin) -> bool:
            if pin.path != code.path:
                return False
            if pin.symbol and f"{pin.symbol}.".startswith(f"{code.name}."):
                return True
            line, end_line = pin.line or 0, pin.end_line or 0
            return any(span.location.overlaps(line, end_line) for span in definitions)

        notes = [
            note for note in notes if any(map(is_on_symbol, reader.index.notes.pins(note.key)))
        ]
    return [note.key for note in sorted(notes, key=lambda note: worst_first(note.state))]


def of_code(reader: Reader, subjects: Sequence[Location], private: bool = True) -> list[Link]:
    """The edges of the notes on this code, and those of any note that point at it."""
    if not reader.index.notes.has_edges():
        return []
    links = of_notes(reader, {key for code in subjects for key in notes_on(reader, code)}, private)
    for subject in subjects:
        for edge in _visible(reader.index.notes.edges_into(subject.path), private):
            end = _find(reader, edge.target)
            if subject.kind is RefKind.FILE or (end and subject.overlaps(end.line, end.end_line)):
                links += _starts_of(reader, edge)
    return list(dict.fromkeys(links))


def of_notes(reader: Reader, keys: Collection[int], private: bool = True) -> list[Link]:
    notes = reader.index.notes
    outward = _visible(notes.edges_from(keys), private)
    inward = _visible(notes.edges_to([note.ref for note in notes.with_keys(keys)]), private)
    return [
        *(_link(reader, edge, edge.target, outward=True) for edge in outward),
        *(_link(reader, edge, refs.of_note(edge.note_id), outward=False) for edge in inward),
    ]


def knowledge_hit(reader: Reader, link: Link) -> Hit | None:
    """The note, document or commit at the other end; None for code."""
    index, end, via = reader.index, link.location, str(link.reason)
    if end is None:
        if link.is_to_note_or_commit or link.type in (EdgeType.DECIDED_BY, EdgeType.IMPLEMENTS):
            return make_hit(
                reader,
                ref=link.ref,
                kind=HitKind.EDGE.value,
                path=None,
                title="",
                state=link.state,
                via=via,
            )
        return None
    if elsewhere := reader.clone_at(link.ref):
        clone, ref = elsewhere
        own = link._replace(ref=ref, location=_find(clone, ref))
        hit = knowledge_hit(clone, own)
        return hit and amended(hit, ref=link.ref.removesuffix(ref) + hit.ref, via=via)
    if end.kind is RefKind.NOTE and (note := index.notes.with_id(end.name)):
        return note_hit(reader, note.key, via=via)
    if end.kind is RefKind.COMMIT and (commit := index.history.with_sha(end.name)):
        return commit_hit(reader, commit, via=via)
    if document := index.documents.at(end.path):
        return document_hit(
            reader, document, via=via, ref=end.ref, line=end.line, end_line=end.end_line
        )
    return None


def _visible(edges: Iterable[StoredEdge], private: bool) -> list[StoredEdge]:
    return [edge for edge in edges if private or not edge.private]


def _starts_of(reader: Reader, edge: StoredEdge) -> Iterator[Link]:
    """The note that has an edge, and the code that it is pinned to."""
    yield _link(reader, edge, refs.of_note(edge.note_id), outward=False)
    for pin in reader.index.notes.pins(edge.note_key):
        if pin.now:
            yield _link(reader, edge, pin.now, outward=False)


def _link(reader: Reader, edge: StoredEdge, ref: str, *, outward: bool) -> Link:
    note = refs.of_note(edge.note_id)
    location = _find(reader, ref)
    is_absent = location is None and reader.is_elsewhere(ref) and not reader.clone_at(ref)
    return Link(
        type=edge.type, outward=outward, note=note, ref=ref, location=location, is_absent=is_absent
    )


def _find(reader: Reader, stored_ref: str) -> Location | None:
    if elsewhere := reader.clone_at(stored_ref):
        clone, ref = elsewhere
        found = Resolver(clone.index).resolve(ref).found
        return found and refs.addressed(found, stored_ref.removesuffix(ref))
    return Resolver(reader.index).resolve(stored_ref).found
