"""Find the places that still ask a type for a member which it has lost."""

from collections.abc import Iterator
from typing import NamedTuple

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.values import Value, Values
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Call


class BrokenUse(NamedTuple):
    path: str
    line: int
    user: int | None  # The symbol that it lies in.


def broken_uses(reader: Reader, member: Location) -> Iterator[BrokenUse]:
    """Where the receiver is of the member's type or a subtype, and the name leads nowhere."""
    graph, file = graph_of(reader), reader.index.files.at(member.path)
    opened = graph.open(file.id) if file and member.name != member.short else None
    if opened is None:
        return
    resolver, home = opened
    owners = _owners(reader, resolver, home, member)

    def has_lost_it(receiver: Value) -> bool:
        if receiver.wraps or receiver.scope_kind() not in f.TYPES:
            return False
        is_owner = not owners.isdisjoint(v.spans(resolver.lineage(receiver)))
        return is_owner and not resolver.member(receiver, member.short, v.ANY)

    for unit in graph.using(resolver, [member.short]) if owners else ():
        for use in (*unit.facts.calls, *unit.facts.uses):
            if any(map(has_lost_it, _receivers(resolver, unit, use, member.short))):
                user = unit.span(use.symbol) if use.symbol >= 0 else None
                yield BrokenUse(unit.path, use.line, user)


def _owners(reader: Reader, resolver: CallResolver, home: Unit, member: Location) -> set[int]:
    """The spans of the member's type. Go, Rust and C++ may define that in another file."""
    owner = member._replace(name=member.name.rpartition(".")[0])
    found = {span.id for span in reader.index.symbols.definitions(owner)}
    for scope in home.extensions.values():
        if home.scopes[scope].name == owner.short:
            found |= v.spans([x._replace(kind=v.SCOPE) for x in resolver.type_at(home, scope)])
    return found


def _receivers(resolver: CallResolver, unit: Unit, use: Call, name: str) -> Values:
    """What a chain that ends in this name asks it of."""
    if name not in use.chain or f.last_name(use.chain) != name:
        return []
    steps = use.chain.split()
    position = max(index for index, step in enumerate(steps) if step == name)
    if position:
        return resolver.prefix(unit, steps, position, use.scope, use.at)
    if unit.dialect.implicit_self and not resolver.look_up(unit, name, use.scope, use.at, v.ANY):
        return resolver.evaluate(unit, f.SELF, use.scope, use.at)
    return []
