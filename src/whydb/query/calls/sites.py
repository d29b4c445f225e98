"""The calls to and from a symbol.

Here and in `relatives`, a symbol is given as the ids of all its definitions' spans.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import dispatch, guesses, relatives
from whydb.query.calls.graph import Definitions, graph_of
from whydb.query.calls.hierarchy import Hierarchy, hierarchy_of
from whydb.query.calls.overrides import distinct_symbols
from whydb.query.calls.possible import Reach, called_by, is_hinted
from whydb.query.calls.resolver import CallResolver, CallTargets
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.facts import Call


class Site(NamedTuple):
    """One call."""

    path: str
    line: int
    caller: int | None  # None outside any symbol.
    callee: int
    resolved: bool  # Else only possible.
    through: int | None = None  # The method or the type that a dispatched call is written on.
    is_guess: bool = False  # Only a common name matches, so it is counted and not listed.


class Sites(NamedTuple):
    sites: list[Site]
    unresolved: int  # Calls for which the evidence ran out.


def calls_to(reader: Reader, spans: Collection[int]) -> Sites:
    """The calls of these symbols, by path and line.

    A call is only possible if its receiver is unknown and the name is a method's, or if it is
    written on an interface or a base whose method one of these may stand for.
    """
    graph, spans = graph_of(reader), set(spans)
    found = [
        _calls_in_family(reader, resolver, definitions, spans)
        for resolver, definitions in graph.by_family(spans).items()
    ]
    distinct = dict.fromkeys(site for each in found for site in each.sites)
    sites = sorted(distinct, key=lambda site: (site.path, site.line))
    return Sites(sites, sum(each.unresolved for each in found))


def _calls_in_family(
    reader: Reader, resolver: CallResolver, definitions: Definitions, spans: set[int]
) -> Sites:
    names = {binding.name for _, binding in definitions} - {f.DEFAULT}
    members = {
        binding.name: unit.span(binding.symbol)
        for unit, binding in definitions
        if unit.scopes[binding.scope].kind in f.TYPES and binding.name != f.NEW
    }
    graph, types = graph_of(reader), _constructed(reader, definitions)
    built = graph.by_family(types).get(resolver, [])
    naming = graph.naming(resolver, definitions + built, spans | types)
    reach = Reach(hierarchy_of(reader, resolver), naming, spans)
    for alias, span in reach.aliases_of(set(members.values())).items():
        names.add(alias)
        members.setdefault(alias, span)
    dialects = {type(unit.dialect) for unit, _ in definitions}
    added_to_library = {
        n for unit, _ in definitions for n in names if _extends_library(resolver, unit, n)
    }
    sites, unresolved = [], 0
    by_name: dict[str, list[tuple[Unit, Call]]] = {}
    for unit, known in naming.items():
        for call in unit.facts.calls:
            steps = call.chain.rsplit(" ", 2)
            if (name := steps[-2]) not in known:
                continue
            resolution = resolver.resolve(unit, call)
            if hit := resolution.spans & spans:
                sites.append(_site(unit, call, min(hit), resolved=True))
            elif route := reach.route_of(unit, call, name, is_resolved=bool(resolution.spans)):
                site = _site(unit, call, min(route.targets), resolved=False)
                sites.append(site._replace(through=route.through))
            elif name in names and (resolution.unknown or resolution.absent):
                unresolved += 1
                is_same_language = type(unit.dialect) in dialects
                if resolution.unknown and is_same_language and name in members and len(steps) > 2:
                    by_name.setdefault(name, []).append((unit, call))
            elif not resolution.spans:
                # A mixin's bare call, or an extension's receiver, may be anyone's.
                bare = unit.dialect.implicit_self and len(steps) == 2
                unresolved += name in added_to_library or (bare and name in members)
    for name, calls in by_name.items():
        sites += _matches_of_name(reader, reach, members[name], name, calls)
    return Sites(sites, unresolved)


def _matches_of_name(
    reader: Reader, reach: Reach, member: int, name: str, calls: list[tuple[Unit, Call]]
) -> Iterator[Site]:
    """The calls of a member's name on unknown receivers."""
    first_unit, _ = calls[0]
    is_common = guesses.is_common(reader, name, first_unit.dialect, matches=len(calls))
    for unit, call in calls:
        hinted = reach.hinted(unit, call, name)
        site = _site(unit, call, member if hinted is None else hinted, resolved=False)
        yield site._replace(is_guess=is_common and hinted is None)


