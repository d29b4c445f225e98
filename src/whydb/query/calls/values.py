"""What a chain can stand for, and which of a name's bindings apply."""

from collections.abc import Iterable
from typing import NamedTuple

from whydb.linking.units import Unit
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding, Chain

SCOPE = "scope"  # A file, a type or a function itself.
OBJECT = "object"  # An instance of such a type.
PARENT = "parent"  # The same, seen as its bases.
PACKAGE = "package"
VARIABLE = "variable"  # Beside a variable's values: the symbol that was passed on the way to them.

# What the next step wants of a name.
ANY, TYPE, CALLED = range(3)


class TypeArguments(NamedTuple):
    """What a generic type is given at one place, such as `<Job>` in `Queue<Job>`."""

    generic_unit: Unit
    generic_scope: int
    unit: Unit
    step: str  # `unit` binds the arguments to this step.
    outer: "Given"  # What is known of the type parameters that they mention.
    depth: int  # How many lie one within the other, this one included.


Given = tuple[TypeArguments, ...]


class Value(NamedTuple):
    kind: str
    unit: Unit | None = None
    scope: int = 0  # A scope of the unit; for VARIABLE, a symbol.
    package: str = ""
    wraps: Chain = ()  # The containers that it lies in, the outermost last.
    given: Given = ()  # The arguments of the generic types that it is, or lies in.

    def span(self) -> int | None:
        """The id of the symbol that it is."""
        if self.unit is None or self.wraps or self.kind not in (SCOPE, VARIABLE):
            return None
        symbol = self.scope if self.kind == VARIABLE else self.unit.scopes[self.scope].symbol
        return self.unit.span(symbol) if symbol >= 0 else None

    def scope_kind(self) -> str:
        return self.unit.scopes[self.scope].kind if self.unit and self.kind != VARIABLE else ""


LIBRARY = Value("library")
UNKNOWN = Value("unknown")
ABSENT = Value("absent")
"""What an import gives that leads nowhere in the project: a library's, or a missed alias's."""

Values = list[Value]
_MOST_VALUES = 24
_DEEPEST_ARGUMENTS = 5


def distinct(values: Iterable[Value]) -> Values:
    """The first few. It reads no further, which spares a generator the rest of its work."""
    found: dict[Value, None] = {}
    for value in values:
        found[value] = None
        if len(found) == _MOST_VALUES:
            break
    return list(found)


def bare(value: Value) -> Value:
    return value._replace(given=()) if value.given else value


def with_arguments(value: Value, unit: Unit, step: str, outer: Given) -> Value:
    """A generic type with the arguments that a `facts.given` step in `unit` stands for."""
    if value.unit is None or not unit.bound(f.FILE_SCOPE, step):
        return value
    depth = max((each.depth for each in outer), default=0)
    if depth >= _DEEPEST_ARGUMENTS:  # A type can pass itself ever longer arguments.
        outer, depth = (), 0
    arguments = TypeArguments(value.unit, value.scope, unit, step, outer, depth + 1)
    return value._replace(given=(arguments, *value.given))


def seen_in(unit: Unit, scope: int, given: Given) -> Given:
    """The arguments of the type parameters that a scope can mention."""
    if not given:
        return given
    return tuple(
        each
        for each in given
        if each.generic_unit is unit and each.generic_scope in unit.outward(scope)
    )


def are_unknown(values: Values) -> bool:
    return all(each.kind in (UNKNOWN.kind, VARIABLE) for each in values)


def spans(values: Values) -> set[int]:
    return {span for value in values if (span := value.span()) is not None}


def wanted(steps: list[str], position: int) -> int:
    """What is wanted of the name at a position, going by the first mark after it."""
    following = [step for step in steps[position + 1 :] if not step.startswith(f.GIVEN)]
    for later, step in enumerate(following):
        if not f.is_name(step):
            return TYPE if step == f.INSTANCE else CALLED if step == f.CALL and not later else ANY
    return ANY


def fitting_use(unit: Unit, bindings: list[Binding], want: int) -> list[Binding]:
    """The bindings that fit a use, since a type, a method and a variable can share a name."""
    if want == TYPE:
        return [
            each
            for each in bindings
            if each.kind in (f.IMPORTED, f.ASSIGNED)
            or (each.kind == f.DEFINED and unit.scopes[each.link].kind not in f.FUNCTIONS)
        ]
    apart = unit.dialect.methods_apart
    if want == CALLED:
        defined = [each for each in bindings if each.kind in (f.DEFINED, f.IMPORTED)]
        return defined if defined or apart else bindings
    return bindings


def type_or_variable(values: Values, steps: list[str], position: int) -> Values:
    """Where a name is both, the values of the one that the step at `position` goes on from."""
    types = [each for each in values if _shares_its_name_with_a_variable(each)]
    if not types:
        return values
    if wanted(steps, position - 1) == TYPE:
        return types
    return [each for each in values if each not in types] or values


def _shares_its_name_with_a_variable(value: Value) -> bool:
    unit = value.unit
    if not (unit and unit.dialect.types_apart and value.kind == SCOPE):
        return False
    scope = unit.scopes[value.scope]
    namesakes = unit.bound(scope.parent, scope.name) if scope.kind == f.TYPE else []
    return any(each.kind in (f.DECLARED, f.ASSIGNED) for each in namesakes)


def in_effect_at(bindings: list[Binding], at: int) -> list[Binding]:
    """The bindings that may be the last one executed before a byte.

    One inside a branch may have been skipped, so earlier ones count too, back to the first that
    every path to that byte passes.
    """
    found: list[Binding] = []
    settled = None
    for each in reversed(bindings):
        is_ahead = each.at > at and not each.is_type_parameter
        if is_ahead or (each.kind == f.NARROWED and 0 < each.until <= at):
            continue
        if settled is not None and each.at != settled:
            break
        found.append(each)
        if not each.until or at < each.until:
            settled = each.at
    return found[::-1]


def narrowed_at(bindings: list[Binding], at: int) -> list[Binding]:
    """The narrowings whose block holds a byte. They hold in the functions there too."""
    return [each for each in bindings if each.kind == f.NARROWED and each.at <= at < each.until]


def seen_from_other_scopes(bindings: list[Binding]) -> list[Binding]:
    """The bindings that apply when the name is used from another scope.

    A declared type outweighs what is assigned, and a narrowing holds only in its own branch.
    """
    declared = any(each.kind == f.DECLARED for each in bindings)
    dropped = (f.NARROWED, f.ASSIGNED, f.OPAQUE) if declared else (f.NARROWED,)
    return [each for each in bindings if each.kind not in dropped]


def accepts(value: Value, arguments: int) -> bool:
    if value.unit is None or value.kind != SCOPE:
        return True
    scope = value.unit.scopes[value.scope]
    return scope.least <= arguments and (scope.most < 0 or arguments <= scope.most)
