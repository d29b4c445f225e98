"""The calls to and from a symbol.

Here and in `relatives`, a symbol is given as the ids of all its definitions' spans.
"""

from collections.abc import Collection
from typing import NamedTuple

from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import relatives
from whydb.query.calls.graph import Definitions, graph_of
from whydb.query.calls.resolver import CallResolver
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.facts import Call

_MOST_NAMESAKES = 3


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

    A call is only possible if its receiver is unknown and the name is a method's, or if it goes to
    a method that one of these overrides.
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
    overridden = relatives.overridden(reader, spans)
    dialects = {type(unit.dialect) for unit, _ in definitions}
    added_to_library = {
        n for unit, _ in definitions for n in names if _extends_library(resolver, unit, n)
    }
    sites, unresolved = [], 0
    for unit, known in naming.items():
        for call in unit.facts.calls:
            steps = call.chain.rsplit(" ", 2)
            if (name := steps[-2]) not in known:
                continue
            resolution = resolver.resolve(unit, call)
            if hit := resolution.spans & spans:
                sites.append(_site(unit, call, min(hit), resolved=True))
            elif hit := resolution.spans & overridden.keys():
                if not call.chain.startswith(f.SUPER) and resolver.may_reach(unit, call, spans):
                    sites.append(_site(unit, call, overridden[min(hit)], resolved=False))
            elif name in names and (resolution.unknown or resolution.absent):
                unresolved += 1
                is_same_language = type(unit.dialect) in dialects
                if resolution.unknown and is_same_language and name in members and len(steps) > 2:
                    sites.append(_site(unit, call, members[name], resolved=False))
            elif not resolution.spans:
                # A mixin's bare call, or an extension's receiver, may be anyone's.
                bare = unit.dialect.implicit_self and len(steps) == 2
                unresolved += name in added_to_library or (bare and name in members)
    return Sites(sites, unresolved)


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


def calls_from(reader: Reader, code: Location) -> Sites:
    """The calls in a file or a part of one that reach the project's own code, by line.

    A call on an unknown receiver possibly goes to the methods of its name, if there are few.
    """
    file = reader.index.files.at(code.path)
    opened = graph_of(reader).open(file.id) if file else None
    if opened is None:
        return Sites([], 0)
    resolver, unit = opened
    sites, unresolved = [], 0
    for call in unit.facts.calls:
        if code.line <= call.line <= code.end_line:
            resolution = resolver.resolve(unit, call)
            sites += [_site(unit, call, span, resolved=True) for span in sorted(resolution.spans)]
            if resolution.unknown:
                unresolved += 1
                sites += [_site(unit, call, x, False) for x in _namesakes(reader, unit, call)]
    return Sites(sorted(dict.fromkeys(sites), key=lambda site: site.line), unresolved)


def _namesakes(reader: Reader, unit: Unit, call: Call) -> list[int]:
    steps = call.chain.split()
    if len(steps) < 3:
        return []
    methods: dict[str, int] = {}
    for span in reader.index.symbols.named(steps[-2]):
        is_same_language = type(dialect_of(span.language or "")) is type(unit.dialect)
        if span.kind is SymbolKind.METHOD and is_same_language:
            methods.setdefault(span.ref, span.id)
    return [methods[ref] for ref in sorted(methods)] if len(methods) <= _MOST_NAMESAKES else []


def _site(unit: Unit, call: Call, callee: int, resolved: bool) -> Site:
    caller = unit.span(call.symbol) if call.symbol >= 0 else None
    return Site(unit.path, call.line, caller, callee, resolved)
