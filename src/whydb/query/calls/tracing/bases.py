"""Tell whether a member of an interface or a base may be the subject at run time."""

from whydb.query.calls import dispatch
from whydb.query.calls import values as v
from whydb.query.calls.dispatch import Request
from whydb.query.calls.hierarchy import as_type
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.values import Value


def leading_to(subject: Subject, receiver: Value, name: str) -> int | None:
    """The span through which it may be: the base's member, or else the base. As for a `Site`."""
    if name not in subject.names or not subject.owners:
        return None
    through = _through_method if subject.is_called else _through_field
    bases = dispatch.with_aliased(subject.types, as_type(receiver))
    return next(filter(None, (through(subject, Request(base, name)) for base in bases)), None)


def _through_method(subject: Subject, request: Request) -> int | None:
    if not dispatch.may_dispatch(subject.types, request):
        return None
    for actual in subject.holders:
        route = dispatch.route_to(subject.types, request, actual)
        if route and not route.targets.isdisjoint(subject.spans):
            return route.through
    return None


def _through_field(subject: Subject, request: Request) -> int | None:
    """A field may have no symbol, so no route ends in it."""
    types, base = subject.types, request.receiver
    declared = v.spans(subject.resolver.inherited(base, request.name, v.ANY)[:1])
    for owner in map(as_type, subject.owners):
        is_named_base = base in types.lineage(owner)
        if owner != base and (declared or is_named_base) and types.is_subtype(owner, base):
            return min(declared or v.spans([base]))
    return None
