"""Callers and callees as text."""

from collections.abc import Callable, Mapping, Sequence

from whydb import refs
from whydb.query.calls.result import Callees, Callers, CallSite, Confidence
from whydb.render import lists
from whydb.render.page import Block, Item, Page
from whydb.render.safe import name, one_line

TEXT_WIDTH = 90
_SHARES = {Confidence.RESOLVED: 3.0, Confidence.POSSIBLE: 1.0}  # Of the budget.


def callers(result: Callers) -> Page:
    lead = lead_of(result.ref, result.totals, "call")
    return Page(
        [*_blocks(result.callers, result.totals, _caller), lists.dependents(result.dependents)],
        lead,
    )


def callees(result: Callees) -> Page:
    lead = f"{_count(result.totals['callees'])} from {name(result.ref)} to the project's code"
    if result.unresolved:
        lead += f"; {_count(result.unresolved)} could not be traced"
    return Page(_blocks(result.callees, result.totals, _callee), lead + _guesses(result.totals))


def lead_of(ref: str, totals: Mapping[str, int], noun: str) -> str:
    """The counts of an answer about calls or uses."""
    lead = f"{_count(totals[Confidence.RESOLVED], noun)} of {name(ref)}"
    if possible := totals[Confidence.POSSIBLE]:
        lead += f", and {possible} possible"
    if untraced := totals["untraced"]:
        other = "other " if totals[Confidence.RESOLVED] or totals[Confidence.POSSIBLE] else ""
        lead += f"; {_count(untraced, other + noun)} by that name could not be traced"
    others = []
    if doubted := totals.get("not_understood"):
        others.append(f"{doubted} not understood (see the warnings)")
    if dismissed := totals.get("ruled_out"):
        others.append(f"{dismissed} ruled out")
    lead += _guesses(totals)
    return f"{lead}\nfiles with the name: {', '.join(others)}" if others else lead


def _count(number: int, noun: str = "call") -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def _guesses(totals: Mapping[str, int]) -> str:
    if not totals["guesses"]:
        return ""
    return f"\nnot listed: {totals['guesses']} matching only a common name; --guesses lists them"


def place_of(repository: str | None, path: str, line: int, symbol: str | None) -> str:
    address = refs.address_of(repository) if repository else ""
    return f"{name(address + path)}:{line}" + (f" {symbol}" if symbol else "")


def through(ref: str | None) -> str:
    return f"  (through {_short(ref)})" if ref else ""


def _blocks(
    sites: Sequence[CallSite], totals: Mapping[str, int], line: Callable[[CallSite], str]
) -> list[Block]:
    return [
        Block(kind, [Item(line(s)) for s in sites if s.confidence == kind], totals[kind], share)
        for kind, share in _SHARES.items()
    ]


def _caller(site: CallSite) -> str:
    place = place_of(site.repository, site.path, site.line, site.symbol) + through(site.through)
    if site.depth > 1:
        return f"{place}  (depth {site.depth}, calls {_short(site.via)})"
    return f"{place}  {one_line(site.text, TEXT_WIDTH)}"


def _callee(site: CallSite) -> str:
    callee = name(site.ref) + through(site.through)
    if site.depth > 1:
        return f"{callee}  (depth {site.depth}, line {site.line} in {_short(site.via)})"
    return f"{callee}  line {site.line}"


def _short(ref: str) -> str:
    return name(ref.rpartition("::")[2])
