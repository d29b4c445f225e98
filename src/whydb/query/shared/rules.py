"""The rules that come with every search and brief, whatever was asked."""

from collections.abc import Collection, Sequence

from whydb import refs
from whydb.query.shared.hits import document_hit, note_hit
from whydb.query.shared.instructions import Governing, governing
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import withheld_paths
from whydb.refs import Location
from whydb.resolver import Resolver
from whydb.results.hits import Hit
from whydb.storage.documents import Document
from whydb.storage.notes import StoredPin

_BEST_HITS = 3  # A search brings the instruction files of so many of its hits.


def rules(reader: Reader, code: Collection[Location] = (), *, private: bool = True) -> list[Hit]:
    """`code` is what the answer is about. A rule for only that code comes first."""
    pinned, standing = _notes_and_documents(reader, code)
    instructions = governing(reader, {location.path for location in code}, private=private)
    scoped = [_instruction_hit(reader, each) for each in instructions if each.scope]
    general = [_instruction_hit(reader, each) for each in instructions if not each.scope]
    withheld = withheld_paths(reader, private=private)
    hits = _once_each([*pinned, *scoped, *standing, *general])
    return [hit for hit in hits if (private or not hit.private) and hit.ref not in withheld]


def rules_of_search(reader: Reader, code: Sequence[Location]) -> list[Hit]:
    """`code` is what was found, the best first. Instructions for the whole project stay out."""
    pinned, standing = _notes_and_documents(reader, code)
    best = dict.fromkeys(location.path for rank, location in enumerate(code) if rank < _BEST_HITS)
    instructions = [each for path in best for each in governing(reader, [path])]
    scoped = [_instruction_hit(reader, each) for each in instructions if each.scope]
    return _once_each([*pinned, *standing, *scoped])


def _notes_and_documents(reader: Reader, code: Collection[Location]) -> tuple[list[Hit], list[Hit]]:
    """The notes that are pinned to the code, and the other rules."""
    on_code, unpinned = [], []
    for note in sorted(reader.index.notes.rules(), key=lambda note: note.id):
        pins = reader.index.notes.pins(note.key)
        if not pins:
            unpinned.append(note_hit(reader, note.key))
        elif any(_meets(pin, location) for pin in pins for location in code):
            on_code.append(note_hit(reader, note.key))
    paths = {location.path for location in code}
    documents = [
        document_hit(reader, document)
        for document in reader.index.documents.rules()
        if not (pinned := _pinned_paths(reader, document)) or pinned & paths
    ]
    return on_code, [*documents, *unpinned]


def _instruction_hit(reader: Reader, rule: Governing) -> Hit:
    via = f"for {rule.scope}" if rule.scope else None
    return document_hit(reader, rule.document, snippet=rule.opening, via=via)


def _once_each(hits: list[Hit]) -> list[Hit]:
    by_ref: dict[str, Hit] = {}
    for hit in hits:
        by_ref.setdefault(hit.ref, hit)
    return list(by_ref.values())


def _meets(pin: StoredPin, location: Location) -> bool:
    """A pin whose code is gone meets all of the file that held it."""
    if pin.path != location.path:
        return False
    return pin.line is None or location.overlaps(pin.line, pin.end_line or pin.line)


def _pinned_paths(reader: Reader, document: Document) -> set[str]:
    """A name that several symbols have counts for each of them."""
    resolver, paths = Resolver(reader.index), set()
    for ref, explicit in reader.index.documents.refs(document.file_id):
        if explicit:
            resolution = resolver.resolve(ref)
            paths.add(resolution.location.path)
            paths.update(refs.likeliest(candidate).path for candidate in resolution.candidates)
    return paths
