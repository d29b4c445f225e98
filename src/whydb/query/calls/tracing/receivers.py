"""Find what stands before the last name of an occurrence's chain."""

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.values import UNKNOWN, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Chain


def receivers_of(resolver: CallResolver, unit: Unit, chain: Chain, scope: int, at: int) -> Values:
    steps = list(chain)
    found = resolver.prefix(unit, steps, len(steps) - 1, scope, at)
    values = [each for each in found if each.kind != v.VARIABLE] or [UNKNOWN]
    if values == [UNKNOWN] and steps[:-1] == [f.SELF]:
        return _function_as_class(unit, scope) or values
    return values


def _function_as_class(unit: Unit, start: int) -> Values:
    """Outside any class, `this` is the object that a function builds: `function Cart() {}`."""
    for index in unit.outward(start):
        scope = unit.scopes[index]
        if scope.kind == f.DETACHED:
            break
        if scope.kind == f.FUNCTION and scope.name[:1].isupper():
            return [Value(v.OBJECT, unit, index)]
    return []