def _extends_library(resolver: CallResolver, unit: Unit, name: str) -> bool:
    """Whether a file adds a method of this name to a type that is not the project's."""
    return any(
        unit.bound(scope, name)
        and not any(owner.unit for owner in resolver.values_of(unit, unit.bound(scope, f.OWNER)))
        for scope in unit.extensions.values()
    )


def _constructed(reader: Reader, definitions: Definitions) -> set[int]:
    """The types that may be built by a constructor among the definitions."""
    types: set[int] = set()
    for unit, binding in definitions:
        if binding.name == f.NEW:
            types |= relatives.owners(reader, unit, binding)
    return types.union(relatives.subtypes(reader, types))


def calls_from(reader: Reader, code: Location, *, dispatched: bool = False) -> Sites:
    """The calls in a file or a part of one that reach the project's own code, by line.

    A call on an unknown receiver possibly goes to the methods of its name, if there are few.
    With `dispatched`, a call on an interface or a base possibly goes to each implementation.
    """
    file = reader.index.files.at(code.path)
    opened = graph_of(reader).open(file.id) if file else None
    if opened is None:
        return Sites([], 0)
    resolver, unit = opened
    types = hierarchy_of(reader, resolver)
    sites, unresolved = [], 0
    for call in unit.facts.calls:
        if code.line <= call.line <= code.end_line:
            resolution = resolver.resolve(unit, call)
            sites += [_site(unit, call, span, resolved=True) for span in sorted(resolution.spans)]
            if dispatched and (found := _implementations(reader, types, unit, call, resolution)):
                sites += found
            elif resolution.unknown:
                unresolved += 1
                sites += _methods_of_name(reader, types, unit, call)
    return Sites(sorted(dict.fromkeys(sites), key=lambda site: site.line), unresolved)


def _implementations(
    reader: Reader, types: Hierarchy, unit: Unit, call: Call, resolution: CallTargets
) -> list[Site]:
    through: dict[int, int] = {}
    for request in dispatch.requests_of(types, unit, call, is_resolved=bool(resolution.spans)):
        for route in dispatch.routes(types, request):
            for target in sorted(route.targets - resolution.spans):
                through.setdefault(target, route.through)
    return [
        _site(unit, call, span.id, resolved=False)._replace(through=through[span.id])
        for span in (distinct_symbols(reader, list(through)) if through else ())
    ]


def _methods_of_name(reader: Reader, types: Hierarchy, unit: Unit, call: Call) -> Iterator[Site]:
    namesakes = _namesakes(reader, unit, call)
    for _, home, member in graph_of(reader).definitions(namesakes):
        is_common = guesses.is_common(reader, member.name, unit.dialect)
        owners = types.owners(home, member.scope)
        is_guess = is_common and not is_hinted(types, unit, called_by(call), owners)
        site = _site(unit, call, home.span(member.symbol), resolved=False)
        yield site._replace(is_guess=is_guess)


def _namesakes(reader: Reader, unit: Unit, call: Call) -> list[int]:
    steps = call.chain.split()
    if len(steps) < 3:
        return []
    methods: dict[str, int] = {}
    for span in reader.index.symbols.named(steps[-2]):
        is_same_language = type(dialect_of(span.language or "")) is type(unit.dialect)
        if span.kind is SymbolKind.METHOD and is_same_language:
            methods.setdefault(span.ref, span.id)
    return list(methods.values()) if len(methods) <= guesses.MOST_NAMESAKES else []


def _site(unit: Unit, call: Call, callee: int, resolved: bool) -> Site:
    caller = unit.span(call.symbol) if call.symbol >= 0 else None
    return Site(unit.path, call.line, caller, callee, resolved)
