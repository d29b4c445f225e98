"""`uses`."""

from collections import Counter
from typing import Annotated

from whydb.arguments import Help, check_limit
from whydb.caps import Totals
from whydb.query.calls.answer import text_of_line
from whydb.query.calls.result import Confidence
from whydb.query.calls.tracing import accounting, fields, listing
from whydb.query.shared.locating import locate_code
from whydb.query.shared.reader import Reader
from whydb.query.uses.result import Use, Uses
from whydb.refs import Location

Guesses = Annotated[bool, Help("Also list the uses that match only a common name.")]


def uses(reader: Reader, ref: str, *, limit: int = 10, guesses: Guesses = False) -> Uses:
    """List where a function, type, constant or field is written, called, read or imported.

    Writes come first. A field may be one that is only ever assigned, as `self.count` is.
    """
    check_limit(limit)
    subject, totals = _locate(reader, ref), Totals()
    found = listing.uses_of(reader, subject)
    if guesses:
        found = found._replace(listed=found.listed + found.guesses, guesses=[])
    shown = tuple(
        _use(reader, each, subject.short) for each in totals.cut("uses", found.listed, limit)
    )
    resolved = sum(each.resolved for each in found.listed)
    totals.update(
        Counter(each.access.value for each in found.listed),
        resolved=resolved,
        possible=len(found.listed) - resolved,
        guesses=len(found.guesses),
        untraced=found.untraced,
    )
    account = accounting.of_uses(reader, found)
    account.warn()
    return Uses(
        ref=subject.ref,
        uses=shown,
        unresolved=found.by_name + found.untraced,
        unlisted=account.record(totals, limit),
        totals=totals,
    )


def _locate(reader: Reader, ref: str) -> Location:
    """A line that assigns a field stands for that field, and not for the method around it."""
    subject = locate_code(reader, ref)
    place = reader.resolver.resolve(ref).found
    field = fields.assigned_at(reader, place) if place else None
    return locate_code(reader, field.ref) if field else subject


def _use(reader: Reader, use: listing.TracedUse, name: str) -> Use:
    user = listing.user_of(reader, use)
    return Use(
        ref=user.ref,
        path=use.path,
        line=use.line,
        symbol=user.symbol,
        access=use.access.value,
        confidence=(Confidence.RESOLVED if use.resolved else Confidence.POSSIBLE).value,
        text=text_of_line(reader, use.path, use.line, name),
        through=None if use.through is None else reader.index.symbols.get(use.through).ref,
    )
