"""Tell how sure it is that a receiver is a library's, where the resolver says that it is.

The resolver says so of whatever a library's code leads to. That is no evidence against a use:
`pickle.loads` and `defineProps` give back the project's own objects.
"""

from enum import IntEnum, auto

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.resolver import CallResolver
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding

_DEEPEST = 8
_BROWSER_GLOBALS = ("window", "document", "console", "location", "navigator", "localStorage")


class Foreign(IntEnum):
    """Of several readings, the last here holds."""

    CERTAIN = auto()  # A literal, a module, or what a library's class has just built.
    DECLARED = auto()  # Of a library's type, which one of the project's may derive from.
    PASSED_ON = auto()  # A library's function or object gave it, so it may be anything.


def how_foreign(
    resolver: CallResolver, unit: Unit, steps: list[str], scope: int, at: int, depth: int = 0
) -> Foreign:
    *before, last = steps
    if steps[0] == f.LIBRARY:
        return Foreign.CERTAIN
    if last == f.INSTANCE:
        return Foreign.DECLARED
    if depth > _DEEPEST:
        return Foreign.PASSED_ON
    if before and last != f.CALL and not f.is_name(last):  # An item of it, or the like.
        return how_foreign(resolver, unit, before, scope, at, depth + 1)
    if sources := _sources(resolver, unit, steps, scope, at):
        uses = [(home, home.value_of(binding)) for home, binding in sources if binding.value]
        found = (
            how_foreign(resolver, home, use.chain.split(), use.scope, use.at, depth + 1)
            for home, use in uses
        )
        return max(found, default=Foreign.CERTAIN)
    if last == f.CALL:
        is_class = f.last_name(" ".join(before))[:1].isupper() and not unit.dialect.overloads
        return (
            Foreign.CERTAIN
            if is_class and not unit.dialect.overriding.embeds
            else Foreign.PASSED_ON
        )
    if before:
        owner = how_foreign(resolver, unit, before, scope, at, depth + 1)
        return owner if owner is Foreign.CERTAIN else Foreign.PASSED_ON
    # A Vue template names its props and its mixins' members bare.
    is_a_prop = unit.path.endswith(".vue") and last.isidentifier() and not last[0].isupper()
    return Foreign.PASSED_ON if is_a_prop and last not in _BROWSER_GLOBALS else Foreign.CERTAIN


def _sources(
    resolver: CallResolver, unit: Unit, steps: list[str], scope: int, at: int
) -> list[tuple[Unit, Binding]]:
    """The project's bindings that give the last step its value."""
    name = f.RETURNS if steps[-1] == f.CALL else steps[-1]
    if len(steps) == 1:
        scopes = [
            (unit, each)
            for each in unit.outward(scope)
            if unit.dialect.implicit_self or unit.scopes[each].kind not in f.TYPES
        ]
    else:
        owners = resolver.prefix(unit, steps, len(steps) - 1, scope, at)
        known = [each for each in owners if each.unit and each.kind != v.VARIABLE]
        if name != f.RETURNS:
            known = [base for each in known for base in resolver.lineage(each)]
        scopes = [(each.unit, each.scope) for each in known if each.unit]
    for home, each in scopes:
        if bindings := v.seen_from_other_scopes(home.bound(each, name)):
            return [(home, binding) for binding in bindings]
    return []
