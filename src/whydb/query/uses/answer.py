"""`uses`."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help, check_limit
from whydb.caps import Totals
from whydb.deferred import deferred
from whydb.query.calls.answer import text_of_line
from whydb.query.calls.result import Confidence
from whydb.query.calls.tracing import accounting, fields, listing
from whydb.query.shared.locating import locate_code
from whydb.query.shared.reader import Reader
from whydb.query.uses.result import Use, Uses
from whydb.refs import Location

if TYPE_CHECKING:
    from whydb.query.across import dependencies
    from whydb.query.uses import across
else:
    across = deferred("whydb.query.uses.across")
    dependencies = deferred("whydb.query.across.dependencies")

Guesses = Annotated[bool, Help("Also list the uses that match only a common name.")]


def uses(reader: Reader, ref: str, *, limit: int = 10, guesses: Guesses = False) -> Uses:
    """List where a function, type, constant or field is written, called, read or imported.

    Writes come first. A field may be one that is only ever assigned, as `self.count` is.
    """
    check_limit(limit)
    subject, totals = _locate(reader, ref), Totals()
    found = listing.uses_of(reader, subject)
    elsewhere = across.uses(reader, found, guesses=guesses) if reader.others else []
    found = found.with_guesses() if guesses else found
    every = [found, *(each for _, each in elsewhere)]
    listed = [(reader, use) for use in found.listed]
    listed = across.writes_first(listed, elsewhere) if elsewhere else listed
    shown = tuple(_use(*each, subject.short) for each in totals.cut("uses", listed, limit))
    resolved = sum(use.resolved for _, use in listed)
    totals.update(
        Counter(use.access.value for _, use in listed),
        resolved=resolved,
        possible=len(listed) - resolved,
        guesses=sum(len(each.guesses) for each in every),
        untraced=sum(each.untraced for each in every),
    )
    account = accounting.of_uses(reader, found)
    account.warn()
    return Uses(
        ref=subject.ref,
        uses=shown,
        unresolved=sum(each.by_name + each.untraced for each in every),
        unlisted=account.record(totals, limit),
        dependents=dependencies.users_of(reader).records() if reader.others else None,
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
