"""What a member overrides or implements, and what overrides it."""

from collections.abc import Collection, Iterator

from whydb.kinds import Role, SymbolKind
from whydb.query.calls import dispatch
from whydb.query.calls.dispatch import Request
from whydb.query.calls.graph import graph_of
from whydb.query.calls.hierarchy import Hierarchy, hierarchy_of
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f
from whydb.storage.symbols import Span


def overriding(reader: Reader, spans: Collection[int]) -> list[Span]:
    """The members that take the place of these, the product's before its tests'."""
    found = [
        target
        for types, request, _ in _members(reader, spans)
        if types.is_interface(request.receiver) or not types.rules.embeds
        for route in dispatch.routes(types, request)
        for target in sorted(route.targets)
    ]
    return distinct_symbols(reader, [span for span in found if span not in spans])


def overridden(reader: Reader, spans: Collection[int]) -> list[Span]:
    """The members whose place these take, in their own type or in one that inherits them."""
    found = []
    for types, (owner, name, _), span in _members(reader, spans):
        structural = list(filter(types.is_structural, types.having(name)))
        for actual in [owner, *types.derived([owner])]:
            for base in [*types.lineage(actual), *structural]:
                if types.members(base, name):
                    route = dispatch.route_to(types, Request(base, name), actual)
                    found += [route.through] if route and span in route.targets else []
    return distinct_symbols(reader, [span for span in found if span not in spans])


def distinct_symbols(reader: Reader, span_ids: list[int]) -> list[Span]:
    """One span for each symbol, the product's first. A prototype gives way to its definition."""
    by_id = {span.id: span for span in reader.index.symbols.with_ids(span_ids)}
    defined = {span.name for span in by_id.values() if span.kind is not SymbolKind.PROTOTYPE}
    found: dict[str, Span] = {}
    for span in map(by_id.__getitem__, span_ids):
        if span.kind is not SymbolKind.PROTOTYPE or span.name not in defined:
            found.setdefault(span.ref, span)
    return sorted(found.values(), key=lambda span: span.role is not Role.SOURCE)


def _members(reader: Reader, spans: Collection[int]) -> Iterator[tuple[Hierarchy, Request, int]]:
    """Each of these that is a member, as a request to its own type."""
    for resolver, unit, member in graph_of(reader).definitions(set(spans)):
        is_type = member.kind == f.DEFINED and unit.scopes[member.link].kind in f.TYPES
        if member.name != f.NEW and not is_type:
            types = hierarchy_of(reader, resolver)
            for owner in types.owners(unit, member.scope):
                yield types, Request(owner, member.name), unit.span(member.symbol)
