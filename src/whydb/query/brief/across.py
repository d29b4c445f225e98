"""What other repositories have written down about some code here, or about what it calls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from whydb import refs
from whydb.kinds import NoteKind
from whydb.query.across import dependencies, labels
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.shared import edges
from whydb.query.shared.attached import Attached, attached
from whydb.query.shared.hits import note_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit
from whydb.results.related import Related
from whydb.sources.code import facts as f
from whydb.storage.symbols import Span


class Elsewhere(NamedTuple):
    tied: Attached  # This repository's own, and then those of the others.
    needs: list[Related]  # The libraries' symbols that the code uses.


def about(
    reader: Reader, subjects: Sequence[Location], own: Attached, *, private: bool
) -> Elsewhere:
    used = _used_in_libraries(reader, subjects)
    hits = [
        *_pinned_here(reader, subjects),
        *(hit for name, spans in used.items() for hit in _of_library(reader, name, spans, private)),
    ]
    seen = {hit.ref for hits_of_a_kind in own for hit in hits_of_a_kind}
    tied = Attached(*map(list, own))
    by_kind: dict[str, list[Hit]] = {NoteKind.RULE: tied.rules, NoteKind.TASK: tied.tasks}
    for hit in hits:
        if hit.ref not in seen and (private or not hit.private):
            seen.add(hit.ref)
            by_kind.get(hit.kind, tied.notes).append(hit)
    spans = (span for of_a_library in used.values() for span in of_a_library)
    return Elsewhere(tied, [related(x.path, ref=x.ref, score=x.importance) for x in spans])


def _used_in_libraries(reader: Reader, subjects: Sequence[Location]) -> dict[str, list[Span]]:
    """By the library's name. Each is read with this repository alone, so that no two mix."""
    used: dict[str, list[Span]] = defaultdict(list)
    with_code = [x for x in subjects if reader.index.files.language_of(x.path)]
    for library in dependencies.libraries_of(reader) if with_code else ():
        view = dependencies.joined(reader, [library])
        named = {span for subject in with_code for span in _named_in(view, subject)}
        spans = {span.ref: span for span in view.index.symbols.with_ids(named)}
        if own := [span for span in spans.values() if refs.is_outside(span.path)]:
            used[library.name] = own
    return used


def _named_in(view: Reader, code: Location) -> Iterator[int]:
    """The symbols that it calls, reads or extends; for a whole file, also those that it imports."""
    file = view.index.files.at(code.path)
    opened = graph_of(view).open(file.id) if file else None
    if opened is None:
        return
    resolver, unit = opened
    for call in unit.facts.calls:
        if code.overlaps(call.line, call.line):
            yield from resolver.resolve(unit, call).spans
    for use in unit.facts.uses:
        if code.overlaps(use.line, use.line):
            yield from v.spans(resolver.evaluate(unit, use.chain, use.scope, use.at))
    inside = {span.id for span in view.index.symbols.inside(code)}
    for binding in unit.facts.bindings:
        owner = unit.scopes[binding.scope].symbol
        is_base = binding.name == f.BASE and owner >= 0 and unit.span(owner) in inside
        if is_base or (binding.kind == f.IMPORTED and code.kind is RefKind.FILE):
            values = resolver.values_of(unit, [binding])
            yield from v.spans(
                [x._replace(kind=v.SCOPE) if x.kind == v.OBJECT else x for x in values]
            )


def _of_library(reader: Reader, name: str, spans: list[Span], private: bool) -> Iterator[Hit]:
    """Its notes on those symbols, and the rules that it has written as notes."""
    library = reader.others.reader(name) if reader.others else None
    if library is None:
        return
    for span in spans:
        symbol = span.location._replace(path=refs.within_collection(span.path))
        tied = attached(library, [symbol], edges.of_code(library, [symbol], private), private)
        via = str(Reason(Why.ON_WHAT_IT_USES, symbol=span.name))
        for hit in (*tied.rules, *tied.notes, *tied.tasks):
            is_general = hit in tied.rules and not (hit.id and _has_pins(library, hit.id))
            if hit.id or hit in tied.notes:
                yield labels.from_outside(hit if is_general else replace(hit, via=via), name)


def _has_pins(library: Reader, note_id: str) -> bool:
    note = library.index.notes.with_id(note_id)
    return bool(note and library.index.notes.pins(note.key))


def _pinned_here(reader: Reader, subjects: Sequence[Location]) -> Iterator[Hit]:
    """The notes of the other clones that are pinned to this code, or have an edge to it."""
    others = reader.others
    for name in others.local_names() if others else ():
        if others and (other := others.clone(name)):
            addresses = map(refs.address_of, sorted(others.names_of_home(other)))
            theirs = [x._replace(path=address + x.path) for address in addresses for x in subjects]
            for key in dict.fromkeys(key for code in theirs for key in _keys_on(other, code)):
                yield labels.from_outside(note_hit(other, key), name)


def _keys_on(other: Reader, code: Location) -> Iterator[int]:
    notes = other.index.notes
    for note in notes.pinned_in(code.path):
        pins = (pin for pin in notes.pins(note.key) if pin.path == code.path)
        if any(not code.symbol or code.overlaps(x.line or 0, x.end_line or 0) for x in pins):
            yield note.key
    for edge in notes.edges_into(code.path):
        target = refs.likeliest(edge.target)
        if not (code.symbol and target.symbol) or f"{target.name}.".startswith(f"{code.name}."):
            yield edge.note_key
