"""Tell whether the subject may be called by code in which the project does not write its name."""

from whydb.query.calls.tracing.reasons import Doubt, Doubted
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.values import Value
from whydb.sources.code import facts as f


def unnamed_calls(subject: Subject, *, has_users: bool) -> list[Doubted]:
    """A doubt at its definition. A library is worth naming only if nothing else uses it."""
    place = subject.location
    if not subject.is_called or subject.built:
        return []
    if any(map(subject.usage.is_called_implicitly, subject.described)):
        return [Doubted(place.path, place.line, Doubt.IMPLICIT)]
    if not has_users and _may_be_a_hook(subject):
        return [Doubted(place.path, place.line, Doubt.LIBRARY_CALLER)]
    return []


def _may_be_a_hook(subject: Subject) -> bool:
    hooks = subject.usage.library_methods
    if hooks and subject.owners and hooks.fullmatch(subject.location.short):
        return True
    return subject.has_foreign_base or any(_is_foreign_object(subject, x) for x in subject.owners)


def _is_foreign_object(subject: Subject, owner: Value) -> bool:
    """As `app` is in `app.onerror = () => {}`, if it is not known to be the project's."""
    if not (owner.unit and subject.usage.types_are_values and owner.scope_kind() == f.EXTENSION):
        return False
    values = subject.resolver.values_of(owner.unit, owner.unit.bound(owner.scope, f.OWNER))
    return any(each.unit is None for each in values)
