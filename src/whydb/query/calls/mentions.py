"""Tell from a file's stored facts whether it names a symbol, or only something spelt like it.

Ranking asks this of many files, so nothing is parsed. `tracing` parses, to judge each place.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from whydb import terms
from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.resolver import CallResolver
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.sources.code import facts as f
from whydb.storage.symbols import Span

_FOREIGN = {v.LIBRARY, v.ABSENT}


class _Mention(NamedTuple):
    steps: list[str]  # A chain in which the name stands.
    position: int
    scope: int
    at: int


def names(reader: Reader, file_id: int, symbol: Span) -> bool:
    """Whether a file's code has the symbol's name, and not as that of something else.

    A member's name also counts after a receiver of unknown type.
    """
    if not (opened := _open(reader, file_id, symbol.path)):
        return False
    resolver, unit = opened
    spans = {span.id for span in reader.index.symbols.named(symbol.short) if _is_same(span, symbol)}
    return _means(resolver, unit, {symbol.short}, spans, or_unknown=bool(symbol.parent))


def users(reader: Reader, spans: Collection[int]) -> list[str]:
    """The paths of the files that on evidence import, call, extend or declare one of these."""
    graph, wanted = graph_of(reader), set(spans)
    return [
        unit.path
        for resolver, definitions in graph.by_family(wanted).items()
        for unit, known in graph.naming(resolver, definitions, wanted).items()
        if _means(resolver, unit, known, wanted, or_unknown=False)
    ]


def _means(
    resolver: CallResolver, unit: Unit, known: set[str], spans: set[int], *, or_unknown: bool
) -> bool:
    """`or_unknown` also counts a name after a receiver of unknown type."""
    if not spans.isdisjoint(v.spans(resolver.values_of(unit, _imports(unit, known)))):
        return True
    for steps, position, scope, at in _mentions(unit, known):
        values = resolver.prefix(unit, steps, position + 1, scope, at)
        meant = v.spans([each for value in values for each in resolver.unwrap_module(value)])
        if meant & spans or (or_unknown and position and not meant and v.UNKNOWN in values):
            return True
    return False


def names_removed(reader: Reader, file_id: int, symbol: Location) -> bool:
    """Whether a file has a removed symbol's name, other than as its own or a library's.

    A module that was removed whole looks like a library, so it is known by its name.
    """
    if not (opened := _open(reader, file_id, symbol.path)):
        return False
    resolver, unit = opened
    homes = set(terms.words(f"{symbol.path.rpartition('.')[0]} {symbol.name.rpartition('.')[0]}"))
    for binding in _imports(unit, {symbol.short}):
        imported = unit.facts.imports[binding.link]
        if f.imported_name(imported) != symbol.short:
            continue
        module = terms.words(imported.module)
        if homes.intersection(module) or v.ABSENT not in resolver.values_of(unit, [binding]):
            return True
    for steps, position, scope, at in _mentions(unit, {symbol.short}):
        if position == 0:
            if not any(unit.bound(each, symbol.short) for each in unit.outward(scope)):
                return True
        elif steps[position - 1] in homes or not _FOREIGN.issuperset(
            resolver.prefix(unit, steps, position, scope, at)
        ):
            return True
    return False


def is_in_facts(reader: Reader, file_id: int, symbol: Location) -> bool:
    """They lack some kinds of use, such as the type in an `except`."""
    opened, known = _open(reader, file_id, symbol.path), {symbol.short}
    return bool(opened and (_imports(opened[1], known) or any(_mentions(opened[1], known))))


def _open(reader: Reader, file_id: int, defining_path: str) -> tuple[CallResolver, Unit] | None:
    """None for a file whose language cannot use the names of the other."""
    opened, language = graph_of(reader).open(file_id), reader.index.files.language_of(defining_path)
    return opened if opened and language and opened[0].handles(language.name) else None


def _is_same(span: Span, symbol: Span) -> bool:
    is_prototype = SymbolKind.PROTOTYPE in (span.kind, symbol.kind)
    return span.name == symbol.name and (span.path == symbol.path or is_prototype)


def _imports(unit: Unit, known: set[str]) -> list[f.Binding]:
    """Those that take one of these names, or give one."""
    return [
        binding
        for binding in unit.facts.bindings
        if binding.kind == f.IMPORTED
        and (binding.name in known or f.imported_name(unit.facts.imports[binding.link]) in known)
    ]


def _mentions(unit: Unit, known: set[str]) -> Iterator[_Mention]:
    for chain, scope, at in unit.chains_with(known):
        steps = chain.split()
        yield from (_Mention(steps, i, scope, at) for i, s in enumerate(steps) if s in known)
