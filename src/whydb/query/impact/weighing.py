"""Weigh the evidence on each file, for `impact` and for briefs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from whydb.kinds import EdgeType, Role
from whydb.patterns import pattern
from whydb.query.impact.gathering import gather
from whydb.query.impact.signals import WEAK, WEIGHTS, Evidence, Signal
from whydb.query.shared import edges
from whydb.query.shared.edges import Link
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import related
from whydb.refs import Location
from whydb.results.related import Related
from whydb.sources.code.languages import language_of
from whydb.sources.files.roles import role_of

_RUNNABLE = pattern(
    r"(?i:(?:^|/)tests?[^/]*|[._-](?:unit)?(?:tests?|spec)\.\w+|(?:^|/)spec_[^/]*)$"
    r"|(?:Tests?|Spec|IT)\.\w+$|(?:^|/)tests/[^/]+\.rs$|/__tests__/|(?:^|/)test/[^/]+\.[cm]?[jt]sx?$"
)
# The edges that, leading away from the subject, say that their other end is affected by it.
_AFFECTING = (EdgeType.GUARDED_BY, EdgeType.WARNS_ABOUT, EdgeType.RELATES_TO)
_WEAK_TEST = 0.2  # Of the best test's score.
_HALFWAY = 6.0  # The sum of signals that gives a score of one half.


class Affected(NamedTuple):
    """The lists are whole: first what an edge names and has vanished, and then the best."""

    files: list[Related]
    tests: list[Related]
    evidence: dict[str, Evidence]  # By path.
    links: list[Link]


def affected_by(
    reader: Reader, subjects: Sequence[Location], *, depth: int = 1, private: bool = True
) -> Affected:
    evidence, links = gather(reader, subjects, depth), edges.of_code(reader, subjects, private)
    guards = {link.path for link in links if link.outward and link.type is EdgeType.GUARDED_BY}
    vanished = []
    for link in links:
        if link.is_to_note_or_commit or (link.outward and link.type not in _AFFECTING):
            continue
        if link.location:
            evidence[link.path].add(Signal.EDGE, 1.0, link.reason)
            evidence[link.path].ref = evidence[link.path].ref or link.ref
        else:
            vanished.append(related(link.path, [link.reason], ref=link.ref, is_gone=True))
    files, tests = [], []
    for file in reader.index.files.at_paths(evidence):
        own = evidence[file.path]
        own.add(Signal.IS_TEST, 1.0 if file.role is Role.TEST else 0.0)
        own.add(Signal.SIZE, min(math.log1p(file.lines) / 8, 1))
        if (as_file := _weighed(file.path, own, as_test=False)).reasons:
            files.append(as_file)
        reaches_it = file.role is Role.TEST and own.strengths.keys() - WEAK
        if file.path in guards or (reaches_it and is_runnable(file.path)):
            tests.append(_weighed(file.path, own, as_test=True))
    floor = _WEAK_TEST * max((test.score for test in tests), default=0)
    tests = [test for test in tests if test.score >= floor]
    return Affected(
        files=[each for each in vanished if each.path not in guards] + _best_first(files),
        tests=[each for each in vanished if each.path in guards] + _best_first(tests),
        evidence=evidence,
        links=links,
    )


def is_runnable(path: str) -> bool:
    """Whether a file among the tests is one, and no fixture or helper."""
    return bool(_RUNNABLE.search(path) and language_of(path)) and role_of(path) is Role.TEST


def _weighed(path: str, evidence: Evidence, as_test: bool) -> Related:
    """The reasons come in the order of their parts in the score."""
    parts = {
        signal: strength * (WEIGHTS[signal].as_test if as_test else WEIGHTS[signal].as_file)
        for signal, strength in evidence.strengths.items()
    }
    explained = [signal for signal in parts if parts[signal] and signal in evidence.reasons]
    explained.sort(key=lambda signal: -parts[signal])
    total = sum(parts.values())
    return related(
        path,
        [evidence.reasons[signal] for signal in explained],
        ref=evidence.ref,
        score=round(total / (total + _HALFWAY), 4),
        line=evidence.line,
    )


def _best_first(found: list[Related]) -> list[Related]:
    return sorted(found, key=lambda each: (-each.score, each.path))
