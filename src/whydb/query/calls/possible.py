"""Judge whether calls that do not resolve to some members may reach them all the same."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from whydb.linking.units import Unit
from whydb.query.calls import dispatch, guesses
from whydb.query.calls import values as v
from whydb.query.calls.dispatch import Request, Route
from whydb.query.calls.hierarchy import Hierarchy
from whydb.query.calls.values import Value
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Call, Chain


class Holder(NamedTuple):
    """A type that has a symbol as a member."""

    owner: Value
    name: str
    span: int


class Reach:
    """The ways to some symbols as members of types. `naming` is as `CallGraph.naming` gives it."""

    def __init__(
        self, types: Hierarchy, naming: Mapping[Unit, set[str]], spans: Collection[int]
    ) -> None:
        self._types, self._naming, self._spans = types, naming, spans
        self._routes: dict[Request, Route | None] = {}

    def route_of(self, unit: Unit, call: Call, name: str, is_resolved: bool) -> Route | None:
        """How a call is dispatched to the symbols. Its targets are only those among them."""
        if name not in self._holders:
            return None
        for request in dispatch.requests_of(self._types, unit, call, is_resolved):
            if request not in self._routes:
                self._routes[request] = next(self._routes_of(request), None)
            if route := self._routes[request]:
                return route
        return None

    def _routes_of(self, request: Request) -> Iterator[Route]:
        if dispatch.may_dispatch(self._types, request):
            for actual in self._actual_types(request.name):
                route = dispatch.route_to(self._types, request, actual)
                if route and (targets := route.targets.intersection(self._spans)):
                    yield route._replace(targets=targets)

    def _actual_types(self, name: str) -> Iterator[Value]:
        """A type that inherits a member may have bases which the member's own type lacks."""
        owners = [holder.owner for holder in self._holders[name]]
        yield from owners
        yield from self._types.derived(owners)

    @cached_property
    def _holders(self) -> dict[str, list[Holder]]:
        """By name. A function may be a member under another one, as in `{ save: saveToDisk }`."""
        found: dict[str, list[Holder]] = {}
        for unit, names in self._naming.items():
            for binding in unit.facts.bindings:
                if binding.name in names and unit.scopes[binding.scope].kind in f.TYPES:
                    held = v.spans(self._types.resolver.values_of(unit, [binding]))
                    for span in held.intersection(self._spans):
                        for owner in self._types.owners(unit, binding.scope):
                            holder = Holder(owner, binding.name, span)
                            found.setdefault(binding.name, []).append(holder)
        found.pop(f.NEW, None)
        return found

    def aliases_of(self, members: Collection[int]) -> dict[str, int]:
        """Each name under which a member's own type has it, such as a Ruby attribute's setter."""
        return {
            holder.name: holder.span
            for holders in (self._holders.values() if members else ())
            for holder in holders
            if holder.span in members and self._is_own(holder)
        }

    def _is_own(self, holder: Holder) -> bool:
        owner = self._types.symbol_of(holder.owner)
        return owner is not None and owner.name == self._types.span(holder.span).parent

    def hinted(self, unit: Unit, call: Call, name: str) -> int | None:
        """The symbol that more than its name ties a call on an unknown receiver to."""
        for holder in self._holders.get(name, ()):
            if is_hinted(self._types, unit, called_by(call), [holder.owner]):
                return holder.span
        return None


def called_by(call: Call) -> Chain:
    return tuple(call.chain.split()[:-1])


def is_hinted(types: Hierarchy, unit: Unit, chain: Chain, owners: Iterable[Value]) -> bool:
    """Whether more than its last name ties a chain to a member of one of these types."""
    for owner in owners:
        names = [each.unit.scopes[each.scope].name for each in types.lineage(owner) if each.unit]
        if names and names[0]:
            names_type = unit is owner.unit or names[0] in types.names_used_by(unit)
            if guesses.is_hinted(chain, names, names_type):
                return True
    return False
