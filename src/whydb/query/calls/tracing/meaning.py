"""Judge whether one occurrence of a name means the subject. Knows no language.

The resolver says what value a name has. Here the question is what the name itself is bound to: a
local variable that holds a copy of a field is no use of that field.
"""

from collections.abc import Set
from enum import IntEnum, auto

from whydb.kinds import Access, SymbolKind
from whydb.linking.units import Unit
from whydb.patterns import pattern
from whydb.query.calls import values as v
from whydb.query.calls.tracing.receivers import receivers_of
from whydb.query.calls.tracing.subject import Subject, type_key
from whydb.query.calls.values import ABSENT, LIBRARY, UNKNOWN, Value, Values
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding, Chain
from whydb.sources.code.occurrences.records import Form, Occurrence

_KEYS = (Form.KEY, Form.KEY_OR_NAME, Form.ARGUMENT)
_LOCAL_SCOPES = f.FUNCTIONS | {f.BLOCK}
_WANTED = {Access.TYPE: v.TYPE, Access.CALL: v.CALLED}
_LAST_STEP = {Access.TYPE: f.INSTANCE, Access.CALL: f.CALL}
_PATH_SEPARATOR = pattern(r"\.|::")


class Verdict(IntEnum):
    """Of several readings, the first here holds."""

    MEANT = auto()
    THROUGH_A_BASE = auto()  # The receiver is of a type that the subject's owner derives from.
    UNKNOWN_RECEIVER = auto()
    OUTSIDE_IMPORT = auto()
    UNBOUND = auto()
    OTHER = auto()


def judge(subject: Subject, unit: Unit, occurrence: Occurrence, writes: Set[int]) -> Verdict:
    """`writes` are the bytes at which the file's assignments to the name end."""
    if not _fits(subject, occurrence):
        return Verdict.OTHER
    judging = _Judging(subject, unit, occurrence, writes)
    return min(map(judging.chain, occurrence.chains), default=Verdict.OTHER)


def _fits(subject: Subject, occurrence: Occurrence) -> bool:
    """Whether the syntax allows for a symbol of the subject's kind."""
    if subject.is_type:
        return True
    if occurrence.form is Form.FIELD:
        return subject.is_read
    if occurrence.access is Access.TYPE and subject.owners:
        return SymbolKind.CONSTANT in subject.kinds  # A variant of an enum stands where types do.
    is_method_call = occurrence.access is Access.CALL and bool(subject.usage.fields)
    return not (is_method_call and subject.kinds == {SymbolKind.FIELD})


