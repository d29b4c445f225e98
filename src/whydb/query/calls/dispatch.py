"""Where a call may go at run time, when it is written on an interface or a base."""

from collections.abc import Iterator
from re import Pattern
from typing import NamedTuple

from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.hierarchy import Hierarchy, as_type
from whydb.query.calls.values import Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Call


class Request(NamedTuple):
    """A member, as it is asked of an object of some declared type."""

    receiver: Value
    name: str
    arguments: int = f.NOT_COUNTED


class Members(NamedTuple):
    """What one type has under a name: a method with its overloads, or a field."""

    owner: Value
    values: Values


class Route(NamedTuple):
    """A way from a request to an implementation."""

    through: int  # The member that the receiver's type declares, or else that type.
    targets: set[int]


def requests_of(types: Hierarchy, unit: Unit, call: Call, is_resolved: bool) -> list[Request]:
    """One for each of the project's types that a call's receiver is declared to have."""
    steps = call.chain.split()
    name = steps[-2]
    if steps[-1] != f.CALL:
        return []
    if len(steps) == 2:
        receivers = _implicit_receivers(types, unit, call, name, is_resolved)
    else:
        values = types.resolver.prefix(unit, steps, len(steps) - 2, call.scope, call.at)
        receivers = [as_type(each) for each in values if _is_dispatched(types, each, steps[-3])]
    return [
        Request(each, name, call.arguments)
        for receiver in receivers
        for each in with_aliased(types, receiver)
    ]


def _implicit_receivers(
    types: Hierarchy, unit: Unit, call: Call, name: str, is_resolved: bool
) -> Values:
    """A bare name is asked of the nearest type around that has it."""
    if not unit.dialect.implicit_self:
        return []
    around = [owner for scope in unit.outward(call.scope) for owner in types.owners(unit, scope)]
    for owner in around:
        if _first_members(types, Request(owner, name)):
            return [owner]
    # A mixin may call what only its users define. With declared types, it is a library's.
    return [] if is_resolved or unit.dialect.overloads else around[:1]


def _is_dispatched(types: Hierarchy, receiver: Value, written: str) -> bool:
    """`Base.run(self)` names one method, unlike `cls.run()` or, on a trait, `Job::run(job)`."""
    if receiver.unit is None or receiver.wraps or receiver.scope_kind() not in f.TYPES:
        return False
    if receiver.kind != v.SCOPE:
        return receiver.kind == v.OBJECT
    symbol = types.symbol_of(receiver)
    return symbol is not None and (symbol.short != written or symbol.kind is SymbolKind.TRAIT)


def with_aliased(types: Hierarchy, receiver: Value) -> Values:
    """A type, and those that it stands for if it is an alias or a union."""
    found = [receiver]
    for each in found:
        if (symbol := types.symbol_of(each)) and symbol.kind is SymbolKind.TYPE:
            bases = map(as_type, types.resolver.bases(each))
            found += [base for base in bases if base.unit and not base.wraps and base not in found]
    return found


def routes(types: Hierarchy, request: Request) -> Iterator[Route]:
    """To every implementation but the one that the receiver's type itself has."""
    receiver = _dispatching_type(types, request)
    if receiver is None:
        return
    candidates = types.derived([receiver])
    if types.is_structural(receiver):
        having = types.having(request.name)
        lacking = [each for each in having if not types.is_subtype(each, receiver)]
        candidates += having + types.derived(lacking)  # A subtype may add what they lack.
    for candidate in dict.fromkeys(candidates):
        if route := route_to(types, request, candidate):
            yield route


def route_to(types: Hierarchy, request: Request, actual: Value) -> Route | None:
    """What runs if the receiver is of type `actual`. None if it cannot be, or the same runs."""
    receiver = _dispatching_type(types, request)
    if receiver is None or receiver == actual or not types.is_subtype(actual, receiver):
        return None
    declared = _first_members(types, request._replace(receiver=receiver))
    running = _first_members(types, request._replace(receiver=actual), like=declared)
    if running is None or running.owner in types.lineage(receiver):
        return None
    if types.rules.embeds and types.is_interface(running.owner):
        return None
    if declared:
        through = min(v.spans(declared.values))
        targets = [each for each in running.values if _overrides(types, each, declared)]
    elif receiver in types.lineage(actual) or types.has_foreign_base(receiver):
        through = min(v.spans([receiver]), default=0)
        targets = [each for each in running.values if not _is_marked_apart(types, each)]
    else:
        return None
    return Route(through, v.spans(targets)) if through and targets else None


def may_dispatch(types: Hierarchy, request: Request) -> bool:
    return _dispatching_type(types, request) is not None


def _dispatching_type(types: Hierarchy, request: Request) -> Value | None:
    """Where bases are only embedded, a call is dispatched if it reaches an embedded interface."""
    if not types.rules.embeds or types.is_interface(request.receiver):
        return request.receiver
    declared = _first_members(types, request)
    if declared is None:
        return None
    interfaces = filter(types.is_interface, types.lineage(request.receiver))
    return next((each for each in interfaces if declared.owner in types.lineage(each)), None)


def _first_members(
    types: Hierarchy, request: Request, like: Members | None = None
) -> Members | None:
    """Those that a type has itself or inherits. A class's come before an interface's.

    An overload must suit the call, or be `like` a base's, whose default arguments it inherits.
    """
    has_overloads = types.resolver.dialect.overloads
    for owner in sorted(types.lineage(request.receiver), key=types.is_interface):
        members = types.members(owner, request.name)
        if has_overloads and like:
            members = [x for x in members if any(_take_as_many(x, y) for y in like.values)]
        elif has_overloads and request.arguments != f.NOT_COUNTED:
            members = [each for each in members if v.accepts(each, request.arguments)]
        if members:
            return Members(owner, members)
    return None


def _overrides(types: Hierarchy, member: Value, declared: Members) -> bool:
    if _is_marked_apart(types, member):
        return False
    is_fixed = all(_has_mark(types, each, types.rules.fixed) for each in declared.values)
    return not is_fixed and _is_virtual(types, declared)


def _is_virtual(types: Hierarchy, declared: Members) -> bool:
    """A method that overrides a virtual one is virtual too, marked or not."""
    if types.rules.virtual is None or types.is_interface(declared.owner):
        return True
    name = types.span(min(v.spans(declared.values))).short
    return any(
        _has_mark(types, member, types.rules.virtual)
        for base in types.lineage(declared.owner)
        for member in types.members(base, name)
    )


def _is_marked_apart(types: Hierarchy, member: Value) -> bool:
    return _has_mark(types, member, types.rules.fixed) or _has_mark(
        types, member, types.rules.hiding
    )


def _has_mark(types: Hierarchy, member: Value, mark: Pattern[str] | None) -> bool:
    symbol = types.symbol_of(member)
    return bool(mark and symbol and mark.search(symbol.signature))


def _take_as_many(one: Value, other: Value) -> bool:
    """Whether some number of arguments suits two functions."""
    counts = [x.unit.scopes[x.scope].least for x in (one, other) if x.unit and x.kind == v.SCOPE]
    most = max(counts, default=0)
    return v.accepts(one, most) and v.accepts(other, most)
