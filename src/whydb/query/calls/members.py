"""Look up the members of modules, of shared packages, and of types with their bases."""

from collections.abc import Iterator

from whydb.linking import keys
from whydb.linking.units import Unit, qualify
from whydb.query.calls import values as v
from whydb.query.calls.bindings import BindingValues
from whydb.query.calls.values import LIBRARY, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding

_MOST_IN_PACKAGE = 40


class MemberLookup(BindingValues):
    def member(self, value: Value, name: str, want: int, arguments: int = -1) -> Values:
        if value.kind == v.PACKAGE:
            return self.in_package(value.package, name, want)
        unit = value.unit
        if unit is None or value.kind == v.VARIABLE:
            return []
        if value.scope_kind() in (f.FILE, f.MODULE):
            key = (value, name, want)
            return self._memory.once(key, lambda: self._in_module(unit, value.scope, name, want))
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
                if len(found) > _MOST_IN_PACKAGE:
                    break
            if package and self.dialect.nested_packages and want == v.CALLED:
                found += self._defined_outside(package, name)
            inner = qualify(package, name)
            if not found and self._project.has_package(self._family, inner):
                return [Value(v.PACKAGE, package=inner)]
            return found

        return self._memory.once((package, name, want, *paths), work)

    def _defined_outside(self, package: str, name: str) -> Values:
        """The functions that are defined as `a::b::f`, outside their namespace's braces."""
        found: Values = []
        for unit, extension in self._extensions(package.rpartition(".")[2], name):
            owners = self.values_of(unit, unit.bound(extension, f.OWNER))
            if Value(v.PACKAGE, package=package) in owners:
                found += self.values_of(unit, unit.bound(extension, name))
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

        return self._memory.once((unit, scope, name, want, value.given), work)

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

        return self._memory.once(("ancestors", start), work)

    def type_at(self, unit: Unit, scope: int) -> Values:
        """The type whose members a scope holds."""
        if unit.scopes[scope].kind != f.EXTENSION:
            return [Value(v.OBJECT, unit, scope)]
        owners = self.values_of(unit, unit.bound(scope, f.OWNER))
        known = [each for each in owners if each.kind == v.OBJECT]
        return known or [Value(v.OBJECT, unit, scope)]


def _members(unit: Unit, bindings: list[Binding], want: int) -> list[Binding]:
    return v.seen_from_other_scopes(v.fitting_use(unit, bindings, want))
