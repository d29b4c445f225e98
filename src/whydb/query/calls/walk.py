"""Walk the call graph from a symbol or a file, level by level."""

from collections.abc import Callable
from typing import NamedTuple

from whydb import limits
from whydb.errors import InputError
from whydb.kinds import Role
from whydb.query.calls.enclosing import functions_around
from whydb.query.calls.sites import Site, Sites, calls_from, calls_to
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind

_WIDEST_LEVEL = 300


class Step(NamedTuple):
    """A call that the walk has reached."""

    depth: int
    site: Site
    far_end: Location  # The caller on a walk to callers, else the callee.
    near_end: Location


class Walk(NamedTuple):
    steps: list[Step]  # The nearest and the surest first, and the product's before its tests'.
    unresolved: int
    guesses: list[Step]  # Left out of `steps`, since only a common name matches.

    def with_guesses(self) -> "Walk":
        return self._replace(steps=self.steps + self.guesses, guesses=[])


class WalkWithReader(NamedTuple):
    """A walk, and the reader whose ids and paths it has."""

    reader: Reader
    walk: Walk


def to_callers(reader: Reader, subject: Location, depth: int) -> Walk:
    """For a file, the calls from other files to any of its symbols."""
    return _walk(reader, subject, depth, _callers_of, far_end_of=lambda site: site.caller)


def to_callees(reader: Reader, subject: Location, depth: int) -> Walk:
    return _walk(reader, subject, depth, _callees_of, far_end_of=lambda site: site.callee)


def _callers_of(reader: Reader, code: Location) -> Sites:
    if code.kind is RefKind.SYMBOL:
        return calls_to(reader, [span.id for span in reader.index.symbols.definitions(code)])
    found = calls_to(reader, [span.id for span in reader.index.symbols.inside(code)])
    return found._replace(sites=[site for site in found.sites if site.path != code.path])


def _callees_of(reader: Reader, code: Location) -> Sites:
    parts = [span.location for span in reader.index.symbols.definitions(code)] or [code]
    found = [calls_from(reader, part, dispatched=True) for part in parts]
    return Sites(
        [site for each in found for site in each.sites], sum(each.unresolved for each in found)
    )


def _walk(
    reader: Reader,
    subject: Location,
    depth: int,
    sites_of: Callable[[Reader, Location], Sites],
    far_end_of: Callable[[Site], int | None],
) -> Walk:
    """Only resolved calls are followed further, so that no guess is built on."""
    file = reader.index.files.at(subject.path)
    if file is None or not reader.index.graph.has_facts(file.id):
        raise InputError(
            f"{subject.ref} has no call graph. Name a symbol or a file of the project's own code."
        )
    steps: dict[tuple[str, int, str, str], Step] = {}
    symbols: dict[int, Location] = {}
    level, seen, unresolved = [subject], {subject.ref}, 0
    for number in range(1, depth + 1):
        if len(level) > _WIDEST_LEVEL or len(steps) > limits.LIST_LENGTH:
            reader.warn(f"Stopped after depth {number - 1}, which reaches {len(level)} symbols.")
            break
        next_level = []
        for near_end in level:
            found = sites_of(reader, near_end)
            unresolved += found.unresolved
            for site in found.sites:
                if (span := far_end_of(site)) is None:
                    far_end = Location(RefKind.LINES, site.path, line=site.line, end_line=site.line)
                else:
                    far_end = symbols[span] = symbols.get(span) or _symbol_of(reader, span)
                key = (site.path, site.line, far_end.ref, near_end.ref)
                if site.resolved or key not in steps or steps[key].site.is_guess:
                    steps[key] = Step(number, site, far_end=far_end, near_end=near_end)
                if site.resolved and far_end.symbol and far_end.ref not in seen:
                    seen.add(far_end.ref)
                    next_level.append(far_end)
                    if span == site.caller:  # A call inside a function is that function's too.
                        around = [x for x in functions_around(reader, far_end) if x.ref not in seen]
                        seen.update(each.ref for each in around)
                        next_level += around
        level = next_level
    ordered = sorted(steps.values(), key=lambda step: _order(reader, step))
    return Walk(
        steps=[step for step in ordered if not step.site.is_guess],
        unresolved=unresolved,
        guesses=[step for step in ordered if step.site.is_guess],
    )


def _order(reader: Reader, step: Step) -> tuple[int, bool, bool, bool, str, int]:
    site, file = step.site, reader.index.files.at(step.site.path)
    is_product = file is not None and file.role is Role.SOURCE
    return step.depth, not site.resolved, site.through is None, not is_product, site.path, site.line


def _symbol_of(reader: Reader, span_id: int) -> Location:
    """The symbol that a span is one definition of."""
    span = reader.index.symbols.get(span_id)
    return reader.index.symbols.find(span.path, span.name) or span.location
