"""A symbol's relations other than calls: subtypes, and any use at all."""

from collections.abc import Collection, Iterator

from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.values import Value
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding


def subtypes(reader: Reader, spans: Collection[int]) -> list[int]:
    """The types that extend or implement these, the direct ones first."""
    found = dict.fromkeys(spans)
    level = set(spans)
    while level:
        derived = [span for span in _direct_subtypes(reader, level) if span not in found]
        found.update(dict.fromkeys(derived))
        level = set(derived)
    aliases = (s.id for s in reader.index.symbols.with_ids(found) if s.kind is SymbolKind.TYPE)
    left_out = {*spans, *aliases}
    return [span for span in found if span not in left_out]


def _direct_subtypes(reader: Reader, spans: set[int]) -> Iterator[int]:
    for resolver, unit, names in _naming(reader, spans):
        for binding in unit.facts.bindings:
            if binding.name == f.BASE and f.last_name(binding.value) in names:
                bases = resolver.values_of(unit, [binding])
                if not spans.isdisjoint(_types(bases)):
                    yield from sorted(_types(resolver.type_at(unit, binding.scope)))


def owners(reader: Reader, unit: Unit, member: Binding) -> set[int]:
    """The type that a member belongs to."""
    opened = graph_of(reader).open(unit.id)
    if opened is None or unit.scopes[member.scope].kind not in f.TYPES:
        return set()
    resolver, _ = opened
    return _types(resolver.type_at(unit, member.scope))


def may_be_called_from_outside(reader: Reader, span: int) -> bool:
    """Whether a symbol is a method of a type with a library's base, which may well call it."""
    return any(
        base.unit is None
        for resolver, unit, member in graph_of(reader).definitions({span})
        if unit.scopes[member.scope].kind in f.TYPES
        for owner in resolver.type_at(unit, member.scope)
        for base in resolver.lineage(owner)
    )


def users(reader: Reader, spans: Collection[int]) -> list[str]:
    """The paths of the files that on evidence import, call, extend or declare one of these."""
    wanted = set(spans)
    return [
        unit.path for r, unit, names in _naming(reader, wanted) if _uses(r, unit, names, wanted)
    ]


def _uses(resolver: CallResolver, unit: Unit, names: set[str], spans: set[int]) -> bool:
    imported = [b for b in unit.facts.bindings if b.kind == f.IMPORTED and b.name in names]
    if not spans.isdisjoint(v.spans(resolver.values_of(unit, imported))):
        return True
    for chain, scope, at in unit.chains():
        steps = chain.split()
        if names.isdisjoint(steps):
            continue
        for length, step in enumerate(steps, 1):
            if step in names:
                values = resolver.prefix(unit, steps, length, scope, at)
                if not spans.isdisjoint(
                    v.spans([x for y in values for x in resolver.unwrap_module(y)])
                ):
                    return True
    return False


def _naming(reader: Reader, spans: set[int]) -> Iterator[tuple[CallResolver, Unit, set[str]]]:
    graph = graph_of(reader)
    for resolver, definitions in graph.by_family(spans).items():
        for unit, names in graph.naming(resolver, definitions, spans).items():
            yield resolver, unit, names


def _types(values: list[Value]) -> set[int]:
    return v.spans([each._replace(kind=v.SCOPE) for each in values if each.kind == v.OBJECT])
