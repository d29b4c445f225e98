"""Which types are subtypes of which, by what they declare or by the members that they have."""

from collections.abc import Collection, Iterator

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.conformance import Conformance
from whydb.query.calls.declared_types import DeclaredTypes
from whydb.query.calls.graph import graph_of
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.values import Value, Values
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding


class Hierarchy(DeclaredTypes):
    def __init__(self, reader: Reader, resolver: CallResolver) -> None:
        super().__init__(reader, resolver)
        self._graph = graph_of(reader)
        self._conformance = Conformance(reader, self)
        self._derived: dict[Value, Values] = {}
        self._bases: dict[Unit, list[Binding]] = {}
        self._having: dict[str, Values] = {}
        self._subtypes: dict[tuple[Value, Value], bool] = {}

    def owners(self, unit: Unit, scope: int) -> Values:
        """The type whose members a scope holds; none for any other scope."""
        if unit.scopes[scope].kind not in f.TYPES:
            return []
        return [as_type(each) for each in self.resolver.type_at(unit, scope)]

    def is_subtype(self, type_: Value, base: Value) -> bool:
        if (type_, base) not in self._subtypes:
            self._subtypes[type_, base] = self._is_subtype(type_, base)
        return self._subtypes[type_, base]

    def _is_subtype(self, type_: Value, base: Value) -> bool:
        if base.span() is None:
            return False  # An object that is spread into another is no type of that one.
        if base in self.resolver.lineage(type_):
            return self.is_interface(base) or not self.rules.embeds
        if not self.is_structural(base) or self.is_structural(type_):
            return False
        return self._conformance.has_members_of(type_, base)

    def derived(self, bases: Collection[Value]) -> Values:
        """The types that name these as their bases, at any remove, the direct ones first."""
        found = dict.fromkeys(bases)
        waiting = list(found)
        for base in waiting:
            if base not in self._derived:
                self._derived[base] = list(self._directly_derived(base))
            new = [each for each in dict.fromkeys(self._derived[base]) if each not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return [each for each in found if each not in bases]

    def _directly_derived(self, base: Value) -> Iterator[Value]:
        resolver, spans = self.resolver, v.spans([base])
        definitions = self._graph.by_family(spans).get(resolver, [])
        for unit, names in self._graph.naming(resolver, definitions, spans).items():
            if unit not in self._bases:
                self._bases[unit] = [each for each in unit.facts.bindings if each.name == f.BASE]
            for binding in self._bases[unit]:
                is_likely = f.last_name(binding.value) in names
                if is_likely and base in map(as_type, resolver.values_of(unit, [binding])):
                    yield from self.owners(unit, binding.scope)

    def having(self, name: str) -> Values:
        """The types that define a member of this name."""
        if name not in self._having:
            named = self._reader.index.symbols.named(name)
            spans = {span.id for span in named if self.resolver.handles(span.language or "")}
            owners = (
                owner
                for _, unit, member in self._graph.definitions(spans)
                for owner in self.owners(unit, member.scope)
            )
            self._having[name] = list(dict.fromkeys(owners))
        return self._having[name]


def hierarchy_of(reader: Reader, resolver: CallResolver) -> Hierarchy:
    known = reader.once(_hierarchies)
    if resolver not in known:
        known[resolver] = Hierarchy(reader, resolver)
    return known[resolver]


def _hierarchies(_: Reader) -> dict[CallResolver, Hierarchy]:
    return {}


def as_type(value: Value) -> Value:
    """The type of an object, in the form in which types are compared."""
    kind = v.SCOPE if value.kind == v.OBJECT else value.kind
    return Value(kind, value.unit, value.scope, wraps=value.wraps)
