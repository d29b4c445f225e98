"""Judge whether one occurrence of a name means the subject. Knows no language.

The resolver says what value a name has. Here the question is what the name itself is bound to: a
local variable that holds a copy of a field is no use of that field.
"""

from collections.abc import Set

from whydb.kinds import Access, SymbolKind
from whydb.linking.units import Unit
from whydb.patterns import pattern
from whydb.query.calls import values as v
from whydb.query.calls.tracing.foreign import Foreign, how_foreign
from whydb.query.calls.tracing.members import MemberJudge
from whydb.query.calls.tracing.options import is_data_key
from whydb.query.calls.tracing.receivers import receivers_of
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.tracing.verdicts import Judgement, Verdict, of_open_constant, of_values
from whydb.query.calls.values import LIBRARY, UNKNOWN
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding, Chain
from whydb.sources.code.occurrences.records import Form, Occurrence

_LOCAL_SCOPES = f.FUNCTIONS | {f.BLOCK}
_WANTED = {Access.TYPE: v.TYPE, Access.CALL: v.CALLED}
_LAST_STEP = {Access.TYPE: f.INSTANCE, Access.CALL: f.CALL}
_PATH_SEPARATOR = pattern(r"\.|::")


def judge(subject: Subject, unit: Unit, occurrence: Occurrence, writes: Set[int]) -> Judgement:
    """`writes` are the bytes at which the file's assignments to the name end."""
    if not _fits(subject, occurrence):
        return Judgement(Verdict.OTHER)
    if subject.built and subject.location.short in occurrence.stands_for:
        return Judgement(Verdict.MEANT)  # `[Audit]` calls the constructor of `AuditAttribute`.
    judging = _Judging(subject, unit, occurrence, writes)
    verdict = min(map(judging.chain, occurrence.chains), default=Verdict.OTHER)
    return Judgement(
        verdict, judging.members.through if verdict is Verdict.THROUGH_A_BASE else None
    )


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
        self.members = MemberJudge(subject, occurrence, self._want)

    def chain(self, chain: Chain) -> Verdict:
        *receiver, name = chain
        if self._subject.usage.ignores_case:
            name = self._subject.location.short
        if self._occurrence.form is Form.IMPORT:
            return self._imported(name)
        if self._subject.is_component_data and is_data_key(self._unit, self._occurrence):
            return Verdict.MEANT if self._unit is self._subject.home else Verdict.OTHER
        if not receiver:
            return self._bare(name)
        values = receivers_of(
            self._resolver, self._unit, chain, self._scope, self._occurrence.start
        )
        verdicts = [self.members.of(value, name) or self._bare(name) for value in values]
        if LIBRARY in values and name in self._subject.names:
            verdicts.append(self._of_foreign(receiver, name))
        return min(verdicts)

    def _of_foreign(self, receiver: list[str], name: str) -> Verdict:
        subject, embeds = self._subject, self._subject.types.rules.embeds
        at = self._occurrence.start
        foreign = how_foreign(self._resolver, self._unit, receiver, self._scope, at)
        if foreign is Foreign.CERTAIN or self._occurrence.form not in (Form.NAME, Form.FIELD):
            return Verdict.OTHER
        # Without generics in wide use, what a Go library gives is of the type that it declares.
        if foreign is Foreign.PASSED_ON and not embeds:
            return self.members.of(UNKNOWN, name) or Verdict.OTHER
        may_implement = name[0].isupper() if embeds else subject.has_foreign_base
        is_method = subject.is_called and subject.owners and not subject.built
        return Verdict.LIBRARY_TYPE if is_method and may_implement else Verdict.OTHER

    def _imported(self, name: str) -> Verdict:
        unit, verdicts = self._unit, [Verdict.OTHER]
        for binding in unit.facts.bindings:
            if binding.kind == f.IMPORTED and (
                self._occurrence.start <= binding.at < self._occurrence.end
            ):
                imported = unit.facts.imports[binding.link]
                path = _PATH_SEPARATOR.split(imported.module)
                if name in (binding.name, f.imported_name(imported)):
                    verdicts.append(
                        of_values(self._subject, self._resolver.values_of(unit, [binding]))
                    )
                if name in path and not imported.name:  # As `Color` is in `use Color::Red`.
                    root = [f.ROOT] if unit.dialect.shared_packages else []
                    steps = [*root, *path[: path.index(name) + 1]]
                    values = self._resolver.prefix(
                        unit, steps, len(steps), f.FILE_SCOPE, binding.at
                    )
                    if of_values(self._subject, values) is Verdict.MEANT:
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
            return of_values(self._subject, values)
        if subject.is_component_data and unit is subject.home:
            return Verdict.MEANT  # Its template names it bare.
        if subject.is_open_constant:
            return of_open_constant(self._subject)
        if subject.owners and unit.dialect.implicit_self:
            return self._without_receiver(name)
        is_known = subject.owners or name in subject.usage.built_ins
        # Where files share packages, a name of the project's would have been found.
        return Verdict.OTHER if is_known or unit.dialect.shared_packages else Verdict.UNBOUND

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
            found = (
                self.members.in_lineage(each, name) for each in self._resolver.type_at(unit, scope)
            )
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
        return (
            of_values(self._subject, self._resolver.values_of(unit, taken))
            if taken
            else Verdict.OTHER
        )
