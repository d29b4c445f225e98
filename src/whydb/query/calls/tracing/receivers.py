"""Find what stands before the last name of an occurrence's chain."""

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.values import UNKNOWN, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Chain
from whydb.sources.code.occurrences.records import position_of_parameter


def receivers_of(resolver: CallResolver, unit: Unit, chain: Chain, scope: int, at: int) -> Values:
    steps, last = list(chain), len(chain) - 1
    for index, step in enumerate(steps):
        if (position := position_of_parameter(step)) is not None:
            functions = resolver.prefix(unit, steps, index, scope, at)
            taken = [x for each in functions for x in _parameter(resolver, each, position)]
            return _without_variables(resolver.follow(taken, steps[index + 1 : last]))
    values = _without_variables(resolver.prefix(unit, steps, last, scope, at))
    if values == [UNKNOWN] and steps[:last] == [f.SELF]:
        return _function_as_class(unit, scope) or values
    return values


def _without_variables(values: Values) -> Values:
    return [each for each in values if each.kind != v.VARIABLE] or [UNKNOWN]


def _function_as_class(unit: Unit, start: int) -> Values:
    """Outside any class, `this` is the object that a function builds: `function Cart() {}`."""
    for index in unit.outward(start):
        scope = unit.scopes[index]
        if scope.kind == f.DETACHED:
            break
        if scope.kind == f.FUNCTION and scope.name[:1].isupper():
            return [Value(v.OBJECT, unit, index)]
    return []


def _parameter(resolver: CallResolver, called: Value, position: int) -> Values:
    """The declared type of what a function or a class takes at this position."""
    if called.unit is None or called.wraps:
        return [called if called.unit is None else UNKNOWN]
    if called.kind != v.SCOPE:
        return []
    is_class = called.scope_kind() == f.TYPE
    found: Values = []
    for function in resolver.inherited(called, f.NEW, v.ANY) if is_class else [called]:
        if function.unit and function.scope_kind() in f.FUNCTIONS:
            found += _declared(resolver, function.unit, function.scope, position)
    return found or [UNKNOWN]


def _declared(resolver: CallResolver, unit: Unit, function: int, position: int) -> Values:
    """The names that one parameter is taken apart into are all bound at the same byte."""
    bindings = [
        each
        for each in unit.facts.bindings
        if each.scope == function and each.kind in (f.DECLARED, f.OPAQUE) and f.is_name(each.name)
    ]
    ends = sorted({each.at for each in bindings if each.name != "this"})
    found: Values = []
    for binding in bindings:
        if position < len(ends) and binding.at == ends[position] and binding.value:
            steps = binding.value.split()
            while steps and f.is_name(steps[-1]):  # These lead from the whole to the name's part.
                steps.pop()
            if steps:
                found += resolver.prefix(unit, steps, len(steps), function, binding.at - 1)
    return found
