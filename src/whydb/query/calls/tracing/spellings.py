"""Read another spelling of the subject as its own name: `[Audit]` as `AuditAttribute`."""

from whydb.kinds import Access
from whydb.linking.units import Unit
from whydb.query.calls.tracing.subject import Subject
from whydb.sources.code.occurrences.records import Form, Occurrence

_WRITING_ACCESSORS = ("set", "with")


def respelt(subject: Subject, unit: Unit, occurrence: Occurrence) -> Occurrence | None:
    """None if the word is no spelling of the subject where it stands."""
    name = subject.location.short
    is_other_case = any(x.ignores_case and x.matches(occurrence.word) for x in subject.spellings)
    chains = tuple((*chain[:-1], name) for chain in occurrence.chains)
    if is_other_case:
        return occurrence._replace(word=name, chains=chains) if chains else None
    if name not in occurrence.stands_for or _has_its_own_meaning(subject, unit, occurrence):
        return None
    access = _access(subject, occurrence)
    return occurrence._replace(form=Form.NAME, word=name, chains=chains, access=access)


def _access(subject: Subject, occurrence: Occurrence) -> Access:
    """An accessor reads or writes its field, and to use a property is to call its accessor."""
    if subject.is_read:
        return Access.WRITE if occurrence.word.startswith(_WRITING_ACCESSORS) else Access.READ
    return Access.CALL if subject.is_called else occurrence.access


def _has_its_own_meaning(subject: Subject, unit: Unit, occurrence: Occurrence) -> bool:
    """Whether it names a variable, or another member that is written in the same language."""
    if subject.is_type or subject.built:
        return False
    scope = unit.scope_at(occurrence.start)
    for chain in occurrence.chains:
        values = subject.resolver.prefix(unit, list(chain), len(chain), scope, occurrence.start)
        named = [each for each in values if each.span() is not None]
        if any(each.span() in subject.spans for each in named):
            return False
        if any(each.unit and type(each.unit.dialect) is type(unit.dialect) for each in named):
            return True
        if len(chain) == 1 and any(unit.bound(each, chain[0]) for each in unit.outward(scope)):
            return True
    return False
