"""Gather the files that write or read a field or a constant, or name a type."""

from whydb.kinds import Access
from whydb.query.calls.tracing import accounting, listing
from whydb.query.impact.signals import Gathered, Signal
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.refs import Location

_RESOLVED = {
    Access.WRITE: (Signal.WRITES_IT, Why.WRITES_IT),
    Access.READ: (Signal.READS_IT, Why.READS_IT),
    Access.CALL: (Signal.CALLS_IT, Why.CALLS_IT),
    Access.VALUE: (Signal.READS_IT, Why.PASSES_IT),
    Access.TYPE: (Signal.NAMES_IT, Why.HAS_IT_AS_TYPE),
}


def gather(reader: Reader, subject: Location, gathered: Gathered) -> None:
    found = listing.uses_of(reader, subject)
    for use in found.listed:
        if use.access not in _RESOLVED:
            continue
        signal, why = _RESOLVED[use.access]
        if not use.resolved:
            signal = Signal.MAY_CALL_IT
            why = Why.MAY_WRITE_IT if use.access is Access.WRITE else Why.MAY_USE_IT
        evidence = gathered.evidence[use.path]
        if not evidence.has(signal):
            evidence.add(signal, 1.0, Reason(why, caller=listing.user_of(reader, use).name))
            evidence.line = evidence.line or use.line
    if found.guesses:
        gathered.guesses[subject.ref] = len(found.guesses)


def warn_of_doubts(reader: Reader, subject: Location) -> None:
    """Matches of a common name are left out, since the answer counts them."""
    accounting.of_uses(reader, listing.uses_of(reader, subject)._replace(guesses=[])).warn()
