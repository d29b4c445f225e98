"""`callers` and `callees`."""

from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help, check_depth, check_limit
from whydb.caps import Totals
from whydb.deferred import deferred
from whydb.query.calls import walk
from whydb.query.calls.result import Callees, Callers, CallSite, Confidence, Unlisted
from whydb.query.calls.walk import Step, Walk, WalkWithReader
from whydb.query.shared.locating import locate_code
from whydb.query.shared.reader import Reader
from whydb.refs import Location

if TYPE_CHECKING:
    from whydb.query.across import dependencies
    from whydb.query.calls import across
    from whydb.query.calls.tracing import accounting
else:
    across = deferred("whydb.query.calls.across")
    dependencies = deferred("whydb.query.across.dependencies")
    accounting = deferred("whydb.query.calls.tracing.accounting")

_TEXT_CHARACTERS = 160

Depth = Annotated[int, Help("Follow resolved calls this many steps.", "N")]
Guesses = Annotated[bool, Help("Also list the calls that match only a common name.")]


def callers(
    reader: Reader, ref: str, *, depth: Depth = 1, limit: int = 10, guesses: Guesses = False
) -> Callers:
    """List the calls of a symbol, or those from other files into a file.

    The surest come first. A call is resolved on evidence. It is possible if it goes through an
    interface or a base, or if just a method's name matches. Common names are only counted.
    """
    check_limit(limit)
    subject, totals = locate_code(reader, ref), Totals()
    found = walk.to_callers(reader, subject, check_depth(depth))
    found = found.with_guesses() if guesses else found
    elsewhere = (
        across.callers(reader, subject, found, depth=depth, guesses=guesses)
        if reader.others
        else []
    )
    every = [WalkWithReader(reader, found), *elsewhere]
    steps = across.surest_first(every) if elsewhere else [(reader, x) for x in found.steps]
    sites = tuple(_site(*each) for each in totals.cut("callers", steps, limit))
    totals.update(_count_by_confidence([step for _, step in steps]))
    totals["guesses"] = sum(len(each.walk.guesses) for each in every)
    totals["untraced"] = sum(_count_untraced(each.walk) for each in every)
    return Callers(
        ref=subject.ref,
        callers=sites,
        unresolved=sum(each.walk.unresolved for each in every),
        unlisted=_account(reader, subject, found, totals, limit) if subject.symbol else None,
        dependents=dependencies.users_of(reader).records() if reader.others else None,
        totals=totals,
    )


def callees(
    reader: Reader, ref: str, *, depth: Depth = 1, limit: int = 10, guesses: Guesses = False
) -> Callees:
    """List what a symbol or a file calls in the project's own code."""
    check_limit(limit)
    subject, totals = locate_code(reader, ref), Totals()
    if reader.others and (libraries := dependencies.libraries_of(reader)):
        reader = dependencies.joined(reader, libraries)
    found = walk.to_callees(reader, subject, check_depth(depth))
    found = found.with_guesses() if guesses else found
    sites = tuple(_site(reader, step) for step in totals.cut("callees", found.steps, limit))
    totals.update(_count_by_confidence(found.steps), guesses=len(found.guesses))
    return Callees(ref=subject.ref, callees=sites, unresolved=found.unresolved, totals=totals)


def text_of_line(reader: Reader, path: str, line: int, name: str) -> str:
    return reader.line_naming(path, line, name).strip()[:_TEXT_CHARACTERS]


def _account(
    reader: Reader, subject: Location, found: Walk, totals: Totals, limit: int
) -> Unlisted:
    account = accounting.of_calls(
        reader,
        subject,
        listed=[step.site for step in found.steps if step.depth == 1],
        guesses=[step.site for step in found.guesses if step.depth == 1],
    )
    account.warn()
    return account.record(totals, limit)


def _count_untraced(found: Walk) -> int:
    """The unresolved calls that are not also listed, or counted, as matches of the name."""
    sites = (step.site for step in (*found.steps, *found.guesses))
    by_name = sum(not site.resolved and site.through is None for site in sites)
    return max(found.unresolved - by_name, 0)


def _count_by_confidence(steps: list[Step]) -> dict[str, int]:
    resolved = sum(step.site.resolved for step in steps)
    return {Confidence.RESOLVED.value: resolved, Confidence.POSSIBLE.value: len(steps) - resolved}


def _site(reader: Reader, step: Step) -> CallSite:
    site = step.site
    called = reader.index.symbols.get(site.callee).short
    return CallSite(
        ref=step.far_end.ref,
        path=site.path,
        line=site.line,
        symbol=step.far_end.symbol,
        depth=step.depth,
        confidence=(Confidence.RESOLVED if site.resolved else Confidence.POSSIBLE).value,
        via=step.near_end.ref,
        text=text_of_line(reader, site.path, site.line, called),
        through=None if site.through is None else reader.index.symbols.get(site.through).ref,
    )
