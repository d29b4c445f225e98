"""Judge whether a member of some receiver is the subject."""

from whydb.kinds import Access
from whydb.query.calls import values as v
from whydb.query.calls.tracing import bases
from whydb.query.calls.tracing.subject import Subject, type_key
from whydb.query.calls.tracing.verdicts import Verdict, of_open_constant, of_values
from whydb.query.calls.values import ABSENT, LIBRARY, UNKNOWN, Value
from whydb.sources.code import facts as f
from whydb.sources.code.occurrences.records import Form, Occurrence

_KEYS = (Form.KEY, Form.KEY_OR_NAME, Form.ARGUMENT)


class MemberJudge:
    """`through` is set once a verdict has been THROUGH_A_BASE."""

    def __init__(self, subject: Subject, occurrence: Occurrence, want: int) -> None:
        self._subject, self._resolver = subject, subject.resolver
        self._occurrence, self._want = occurrence, want
        self.through: int | None = None

    def of(self, receiver: Value, name: str) -> Verdict | None:
        """None for the key of a literal that turns out to be a plain name."""
        subject, form = self._subject, self._occurrence.form
        if receiver == UNKNOWN:
            return self._of_unknown(name)
        if receiver.wraps and form is Form.FIELD and subject.usage.containers_are_pointers:
            return self.of(receiver._replace(wraps=()), name)
        if receiver == ABSENT and self._follows_its_home():
            return Verdict.OUTSIDE_IMPORT
        if receiver.wraps or (receiver.unit is None and receiver.kind != v.PACKAGE):
            return Verdict.OTHER
        if receiver.kind == v.PACKAGE or receiver.scope_kind() in (f.FILE, f.MODULE):
            found = self._resolver.member(receiver, name, self._want)
            if not found and subject.is_open_constant:
                return of_open_constant(self._subject)
            found = found or self._resolver.follow([receiver], [name])
            return Verdict.OTHER if form in _KEYS else of_values(self._subject, found)
        if form is Form.ARGUMENT and not self._takes_fields(receiver):
            return Verdict.OTHER
        if verdict := self.in_lineage(receiver, name):
            return verdict
        if form is Form.KEY_OR_NAME and not subject.owners:
            return None
        return self._of_lacking(receiver, name)

    def in_lineage(self, receiver: Value, name: str) -> Verdict | None:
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
            if each.scope_kind() == f.OBJECT and of_values(self._subject, values) is Verdict.MEANT:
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

    def _follows_its_home(self) -> bool:
        """Whether the name before it is that of the subject's type, file or a folder above."""
        location = self._subject.location
        homes = {*location.path.rpartition(".")[0].split("/"), self._subject.parent.short}
        return any(len(chain) > 1 and chain[-2] in homes for chain in self._occurrence.chains)

    def _derives_from_owner(self, derived: Value) -> bool:
        keys = {type_key(x.unit, x.scope) for x in self._resolver.lineage(derived) if x.unit}
        return not keys.isdisjoint(self._subject.owner_keys)

    def _of_lacking(self, receiver: Value, name: str) -> Verdict:
        """The receiver has no such member, so it is a subtype's, a mixin's or a library's."""
        if self._is_base(receiver, name):
            return Verdict.THROUGH_A_BASE
        if self._subject.is_open_constant and receiver.kind == v.SCOPE:
            return of_open_constant(self._subject)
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
        if receiver.scope_kind() not in f.TYPES or not self._is_dispatched(receiver):
            return False
        through = bases.leading_to(self._subject, receiver, name)
        self.through = self.through or through
        return through is not None

    def _is_dispatched(self, receiver: Value) -> bool:
        """Java's `Shape::area` runs any shape's method, and Python's `Shape.area` just one."""
        subject = self._subject
        if receiver.kind != v.SCOPE or not subject.is_called:
            return receiver.kind == v.OBJECT
        symbol = subject.types.symbol_of(receiver)
        written = {chain[-2] for chain in self._occurrence.chains if len(chain) > 1}
        return not (subject.usage.types_are_values and symbol and symbol.short in written)

    def _takes_fields(self, built: Value) -> bool:
        """Whether a type's constructor is made from its fields, so that keywords name them."""
        constructors = self._resolver.inherited(built, f.NEW, v.ANY)
        own = [each for each in constructors if each.unit and each.kind == v.SCOPE]
        name = self._subject.location.short
        return bool(self._subject.definitions) and not any(
            each.unit and each.unit.bound(each.scope, name) for each in own
        )
