"""Open the files of one family of languages, and give their bindings values."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial

from whydb.linking.project import IndexedProject
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.memory import Memory
from whydb.query.calls.values import ABSENT, LIBRARY, UNKNOWN, Given, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import Dialect, Origin, dialect_of
from whydb.sources.code.facts import Binding


class BindingValues(ABC):
    """Lookups within one family of languages. One that finds nothing gives an empty list."""

    def __init__(self, project: IndexedProject, dialect: Dialect) -> None:
        self.dialect = dialect
        self._project, self._family = project, dialect.family
        self._units: dict[int, Unit | None] = {}
        self._memory = Memory()

    @abstractmethod
    def evaluate(self, unit: Unit, chain: str, scope: int, at: int, given: Given = ()) -> Values:
        """What a chain stands for at a place."""

    @abstractmethod
    def follow(self, values: Values, steps: list[str]) -> Values:
        """The values that these steps of a chain lead to, starting from `values`."""

    def handles(self, language: str) -> bool:
        return dialect_of(language).family == self._family

    def unit(self, file_id: int | None) -> Unit | None:
        if file_id is None:
            return None
        if file_id not in self._units:
            unit = self._project.unit(file_id)
            self._units[file_id] = unit if unit and unit.dialect.family == self._family else None
        return self._units[file_id]

    def _units_at(self, paths: list[str]) -> Iterator[Unit]:
        return filter(None, (self.unit(self._project.file_id(path)) for path in paths))

    def values_of(self, unit: Unit, bindings: list[Binding], given: Given = ()) -> Values:
        found: Values = []
        for each in bindings:
            seen = () if each.kind == f.IMPORTED else v.seen_in(unit, each.link, given)
            found += self._memory.once(
                (unit, each, seen), partial(self._values_of, unit, each, seen)
            )
        return v.distinct(found)

    def _values_of(self, unit: Unit, binding: Binding, given: Given) -> Values:
        if binding.kind == f.DEFINED:
            return [Value(v.SCOPE, unit, binding.link, given=given)]
        if given and (argument := self._argument_for(binding, given)):
            return argument
        if binding.kind == f.IMPORTED:
            imported = unit.facts.imports[binding.link]
            return self._values_at(unit.dialect.locate(self._project, unit.path, imported)) or [
                ABSENT
            ]
        found = [Value(v.VARIABLE, unit, binding.symbol)] if binding.symbol >= 0 else []
        if extension := unit.extensions.get((binding.scope, binding.name)):
            found.append(Value(v.OBJECT, unit, extension))  # `app.listen = function` adds to it.
        if binding.value:
            use = unit.value_of(binding)
            return found + self.evaluate(unit, use.chain, use.scope, use.at, given)
        return [*found, UNKNOWN] if binding.kind == f.OPAQUE else found

    def _argument_for(self, parameter: Binding, given: Given) -> Values:
        """The project's types that a type parameter is given. Without any, its bound holds."""
        if not parameter.is_type_parameter:
            return []
        for each in given:
            if each.generic_scope == parameter.scope:
                written = each.unit.bound(f.FILE_SCOPE, each.step)
                argument = [one for one in written if one.position == parameter.position]
                found = self.values_of(each.unit, argument, each.outer)
                return found if any(value.unit for value in found) else []
        return []

    def _values_at(self, origin: Origin | None) -> Values:
        if origin is None:
            return []
        if origin.through and not v.are_unknown(found := self._values_at(origin.through)):
            return found
        if origin.package is not None:
            return self.follow([Value(v.PACKAGE, package=origin.package)], list(origin.steps))
        if origin.path is None:
            return [UNKNOWN]
        modules = [Value(v.SCOPE, unit) for unit in self._units_at([origin.path])]
        return self.follow(modules or [LIBRARY], list(origin.steps))
