"""Look a bare name up, in the scopes around the place where it is written."""

from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.members import MemberLookup
from whydb.query.calls.values import UNKNOWN, Given, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding


class Names(MemberLookup):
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
