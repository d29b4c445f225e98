"""Follow a chain step by step, to the definitions that it names. Knows no language."""

from collections.abc import Iterator
from typing import NamedTuple

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.names import Names
from whydb.query.calls.values import ABSENT, LIBRARY, UNKNOWN, Given, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Call

_WRAPS = (f.MANY, f.MAPPING, f.FACTORY)
_UNPACK = "<unpack"
_SLOT = "<slot"


class CallTargets(NamedTuple):
    spans: set[int]  # The symbols that are called, on evidence.
    unknown: bool  # No target was found, and nothing rules out the project's own code.
    absent: bool  # The called name is imported from a module that is not in the project.


class _Place(NamedTuple):
    """Where a chain is read."""

    unit: Unit
    scope: int
    at: int
    given: Given


class CallResolver(Names):
    def resolve(self, unit: Unit, call: Call) -> CallTargets:
        steps = call.chain.split()
        values = self._walk(unit, steps, len(steps) - 1, call.scope, call.at, call.arguments)
        values = [each for value in values for each in self.unwrap_module(value)]
        for value in [each for each in values if each.kind == v.SCOPE and not each.wraps]:
            if value.scope_kind() == f.TYPE:
                values += self.inherited(value, f.NEW, v.ANY, call.arguments)
        found = v.spans(values)
        unknown = not found and (UNKNOWN in values or not values)
        is_bare_name = len(steps) == 2  # The name, and the mark of the call.
        absent = not found and is_bare_name and ABSENT in values
        return CallTargets(spans=found, unknown=unknown, absent=absent)

    def evaluate(self, unit: Unit, chain: str, scope: int, at: int, given: Given = ()) -> Values:
        steps = chain.split()
        return self._walk(unit, steps, len(steps), scope, at, given=given)

    def prefix(self, unit: Unit, steps: list[str], length: int, scope: int, at: int) -> Values:
        """What the first steps of a chain stand for."""
        return self._walk(unit, steps, length, scope, at)

    def follow(self, values: Values, steps: list[str]) -> Values:
        return self._steps(values, steps, 0, len(steps), -1)

    def _walk(
        self,
        unit: Unit,
        steps: list[str],
        end: int,
        scope: int,
        at: int,
        arguments: int = -1,
        given: Given = (),
    ) -> Values:
        head, place = steps[0], _Place(unit, scope, at, given)
        if head == f.LITERAL:
            index = unit.literals.get(steps[1])
            values = [UNKNOWN if index is None else Value(v.SCOPE, unit, index, given=given)]
            return self._steps(values, steps, 2, end, arguments, place)
        if head in (f.SELF, f.SUPER):
            values = self._self(unit, scope, v.OBJECT if head == f.SELF else v.PARENT)
            values = [each._replace(given=given) if each.unit else each for each in values]
            if head == f.SELF and not given:
                values = self._with_own_arguments(place) or values
        elif f.is_name(head):
            values = self._name(place, head, v.wanted(steps, 0), arguments if end == 1 else -1)
        else:
            values = [{f.LIBRARY: LIBRARY, f.ROOT: Value(v.PACKAGE)}.get(head, UNKNOWN)]
        return self._steps(values, steps, 1, end, arguments, place)

    def _with_own_arguments(self, place: _Place) -> Values:
        """Inside `impl<S: Silo> Mill<S>`, the object's type has that block's arguments."""
        unit = place.unit
        for scope in unit.outward(place.scope):
            if unit.scopes[scope].kind in f.TYPES:
                blocks = [x for x in unit.bound(scope, f.EXTENDED) if x.at <= place.at < x.until]
                return [x for x in self.values_of(unit, blocks) if x.kind == v.OBJECT]
        return []

    def _name(self, place: _Place, name: str, want: int, count: int) -> Values:
        unit, scope, at, given = place
        found = self.look_up(unit, name, scope, at, want, given)
        if not found and want == v.TYPE:
            found = self.look_up(unit, name, scope, at, v.ANY, given)
        if unit.dialect.overloads and count >= 0 and not any(v.accepts(x, count) for x in found):
            owners = self._self(unit, scope, v.OBJECT)
            found = [x for each in owners for x in self.member(each, name, want, count)] or found
        return self._read(found, want) if found else [LIBRARY]

    def _self(self, unit: Unit, start: int, kind: str) -> Values:
        inner = ""
        for scope in unit.outward(start):
            here = unit.scopes[scope].kind
            if here == f.DETACHED:
                break
            if here in f.TYPES and (here != f.OBJECT or inner in (f.METHOD, f.PROPERTY)):
                return [each._replace(kind=kind) for each in self.type_at(unit, scope)]
            inner = here
        return [UNKNOWN]

    def _steps(
        self,
        values: Values,
        steps: list[str],
        start: int,
        end: int,
        count: int,
        place: _Place | None = None,
    ) -> Values:
        receivers: Values = []
        for position in range(start, end):
            step = steps[position]
            values = [each for each in values if each.kind != v.VARIABLE] or [UNKNOWN]
            if len(values) > 1 and position and f.is_name(steps[position - 1]):
                is_typeof = steps[position : position + 2] == [f.INSTANCE, f.CLASS]
                values = values if is_typeof else v.type_or_variable(values, steps, position)
            if f.is_name(step):
                want, arguments = v.wanted(steps, position), count if position == end - 1 else -1
                found = v.distinct(
                    x for each in values for x in self._member(each, step, want, arguments)
                )
            elif step == f.CALL:
                found = v.distinct(x for each in values for x in self._result(each, receivers))
            elif step.startswith(f.GIVEN) and place:
                values = [v.with_arguments(each, place.unit, step, place.given) for each in values]
                continue
            elif step.startswith(f.PARAMETER):
                taken = (x for each in values for x in self._parameter(each, step))
                found = v.distinct(taken) or [UNKNOWN]
            else:
                found = v.distinct(x for each in values for x in self._mark(each, step))
            receivers, values = values, found
        return values

    def _member(self, value: Value, name: str, want: int, arguments: int) -> Values:
        if value.wraps:
            then = self.dialect.containers.get(name)
            if then is None:
                return [LIBRARY]
            return self.follow([value._replace(wraps=value.wraps[:-1])], [*then, f.FACTORY])
        if value.unit is None and value.kind != v.PACKAGE:
            return [UNKNOWN if value == UNKNOWN else LIBRARY]
        found = self.member(value, name, want, arguments)
        if not found and want == v.TYPE:
            found = self.member(value, name, v.ANY)
        if found or value.unit is None:
            return self._read(found, want) or [LIBRARY]
        if value.scope_kind() == f.FILE:
            if name == f.DEFAULT:
                return [value]
            defaults = self.member(value, f.DEFAULT, v.ANY)
            members = [x for each in defaults for x in self.member(each, name, want)]
            return self._read(members, want) or [UNKNOWN]
        if containers := self._aliased_containers(value):
            return [x for each in containers for x in self._member(each, name, want, arguments)]
        foreign = LIBRARY in (lineage := self.lineage(value)) or ABSENT in lineage
        return [LIBRARY if foreign else UNKNOWN]

    def _read(self, values: Values, want: int = v.ANY) -> Values:
        """A property stands for what it returns."""
        found = []
        for value in values:
            unit = value.unit
            is_property = value.kind == v.SCOPE and value.scope_kind() == f.PROPERTY
            if unit and is_property and not (want == v.CALLED and unit.dialect.calls_properties):
                if (symbol := unit.scopes[value.scope].symbol) != f.NO_SYMBOL:
                    found.append(Value(v.VARIABLE, unit, symbol))
                found += self._returned(value)
            else:
                found.append(value)
        return found

    def unwrap_module(self, value: Value) -> Values:
        """A module that is called stands for its default export."""
        if value.kind == v.SCOPE and value.scope_kind() == f.FILE and not value.wraps:
            return self.member(value, f.DEFAULT, v.ANY) or [UNKNOWN]
        return [value]

    def _result(self, called: Value, receivers: Values) -> Values:
        found: Values = []
        for value in self.unwrap_module(called):
            unit = value.unit
            if value.kind == v.OBJECT and (results := self._results_of_signatures(value)):
                found += results
            elif value.kind != v.SCOPE or value.wraps or unit is None:
                found += self._mark(value, f.CALL)
            elif value.scope_kind() not in f.FUNCTIONS:
                found.append(value._replace(kind=v.OBJECT))
            elif receivers and [b.value for b in unit.bound(value.scope, f.RETURNS)] == [f.SELF]:
                found += [x._replace(kind=v.OBJECT) if x.unit else x for x in receivers]
            else:
                found += self._returned(value)
        return found

    def _results_of_signatures(self, called: Value) -> Values:
        def work() -> Iterator[Value]:
            for signature in self._signatures(called):
                yield from self._returned(signature)

        return self._memory.once((called, f.SIGNATURE), work)

    def _returned(self, function: Value) -> Values:
        unit = function.unit
        if unit is None:
            return [UNKNOWN]
        results = v.seen_from_other_scopes(unit.bound(function.scope, f.RETURNS))
        found = self.values_of(unit, results, function.given)
        return [each for each in found if each.kind != v.VARIABLE] or [UNKNOWN]

    def _signatures(self, value: Value) -> Values:
        """The functions that say what a call of this value takes and returns."""
        if value.unit is None or value.wraps:
            return []
        if value.scope_kind() in f.FUNCTIONS:
            is_constructed = value.kind == v.OBJECT and value.unit.scopes[value.scope].name
            return [] if is_constructed else [value]
        if value.kind != v.OBJECT:
            return self.inherited(value, f.NEW, v.ANY)
        aliased = [each for each in self.ancestors(value) if each.scope_kind() in f.FUNCTIONS]
        return aliased + self.inherited(value, f.SIGNATURE, v.ANY)

    def _parameter(self, called: Value, step: str) -> Values:
        """What a function takes at a position. A library's may take the project's own objects."""
        position = int(step.removeprefix(f.PARAMETER).removesuffix(">"))
        return self._memory.once((called, step), lambda: self._taken_at(called, position))

    def _taken_at(self, called: Value, position: int) -> Iterator[Value]:
        for function in self._signatures(called):
            if unit := function.unit:
                parameters = unit.parameters.get(function.scope, [])
                if exact := [each for each in parameters if each.position == position]:
                    yield from self.values_of(unit, exact, function.given)
                elif rest := [each for each in parameters if each.position == f.REMAINING]:
                    yield from self.follow(self.values_of(unit, rest, function.given), [f.EACH])

    def _aliased_containers(self, value: Value) -> Values:
        """What a type such as `type Jobs = Job[]` stands for."""
        if value.kind != v.OBJECT:
            return []
        return [base for base in self.bases(value) if base.wraps]

    def _mark(self, value: Value, step: str) -> Values:
        if step in _WRAPS or step.startswith(_SLOT):
            return [value._replace(wraps=(*value.wraps, step)[:6])]
        if step in (f.INSTANCE, f.CLASS):
            kind = v.OBJECT if step == f.INSTANCE else v.SCOPE
            return [
                x._replace(kind=kind) if x.unit else _foreign(x) for x in self.unwrap_module(value)
            ]
        if value.wraps:
            return _unwrap(value, step)
        if value.kind == v.SCOPE and step == f.INDEX and value.scope_kind() != f.OBJECT:
            return [value]  # A generic type with its arguments.
        if value.kind == v.OBJECT and value.unit:
            protocol = value.unit.dialect.protocols.get(
                f.INDEX if step.startswith(_UNPACK) else step
            )
            if protocol and self.member(value, protocol[0], v.CALLED):
                return self._memory.once(
                    (value, step), lambda: self.follow([value], list(protocol))
                )
            if containers := self._aliased_containers(value):
                return [x for each in containers for x in _unwrap(each, step)]
        direct = step == f.CALL or step.startswith(_UNPACK)
        return [_foreign(value) if direct and not value.unit else UNKNOWN]


def _foreign(value: Value) -> Value:
    return LIBRARY if value == ABSENT else value


def _unwrap(value: Value, step: str) -> Values:
    inner, wrap = value._replace(wraps=value.wraps[:-1]), value.wraps[-1]
    if step == f.CALL or wrap == f.FACTORY:
        return [inner if (step, wrap) == (f.CALL, f.FACTORY) else UNKNOWN]
    if wrap.startswith(_SLOT) and step.startswith(_UNPACK):
        return [inner] if wrap.removeprefix(_SLOT) == step.removeprefix(_UNPACK) else []
    return [UNKNOWN if (wrap, step) == (f.MAPPING, f.EACH) else inner]
