"""A symbol's relations other than calls: its subtypes and its owners."""

from collections.abc import Collection

from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.hierarchy import hierarchy_of
from whydb.query.calls.values import Value
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding


def subtypes(reader: Reader, spans: Collection[int]) -> list[int]:
    """The types that extend or implement these, the direct ones first. An alias is none."""
    found: dict[int, None] = {}
    for resolver, definitions in graph_of(reader).by_family(set(spans)).items():
        types = hierarchy_of(reader, resolver)
        bases = [
            Value(v.SCOPE, unit, binding.link)
            for unit, binding in definitions
            if binding.kind == f.DEFINED
        ]
        for symbol in map(types.symbol_of, types.derived(bases)):
            if symbol and symbol.kind is not SymbolKind.TYPE and symbol.id not in spans:
                found[symbol.id] = None
    return list(found)


def owners(reader: Reader, unit: Unit, member: Binding) -> set[int]:
    """The type that a member belongs to."""
    opened = graph_of(reader).open(unit.id)
    if opened is None or unit.scopes[member.scope].kind not in f.TYPES:
        return set()
    resolver, _ = opened
    return _types(resolver.type_at(unit, member.scope))


def _types(values: list[Value]) -> set[int]:
    return v.spans([each._replace(kind=v.SCOPE) for each in values if each.kind == v.OBJECT])
