"""Look names up: in scopes, modules, shared packages, and types with their bases."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from whydb.linking import keys
from whydb.linking.project import IndexedProject
from whydb.linking.units import Unit, qualify
from whydb.query.calls import values as v
from whydb.query.calls.values import ABSENT, LIBRARY, UNKNOWN, Given, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import Dialect, Origin, dialect_of
from whydb.sources.code.facts import Binding

_DEEPEST = 40


class Names(ABC):
    """Lookups within one family of languages. One that finds nothing gives an empty list."""

    def __init__(self, project: IndexedProject, dialect: Dialect) -> None:
        self.dialect = dialect
        self._project, self._family = project, dialect.family
        self._units: dict[int, Unit | None] = {}
        self._known: dict[Hashable, Values] = {}
        self._depth = 0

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

    def _once(self, key: Hashable, work: Callable[[], Iterable[Value]]) -> Values:
        """Remember a result. All recursion passes here, so cycles and long trails end here."""
        if key not in self._known:
            if self._depth >= _DEEPEST:
                return [UNKNOWN]
            self._known[key] = []
            self._depth += 1
            self._known[key] = v.distinct(work())
            self._depth -= 1
        return self._known[key]

    def values_of(self, unit: Unit, bindings: list[Binding], given: Given = ()) -> Values:
        found: Values = []
        for each in bindings:
            seen = () if each.kind == f.IMPORTED else v.seen_in(unit, each.link, given)
            found += self._once((unit, each, seen), partial(self._values_of, unit, each, seen))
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

    def look_up(
        self, unit: Unit, name: str, start: int, at: int, want: int, given: Given = ()
    ) -> Values:
        """Find a bare name, searching outward from the scope in which it is written."""
        dialect, in_same_function = unit.dialect, True
        for scope in unit.outward(start):
            kind, found = unit.scopes[scope].kind, []
            if kind not in f.TYPES:
                bindings = v.fitting_use(unit, unit.bound(scope, name), want)
                if not in_same_function:
                    if narrowed := v.narrowed_at(bindings, at):
                        return self.values_of(unit, narrowed, given)
                    bindings = [each for each in bindings if each.kind != f.NARROWED]
                if bindings and (
                    bound := self._bound(unit, bindings, at if in_same_function else None, given)
                ):
                    return bound
                found = self._from_outside(unit, scope, name, want)
            elif kind == f.OBJECT:
                continue
            elif dialect.implicit_self:
                seen = v.seen_in(unit, scope, given)
                for owner in self.type_at(unit, scope):
                    found += self.inherited(owner._replace(given=seen), name, want)
                found = found or self._from_qualifier(unit, scope, name, want)
            elif scope == start or want == v.TYPE:
                bindings = v.fitting_use(unit, unit.bound(scope, name), want)
                own = [each for each in bindings if each.kind == f.DEFINED or each.link == scope]
                found = self.values_of(unit, v.in_effect_at(own, at), given)
            if found:
                return found
            in_same_function = in_same_function and kind not in f.FUNCTIONS
        if dialect.qualified_names and self._project.has_package(self._family, name):
            return [Value(v.PACKAGE, package=name)]
        return self._values_at(dialect.unbound(self._project, unit.path, name))

    def _bound(self, unit: Unit, bindings: list[Binding], at: int | None, given: Given) -> Values:
        """The values of a name that a scope binds; `at` is None from inside another function."""
        local = unit.scopes[bindings[0].scope].kind in f.FUNCTIONS | {f.BLOCK}
        if at is None or not (local or unit.dialect.hoists):
            found = self.values_of(unit, v.seen_from_other_scopes(bindings), given)
            if bindings[0].scope in unit.packages and bindings[0].kind != f.IMPORTED:
                found = found + self._namesakes(unit, bindings[0])
            return found or [UNKNOWN]
        if holding := v.in_effect_at(bindings, at):
            found = self.values_of(unit, holding, given)
            if v.are_unknown(found) and not unit.dialect.redeclares:
                found = self.values_of(unit, [b for b in bindings if b.kind == f.DECLARED]) or found
            return found or [UNKNOWN]
        later = [b for b in v.seen_from_other_scopes(bindings) if b.at - 1 != at]
        hoisted = [b for b in later if unit.dialect.hoists or b.kind in (f.DEFINED, f.IMPORTED)]
        return self.values_of(unit, hoisted)

    def _namesakes(self, unit: Unit, binding: Binding) -> Values:
        """Overloads and prototypes in other files, of a function that this one defines."""
        if not unit.dialect.overloads or binding.name in unit.facts.private:
            return []
        return self.in_package(unit.packages[binding.scope], binding.name, v.CALLED, unit)

    def _from_outside(self, unit: Unit, scope: int, name: str, want: int) -> Values:
        """A name that a scope has from its package or from a wildcard import."""
        for package in unit.visible_packages(scope) if scope in unit.packages else ():
            if found := self.in_package(package, name, want, unit):
                return found
        for imported in reversed(self._wildcards(unit, scope)):
            if imported.unit and imported.scope_kind() == f.FILE:
                exports = imported.unit.facts.exports
                if exports and name not in exports and imported.unit.bound(0, name):
                    continue
            if found := self.member(imported, name, want):
                return found
        return []

    def _from_qualifier(self, unit: Unit, scope: int, name: str, want: int) -> Values:
        """A name that the body of `void a::b::f()` has from the namespaces `a::b` and `a`."""
        if not unit.dialect.nested_packages:
            return []
        for owner in self.values_of(unit, unit.bound(scope, f.OWNER)):
            package = owner.package
            while package:
                if found := self.in_package(package, name, want, unit):
                    return found
                package = package.rpartition(".")[0]
        return []

    def _wildcards(self, unit: Unit, scope: int) -> Values:
        return [x for each in unit.bound(scope, f.WILDCARD) for x in self.values_of(unit, [each])]

    def in_package(self, package: str, name: str, want: int, asker: Unit | None = None) -> Values:
        paths = self._project.declaring(self._family, package, name)
        if asker and len(paths) > 1:
            paths = asker.dialect.prefer(asker.path, paths)

        def work() -> Values:
            found: Values = []
            for unit in self._units_at(paths):
                found += self.values_of(
                    unit,
                    v.seen_from_other_scopes(v.fitting_use(unit, unit.shared(package, name), want)),
                )
                if len(found) > _DEEPEST:
                    break
            if package and self.dialect.nested_packages and want == v.CALLED:
                found += self._defined_outside(package, name)
            inner = qualify(package, name)
            if not found and self._project.has_package(self._family, inner):
                return [Value(v.PACKAGE, package=inner)]
            return found

        return self._once((package, name, want, *paths), work)

    def _defined_outside(self, package: str, name: str) -> Values:
        """The functions that are defined as `a::b::f`, outside their namespace's braces."""
        found: Values = []
        for unit, extension in self._extensions(package.rpartition(".")[2], name):
            owners = self.values_of(unit, unit.bound(extension, f.OWNER))
            if Value(v.PACKAGE, package=package) in owners:
                found += self.values_of(unit, unit.bound(extension, name))
        return found

    def member(self, value: Value, name: str, want: int, arguments: int = -1) -> Values:
        if value.kind == v.PACKAGE:
            return self.in_package(value.package, name, want)
        unit = value.unit
        if unit is None or value.kind == v.VARIABLE:
            return []
        if value.scope_kind() in (f.FILE, f.MODULE):
            key = (value, name, want)
            return self._once(key, lambda: self._in_module(unit, value.scope, name, want))
        return self.inherited(value, name, want, arguments)

    def _in_module(self, unit: Unit, scope: int, name: str, want: int) -> Values:
        bindings = unit.bound(scope, name)
        found = self.values_of(
            unit, v.seen_from_other_scopes(v.fitting_use(unit, bindings, want) or bindings)
        )
        found = found or self._from_outside(unit, scope, name, want)
        if not found and scope == 0:
            return self._values_at(unit.dialect.submodule(self._project, unit.path, name))
        return found

    def inherited(self, value: Value, name: str, want: int, arguments: int = -1) -> Values:
        """A member of the first type in the lineage that has it."""
        fallback: Values = []
        ancestors = self.ancestors(value)
        for each in ancestors[1:] if value.kind == v.PARENT else ancestors:
            is_spread_module = each.scope_kind() in (f.FILE, f.MODULE) and each != ancestors[0]
            look = self.member if is_spread_module else self.own
            if each.unit and (found := look(each, name, want)):
                overloaded = each.unit.dialect.overloads and arguments >= 0
                fits = not overloaded or any(v.accepts(x, arguments) for x in found)
                if fits and not v.are_unknown(found):
                    return found
                fallback = fallback or found
        return fallback

    def own(self, value: Value, name: str, want: int) -> Values:
        """A member of a type itself, in whichever file it is written."""
        unit, scope = value.unit, value.scope
        if unit is None:
            return []

        def work() -> Values:
            bindings = unit.bound(scope, name) if value.scope_kind() in f.TYPES else []
            found = self.values_of(unit, _members(unit, bindings, want), value.given)
            if scope in unit.packages:
                found += self.in_package(unit.packages[scope], name, want)
            for other, extension in self._extensions(unit.scopes[scope].name, name):
                owners = self.values_of(other, other.bound(extension, f.OWNER))
                if any((each.unit, each.scope) == (unit, scope) for each in owners):
                    members = _members(other, other.bound(extension, name), want)
                    found += self.values_of(other, members)
            return found

        return self._once((unit, scope, name, want, value.given), work)

    def _extensions(self, owner: str, name: str) -> Iterator[tuple[Unit, int]]:
        for unit in self._units_at(
            self._project.declarers(keys.extension(self._family, owner, name))
        ):
            for index, scope in enumerate(unit.scopes):
                if scope.kind == f.EXTENSION and scope.name == owner and unit.bound(index, name):
                    yield unit, index

    def bases(self, value: Value) -> Values:
        found = [each for each in self.own(value, f.BASE, v.ANY) if each.kind != v.VARIABLE]
        if value.scope_kind() == f.OBJECT:  # Of the objects spread into it, the last one wins.
            found.reverse()
        return [x._replace(kind=v.SCOPE) if x.unit and not x.wraps else x for x in found]

    def lineage(self, value: Value) -> Values:
        """A type, then its bases, each after all that derive from it."""
        return v.distinct(map(v.bare, self.ancestors(v.bare(value))))

    def ancestors(self, value: Value) -> Values:
        """The lineage, each type with the arguments that it is given."""
        start = Value(v.SCOPE, value.unit, value.scope, given=value.given)

        def work() -> Values:
            found = [start]
            for base in self.bases(start):
                found += [LIBRARY] if base.wraps else self.ancestors(base) if base.unit else [base]
            last_places = {v.bare(each): place for place, each in enumerate(found)}
            return [start, *(found[place] for place in sorted(last_places.values()))]

        return self._once(("ancestors", start), work)

    def type_at(self, unit: Unit, scope: int) -> Values:
        """The type whose members a scope holds."""
        if unit.scopes[scope].kind != f.EXTENSION:
            return [Value(v.OBJECT, unit, scope)]
        owners = self.values_of(unit, unit.bound(scope, f.OWNER))
        known = [each for each in owners if each.kind == v.OBJECT]
        return known or [Value(v.OBJECT, unit, scope)]


def _members(unit: Unit, bindings: list[Binding], want: int) -> list[Binding]:
    return v.seen_from_other_scopes(v.fitting_use(unit, bindings, want))