class _Judging:
    def __init__(
        self, subject: Subject, unit: Unit, occurrence: Occurrence, writes: Set[int]
    ) -> None:
        self._writes = writes
        self._subject, self._resolver = subject, subject.resolver
        self._unit, self._occurrence = unit, occurrence
        self._scope = unit.scope_at(occurrence.start)
        self._want = _WANTED.get(occurrence.access, v.ANY)

    def chain(self, chain: Chain) -> Verdict:
        *receiver, name = chain
        if self._subject.usage.ignores_case:
            name = self._subject.location.short
        if self._occurrence.form is Form.IMPORT:
            return self._imported(name)
        if not receiver:
            return self._bare(name)
        values = receivers_of(
            self._resolver, self._unit, chain, self._scope, self._occurrence.start
        )
        return min((self._member(value, name) for value in values), default=Verdict.OTHER)

    def _imported(self, name: str) -> Verdict:
        unit, verdicts = self._unit, [Verdict.OTHER]
        for binding in unit.facts.bindings:
            if binding.kind == f.IMPORTED and (
                self._occurrence.start <= binding.at < self._occurrence.end
            ):
                imported = unit.facts.imports[binding.link]
                path = _PATH_SEPARATOR.split(imported.module)
                if name in (binding.name, f.imported_name(imported)):
                    verdicts.append(self._of_values(self._resolver.values_of(unit, [binding])))
                if name in path and not imported.name:  # As `Color` is in `use Color::Red`.
                    root = [f.ROOT] if unit.dialect.shared_packages else []
                    steps = [*root, *path[: path.index(name) + 1]]
                    values = self._resolver.prefix(
                        unit, steps, len(steps), f.FILE_SCOPE, binding.at
                    )
                    if self._of_values(values) is Verdict.MEANT:
                        return Verdict.MEANT
        return min(verdicts)

    def _bare(self, name: str) -> Verdict:
        unit, subject = self._unit, self._subject
        for scope in unit.outward(self._scope):
            if unit.scopes[scope].kind in f.TYPES:
                verdict = self._in_type(scope, name)
            else:
                verdict = self._in_scope(scope, name)
            if verdict:
                return verdict
        start = next(s for s in unit.outward(self._scope) if unit.scopes[s].kind not in f.TYPES)
        steps = [name, _LAST_STEP.get(self._occurrence.access, f.CLASS)]
        values = self._resolver.prefix(unit, steps, 1, start, self._occurrence.end)
        if values != [LIBRARY]:
            return self._of_values(values)
        if subject.is_open_constant:
            return self._of_open_constant()
        if subject.owners and unit.dialect.implicit_self:
            return self._without_receiver(name)
        is_known = subject.owners or name in subject.usage.built_ins
        # Where files share packages, a name of the project's would have been found.
        return Verdict.OTHER if is_known or unit.dialect.shared_packages else Verdict.UNBOUND

    def _of_open_constant(self) -> Verdict:
        """No scope holds such a name, so it goes by there being only one."""
        return Verdict.UNKNOWN_RECEIVER if self._subject.has_namesakes else Verdict.MEANT

    def _without_receiver(self, name: str) -> Verdict:
        """A mixin, or a block that is run on another object, may use anyone's member so."""
        is_possible = self._subject.usage.has_hidden_receivers and name in self._subject.names
        return Verdict.UNKNOWN_RECEIVER if is_possible else Verdict.OTHER

    def _in_type(self, scope: int, name: str) -> Verdict | None:
        """What a bare name means, if the type around it decides that."""
        unit = self._unit
        bindings = unit.bound(scope, name)
        if self._want == v.TYPE and any(each.is_type_parameter for each in bindings):
            return Verdict.OTHER
        if unit.dialect.implicit_self:
            found = (self._in_lineage(each, name) for each in self._resolver.type_at(unit, scope))
            return min(filter(None, found), default=None)
        if scope == self._scope and self._subject.usage.runs_class_bodies:
            at = self._occurrence.end
            own = [b for b in bindings if b.symbol != f.NO_SYMBOL and b.at <= at]
            return self._of_bindings(own) if own else None
        return None

    def _in_scope(self, scope: int, name: str) -> Verdict | None:
        """What a bare name means, if a function, block, module or file binds it."""
        unit = self._unit
        bindings = [each for each in unit.bound(scope, name) if each.kind != f.NARROWED]
        bindings = v.fitting_use(unit, bindings, v.TYPE) if self._want == v.TYPE else bindings
        if unit.scopes[scope].kind in _LOCAL_SCOPES:
            if not self._subject.usage.assignments_declare:
                bindings = [each for each in bindings if each.at not in self._writes]
            if not unit.dialect.hoists:
                at = self._occurrence.end
                bindings = [b for b in bindings if b.at <= at or b.kind in (f.DEFINED, f.IMPORTED)]
        elif unit.dialect.headers and name not in unit.facts.private:
            return None  # It may only declare what another file defines.
        return self._of_bindings(bindings) if bindings else None

    def _of_bindings(self, bindings: list[Binding]) -> Verdict:
        unit, subject = self._unit, self._subject
        if any(b.symbol != f.NO_SYMBOL and unit.span(b.symbol) in subject.spans for b in bindings):
            return Verdict.MEANT
        taken = [b for b in bindings if b.kind == f.IMPORTED or subject.usage.is_loaded(b.value)]
        return self._of_values(self._resolver.values_of(unit, taken)) if taken else Verdict.OTHER

    def _of_values(self, values: Values) -> Verdict:
        """What follows a variable among the values is only what that variable holds."""
        subject, dialect = self._subject, self._unit.dialect
        for value in (x for each in values for x in self._resolver.unwrap_module(each)):
            if value.span() in subject.spans:
                return Verdict.MEANT
            if value.kind == v.VARIABLE and not dialect.headers:
                return Verdict.OTHER
        if subject.owners or v.spans(values):
            return Verdict.OTHER
        if ABSENT in values and not dialect.shared_packages:
            return Verdict.OUTSIDE_IMPORT
        return Verdict.UNBOUND if UNKNOWN in values else Verdict.OTHER

    def _member(self, receiver: Value, name: str) -> Verdict:
        subject, form = self._subject, self._occurrence.form
        if receiver == UNKNOWN:
            return self._of_unknown(name)
        if receiver.wraps or (receiver.unit is None and receiver.kind != v.PACKAGE):
            return Verdict.OTHER
        if receiver.kind == v.PACKAGE or receiver.scope_kind() in (f.FILE, f.MODULE):
            found = self._resolver.member(receiver, name, self._want)
            if not found and subject.is_open_constant:
                return self._of_open_constant()
            found = found or self._resolver.follow([receiver], [name])
            return Verdict.OTHER if form in _KEYS else self._of_values(found)
        if form is Form.ARGUMENT and not self._takes_fields(receiver):
            return Verdict.OTHER
        if verdict := self._in_lineage(receiver, name):
            return verdict
        if form is Form.KEY_OR_NAME and not subject.owners:
            return self._bare(name)
        return self._of_lacking(receiver, name)

    def _in_lineage(self, receiver: Value, name: str) -> Verdict | None:
        """None if neither the receiver's type nor any of its bases has the member."""
        subject, lineage = self._subject, self._resolver.lineage(receiver)
        is_held = False
        for each in lineage[1:] if receiver.kind == v.PARENT else lineage:
            if each.unit is None:
                continue
            if name in subject.names and type_key(each.unit, each.scope) in subject.owner_keys:
                return Verdict.MEANT
            values = self._resolver.own(each, name, self._want)
            bindings = each.unit.bound(each.scope, name) if self._want != v.TYPE else []
            if each.scope_kind() == f.OBJECT and self._of_values(values) is Verdict.MEANT:
                return Verdict.MEANT  # As in `module.exports = { charge }`.
            is_held = is_held or bool(values or bindings)
            # To assign a field in a method does not hide that of a base.
            hides = any(b.symbol != f.NO_SYMBOL for b in bindings) or (values and not bindings)
            # The parts of a union stand side by side, and none hides another.
            if hides and (not subject.is_of_a_shape or self._derives_from_owner(each)):
                break
        if not is_held:
            return None
        return Verdict.THROUGH_A_BASE if self._is_base(receiver, name) else Verdict.OTHER

    def _derives_from_owner(self, derived: Value) -> bool:
        keys = {type_key(x.unit, x.scope) for x in self._resolver.lineage(derived) if x.unit}
        return not keys.isdisjoint(self._subject.owner_keys)

    def _of_lacking(self, receiver: Value, name: str) -> Verdict:
        """The receiver has no such member, so it is a subtype's, a mixin's or a library's."""
        if self._is_base(receiver, name):
            return Verdict.THROUGH_A_BASE
        if self._subject.is_open_constant and receiver.kind == v.SCOPE:
            return self._of_open_constant()
        lineage = self._resolver.lineage(receiver)
        if LIBRARY in lineage or ABSENT in lineage or receiver.scope_kind() in f.FUNCTIONS:
            return Verdict.OTHER
        makes_its_own = (
            self._occurrence.access is Access.WRITE and self._subject.usage.types_are_values
        )
        is_possible = self._subject.owners and not makes_its_own
        return self._of_unknown(name) if is_possible else Verdict.OTHER

    def _of_unknown(self, name: str) -> Verdict:
        subject, form = self._subject, self._occurrence.form
        if name not in subject.names:
            return Verdict.OTHER
        if form in _KEYS:
            fits = subject.is_of_a_shape or not subject.usage.has_untyped_literals
            is_possible = form is not Form.ARGUMENT and bool(subject.owners) and fits
        else:
            is_possible = bool(subject.owners) or subject.usage.types_are_values
        return Verdict.UNKNOWN_RECEIVER if is_possible else Verdict.OTHER

    def _is_base(self, receiver: Value, name: str) -> bool:
        subject = self._subject
        if receiver.unit is None or receiver.kind != v.OBJECT or name not in subject.names:
            return False
        return type_key(receiver.unit, receiver.scope) in subject.base_keys

    def _takes_fields(self, built: Value) -> bool:
        """Whether a type's constructor is made from its fields, so that keywords name them."""
        constructors = self._resolver.inherited(built, f.NEW, v.ANY)
        own = [each for each in constructors if each.unit and each.kind == v.SCOPE]
        name = self._subject.location.short
        return bool(self._subject.definitions) and not any(
            each.unit and each.unit.bound(each.scope, name) for each in own
        )
