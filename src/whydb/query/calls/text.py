"""Callers and callees as text."""

from collections.abc import Callable, Mapping, Sequence

from whydb.query.calls.result import Callees, Callers, CallSite, Confidence
from whydb.render.page import Block, Item, Page
from whydb.render.safe import name, one_line

_TEXT_WIDTH = 90
_SHARES = {Confidence.RESOLVED: 3.0, Confidence.POSSIBLE: 1.0}  # Of the budget.


def callers(result: Callers) -> Page:
    lead = f"{_count(result.totals[Confidence.RESOLVED])} of {name(result.ref)}"
    if possible := result.totals[Confidence.POSSIBLE]:
        lead += f", and {possible} possible"
    if result.unresolved:
        lead += f"; {_count(result.unresolved)} by that name could not be traced"
    return Page(_blocks(result.callers, result.totals, _caller), lead + _guesses(result.totals))


def callees(result: Callees) -> Page:
    lead = f"{_count(result.totals['callees'])} from {name(result.ref)} to the project's code"
    if result.unresolved:
        lead += f"; {_count(result.unresolved)} could not be traced"
    return Page(_blocks(result.callees, result.totals, _callee), lead + _guesses(result.totals))


def _count(calls: int) -> str:
    return "1 call" if calls == 1 else f"{calls} calls"


def _guesses(totals: Mapping[str, int]) -> str:
    if not totals["guesses"]:
        return ""
    return f"\nnot listed: {totals['guesses']} matching only a common name; --guesses lists them"


def _through(site: CallSite) -> str:
    return f"  (through {_short(site.through)})" if site.through else ""


def _blocks(
    sites: Sequence[CallSite], totals: Mapping[str, int], line: Callable[[CallSite], str]
) -> list[Block]:
    return [
        Block(kind, [Item(line(s)) for s in sites if s.confidence == kind], totals[kind], share)
        for kind, share in _SHARES.items()
    ]


def _caller(site: CallSite) -> str:
    place = f"{name(site.path)}:{site.line}" + (f" {site.symbol}" if site.symbol else "")
    place += _through(site)
    if site.depth > 1:
        return f"{place}  (depth {site.depth}, calls {_short(site.via)})"
    return f"{place}  {one_line(site.text, _TEXT_WIDTH)}"


def _callee(site: CallSite) -> str:
    callee = name(site.ref) + _through(site)
    if site.depth > 1:
        return f"{callee}  (depth {site.depth}, line {site.line} in {_short(site.via)})"
    return f"{callee}  line {site.line}"


def _short(ref: str) -> str:
    return name(ref.rpartition("::")[2])
