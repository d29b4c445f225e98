"""Gather what ties other files to a symbol: calls, overrides, subtypes and other uses."""

from whydb.query.calls import mentions, overrides, relatives, walk
from whydb.query.calls.enclosing import functions_around
from whydb.query.calls.walk import Step
from whydb.query.impact.signals import Evidence, Gathered, Signal
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.refs import Location

_USE = 0.7  # The strength of a use that is no call.


def gather(reader: Reader, subject: Location, depth: int, gathered: Gathered) -> None:
    """The callers of a function count also for what is defined inside it."""
    for called in (subject, *functions_around(reader, subject)):
        found = walk.to_callers(reader, called, depth)
        for step in found.steps:
            _add_call(reader, gathered.evidence[step.site.path], step, is_around=called != subject)
        if count := sum(step.depth == 1 for step in found.guesses):
            gathered.guesses[called.ref] = count
    _add_relatives(reader, subject, gathered.evidence)


def _add_call(reader: Reader, evidence: Evidence, step: Step, *, is_around: bool) -> None:
    site = step.site
    names = {"caller": step.far_end.name, "callee": step.near_end.name}
    if step.depth > 1:
        if site.resolved:
            evidence.add(Signal.REACHES_IT, 1 / step.depth, Reason(Why.CALLS, **names))
    elif site.resolved:
        why = Why.CALLS_AROUND_IT if is_around else Why.CALLS_IT
        evidence.add(Signal.CALLS_IT, 1.0, Reason(why, **names))
    elif site.through is None:
        why = Why.MAY_CALL if is_around else Why.MAY_CALL_IT
        evidence.add(Signal.MAY_CALL_IT, 1.0, Reason(why, **names))
    else:
        through = reader.index.symbols.get(site.through)
        why = Why.MAY_CALL_THROUGH if is_around else Why.MAY_CALL_IT_THROUGH
        reason = Reason(why, **names, through=through.name, through_ref=through.ref)
        evidence.add(Signal.DISPATCHES_TO_IT, 1.0, reason)
    evidence.line = evidence.line or site.line


def _add_relatives(reader: Reader, subject: Location, on: dict[str, Evidence]) -> None:
    symbols = reader.index.symbols
    spans = [span.id for span in symbols.definitions(subject)]
    for span in overrides.overriding(reader, spans):
        on[span.path].add(Signal.CALLS_IT, 1.0, Reason(Why.OVERRIDES_IT, symbol=span.name))
    for span in symbols.with_ids(relatives.subtypes(reader, spans)):
        on[span.path].add(Signal.CALLS_IT, 1.0, Reason(Why.EXTENDS_IT, symbol=span.name))
    for span in overrides.overridden(reader, spans):
        reason = Reason(Why.OVERRIDDEN_BY_IT, symbol=span.name)
        on[span.path].add(Signal.OVERRIDDEN_BY_IT, 1.0, reason)
    for path in mentions.users(reader, spans):
        on[path].add(Signal.NAMES_IT, _USE, None if on[path].reasons else Reason(Why.USES_IT))
