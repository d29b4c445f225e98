"""Weigh the evidence on each file, for `impact` and for briefs."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from whydb.kinds import EdgeType, Role
from whydb.query.impact.gathering import gather
from whydb.query.impact.kinds import is_library
from whydb.query.impact.signals import WEIGHTS, Evidence, Signal
from whydb.query.shared import edges
from whydb.query.shared.edges import Link
from whydb.query.shared.history import commits_of_symbols
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import related
from whydb.refs import Location
from whydb.results.related import Related

# The edges that, leading away from the subject, say that their other end is affected by it.
_AFFECTING = (EdgeType.GUARDED_BY, EdgeType.WARNS_ABOUT, EdgeType.RELATES_TO)
_FEW_SYMBOLS = 8  # To follow more through the history would take too long.
_HALFWAY = 6.0  # The sum of signals that gives a score of one half.


class Affected(NamedTuple):
    """`files` is whole: first what an edge names and the index lacks, and then the best."""

    files: list[Related]
    evidence: dict[str, Evidence]  # By path.
    links: list[Link]
    own_commits: Mapping[Location, Collection[int]]  # Of the symbols that were followed.
    guesses: dict[str, int]  # By a symbol's ref, the calls that match only its common name.


def affected_by(
    reader: Reader,
    subjects: Sequence[Location],
    *,
    depth: int = 1,
    private: bool = True,
    own_commits: Mapping[Location, Collection[int]] | None = None,
) -> Affected:
    """Give `own_commits` where the symbols' whole past would take too long to follow."""
    if own_commits is None:
        symbols = [subject for subject in subjects if subject.symbol]
        own_commits = commits_of_symbols(reader, symbols) if len(symbols) <= _FEW_SYMBOLS else {}
    evidence, guesses = gather(reader, subjects, depth, own_commits)
    links = edges.of_code(reader, subjects, private)
    guards = {link.path for link in links if link.outward and link.type is EdgeType.GUARDED_BY}
    unindexed = []
    for link in links:
        if link.is_to_note_or_commit or (link.outward and link.type not in _AFFECTING):
            continue
        if link.location and reader.is_elsewhere(link.ref):
            unindexed.append(related(link.path, [link.reason], ref=link.ref, score=1.0))
        elif link.location:
            evidence[link.path].add(Signal.EDGE, 1.0, link.reason)
            evidence[link.path].ref = evidence[link.path].ref or link.ref
        else:
            unindexed.append(related(link.path, [link.reason], ref=link.ref, state=link.state))
    files = []
    for file in reader.index.files.at_paths(evidence):
        own = evidence[file.path]
        if file.role is Role.TEST and not is_library(reader, file):
            own.add(Signal.IS_TEST, 1.0)
        own.add(Signal.SIZE, min(math.log1p(file.lines) / 8, 1))
        if (found := weighed(file.path, own)).reasons:
            files.append(found)
    files.sort(key=lambda each: (-each.score, each.path))
    return Affected(
        files=[each for each in unindexed if each.path not in guards] + files,
        evidence=evidence,
        links=links,
        own_commits=own_commits,
        guesses=guesses,
    )


def weighed(path: str, evidence: Evidence) -> Related:
    """The reasons come in the order of their parts in the score."""
    parts = {signal: strength * WEIGHTS[signal] for signal, strength in evidence.strengths.items()}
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
