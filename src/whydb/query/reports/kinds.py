"""The reports: hotspots, import cycles, unused and untested code, untidy notes."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from whydb import refs
from whydb.kinds import CALLABLE_KINDS, EdgeType, FileKind, Role
from whydb.policy import YEAR, fading, is_sweeping
from whydb.query.impact.signals import Signal
from whydb.query.impact.weighing import affected_by
from whydb.query.reports.notes.gathering import untidy_notes
from whydb.query.reports.unused import unused
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.results.related import Related
from whydb.storage.files import IndexedFile

_MOST_SEARCHED = 2000  # Files, in the search for one file's cycle.


class ReportKind(NamedTuple):
    find: Callable[[Reader], Iterator[Related]]
    caveat: str


def _source_files(reader: Reader) -> list[IndexedFile]:
    files = (file for file in reader.index.files.all() if not refs.is_outside(file.path))
    return [file for file in files if file.kind is FileKind.CODE and file.role is Role.SOURCE]


def _hotspots(reader: Reader) -> Iterator[Related]:
    """Large files that have changed often of late."""
    history = reader.index.history
    now, heat, commits = history.time_of_head(), {}, {}
    for file in _source_files(reader):
        ages = [
            now - each.time for each in history.changes_of(file.path) if not is_sweeping(each.size)
        ]
        if recent := [age for age in ages if age < 3 * YEAR]:
            commits[file] = len(recent)
            heat[file] = sum(fading(age, 1) for age in recent) * math.log1p(file.lines) ** 2
    hottest = max(heat.values(), default=0) or 1
    for file, value in heat.items():
        reason = Reason(Why.CHANGES_OFTEN, commits=commits[file], lines=file.lines)
        yield related(file.path, [reason], score=round(value / hottest, 4))


def _cycles(reader: Reader) -> Iterator[Related]:
    """Each file's shortest way back to itself, once."""
    imports, seen, given_up = reader.index.graph.imports_of_source_files(), set(), 0
    for start in sorted(imports):
        cycle = _way_back(imports, start)
        if cycle is None:
            given_up += 1
        elif cycle and frozenset(cycle) not in seen:
            seen.add(frozenset(cycle))
            reason = Reason(Why.IN_A_CYCLE, others=" → ".join(cycle[1:]))
            yield related(start, [reason], score=round(2 / len(cycle), 4))
    if given_up:
        reader.warn(
            f"{given_up} file(s) reach over {_MOST_SEARCHED:,} others,"
            " and were not followed to the end."
        )


def _way_back(imports: dict[str, list[str]], start: str) -> list[str] | None:
    """Empty if there is none, and None if the search was given up."""
    ways, waiting = {start: [start]}, deque([start])
    while waiting:
        if len(ways) >= _MOST_SEARCHED:
            return None
        path = waiting.popleft()
        for target in imports.get(path, ()):
            if target == start:
                return ways[path]
            if target not in ways:
                ways[target] = [*ways[path], target]
                waiting.append(target)
    return []


def _untested(reader: Reader) -> Iterator[Related]:
    """Files with functions that no test imports, names or is named after."""
    for file in _source_files(reader):
        if any(each.role is Role.TEST for each in reader.index.graph.importers_of([file.id])):
            continue
        spans = reader.index.symbols.inside(file.location)
        has_own_tests = any(span.name in ("test", "tests") for span in spans)
        if has_own_tests or not any(span.kind in CALLABLE_KINDS for span in spans):
            continue
        affected = affected_by(reader, [file.location])
        if any(link.outward and link.type is EdgeType.GUARDED_BY for link in affected.links):
            continue
        tests = (each for each in affected.evidence.values() if each.has(Signal.IS_TEST))
        if not any(test.has(Signal.EDGE, Signal.NAMED_AFTER_IT, Signal.NAMES_IT) for test in tests):
            score = round(0.5 * file.importance + 0.5 * file.lines / (file.lines + 300), 4)
            yield related(file.path, [Reason(Why.NEVER_TESTED, lines=file.lines)], score=score)


REPORTS = {
    "hotspots": ReportKind(_hotspots, "Candidates for care: large files that change often."),
    "cycles": ReportKind(
        _cycles, "Candidates: some of these imports may be deferred, or only for types."
    ),
    "unused": ReportKind(
        unused, "Candidates: a framework, reflection or another project may still use them."
    ),
    "untested": ReportKind(_untested, "Candidates: a test may still reach them indirectly."),
    "notes": ReportKind(
        untidy_notes,
        "Candidates to confirm, edit or retire. If both of a pair hold:"
        " `whydb note edit ID --edge relates_to:OTHER`.",
    ),
}
