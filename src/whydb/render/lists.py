"""The lists that several answers have, as text."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from whydb.caps import some
from whydb.render import hits
from whydb.render.page import Block, Item
from whydb.render.safe import name, one_line, quoted

if TYPE_CHECKING:
    from whydb.results.candidate import Candidate
    from whydb.results.hits import Hit
    from whydb.results.problem import Problem
    from whydb.results.related import Related
    from whydb.results.repositories import Dependent

_RULES_SHOWN = 3
_COMMANDS_SHOWN = 3  # The best tests have their commands in the text; in JSON, all do.


def rules(found: Sequence[Hit], total: int, *, all_scoped: bool = False) -> Block:
    """With `all_scoped`, the instruction files for just this code do not count against the cut.

    A short one shows its text, since its title is often only its file's name.
    """
    scoped = [hit for hit in found if hit.via]
    items = [hits.item(hit, snippet=hit in scoped and hit.snippet[-1:] != "…") for hit in found]
    shown = _RULES_SHOWN + (len(scoped) if all_scoped else 0)
    return Block("rules", items, total).cut(shown)


def candidates(found: Iterable[Candidate]) -> list[Item]:
    return [Item(f"{name(each.ref)}  L{each.line}  {one_line(each.reason)}") for each in found]


def related(found: Sequence[Related], best_reasons: int = 3) -> list[Item]:
    def line(each: Related) -> str:
        why = one_line("; ".join(each.reasons[:best_reasons]), 240)
        return "  ".join(
            filter(None, (name(each.ref), hits.state(each.state), why, hits.age(each.published)))
        )

    return [Item(line(each)) for each in found]


def tests(found: Sequence[Related], best_reasons: int) -> list[Item]:
    items = related(found, best_reasons)
    for position, test in enumerate(found[:_COMMANDS_SHOWN]):
        if test.command:
            items[position] = Item(f"{items[position].text}\n  $ {test.command}")
        elif test.cases:
            named = one_line(", ".join(quoted(case, 80) for case in test.cases), 600)
            items[position] = Item(f"{items[position].text}\n  cases: {named}")
    return items


def dependents(found: Sequence[Dependent] | None) -> Block:
    def line(each: Dependent) -> str:
        asks = "imports it, and no manifest asks for it"
        if each.package is not None:
            asks = (
                f"asks for {one_line(f'{each.package} {each.version}')} in {name(each.ref or '')}"
            )
        files = {None: "not looked into", 0: "nothing found", 1: "1 file"}.get(each.files)
        parts = (each.repository, files or f"{each.files} files", asks, hits.age(each.published))
        return "  ".join(filter(None, parts))

    return Block(
        "repositories that use this one", [Item(line(each)) for each in found or ()], share=2
    )


def guesses(counts: Mapping[str, int] | None) -> str:
    """A line on the calls that match only a common name, by the ref of what they may call."""
    if not counts:
        return ""
    total = sum(counts.values())
    calls = "1 call" if total == 1 else f"{total} calls"
    most = sorted(counts, key=lambda ref: -counts[ref])
    if len(most) == 1:
        way = f"`callers {name(most[0])} --guesses` lists them"
    else:
        way = f"`callers REF --guesses` lists them for {some([name(ref) for ref in most], 2)}"
    return f"not listed: {calls} matching only a common name; {way}"


def problems(found: Iterable[Problem], total: int = 0) -> Block:
    def line(problem: Problem) -> str:
        place = name(problem.path) + (f":{problem.line}" if problem.line else "")
        return f"{place}  {one_line(problem.message, 400)}"

    return Block("problems", [Item(line(problem)) for problem in found], total)


def coverage(covered: int, files: int) -> str:
    return f"embedded: {covered:,} of {files:,} files and notes"
