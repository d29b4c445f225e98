"""Weigh the evidence on each file, for `impact` and for briefs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from whydb.errors import InputError
from whydb.patterns import pattern
from whydb.query import edges
from whydb.query.edges import Link
from whydb.query.impact.evidence import Tie, Ties
from whydb.query.reader import Reader, check_depth, check_limit
from whydb.query.targets import Target, locate
from whydb.results.briefing import Impact, Related
from whydb.sources.code.languages import language_of
from whydb.sources.files.roles import role_of

# Each signal's weight in the list of files, and in the list of tests. The first column is fitted
# to later commits (docs/benchmarks.md); the second says how directly a test reaches the code.
SIGNALS = {
    "edge": (20.0, 20.0),
    "calls_it": (4.0, 6.0),
    "cochange": (4.0, 1.5),
    "alike": (3.9, 0.0),
    "size": (2.5, 0.0),
    "named_test": (1.7, 6.0),
    "cochange_lately": (1.6, 0.5),
    "may_call_it": (1.0, 1.0),
    "reaches_it": (1.0, 1.0),
    "imports_it": (0.9, 4.0),
    "test": (0.7, 0.0),
    "imported": (0.6, 0.0),
    "names_it": (0.4, 4.0),
}
_RUNNABLE = pattern(
    r"(?i:(?:^|/)tests?[^/]*|[._-](?:unit)?(?:tests?|spec)\.\w+|(?:^|/)spec_[^/]*)$"
    r"|(?:Tests?|Spec|IT)\.\w+$|(?:^|/)tests/[^/]+\.rs$|/__tests__/|(?:^|/)test/[^/]+\.[cm]?[jt]sx?$"
)
_CHANCE = {"cochange", "cochange_lately", "alike", "imported", "size", "test"}  # Not enough alone.
_WEAK_TEST = 0.2  # Of the best test's evidence.
_HALFWAY = 6.0


class Reach(NamedTuple):
    """All lists are whole, and best first."""

    files: list[Related]
    tests: list[Related]
    ties: Ties
    links: list[Link]


def impact(reader: Reader, refs: list[str], depth: int, limit: int) -> Impact:
    check_limit(limit)
    targets = subjects(reader, refs)
    found = reach(reader, targets, check_depth(depth))
    return Impact(
        refs=tuple(target.ref for target in targets),
        files=tuple(found.files[:limit]),
        tests=tuple(found.tests[:limit]),
        totals={"files": len(found.files), "tests": len(found.tests)},
    )


def subjects(reader: Reader, refs: list[str]) -> list[Target]:
    """Lines inside a symbol stand for that symbol."""
    if not refs:
        raise InputError("Give at least one ref.")
    found = []
    for target in (locate(reader, ref) for ref in refs):
        if not target.path:
            raise InputError(f"{target.ref} is no file or symbol. `whydb get` opens it.")
        inside = target.kind == "lines" and target.spans
        found.append(locate(reader, f"{target.path}::{target.name}") if inside else target)
    return list(dict.fromkeys(found))


def reach(reader: Reader, targets: Sequence[Target], depth: int, private: bool = True) -> Reach:
    ties, links = Ties(reader, targets, depth), edges.of_code(reader, targets, private)
    guards, gone = set(), []
    for link in links:
        if link.type == "guarded_by" and link.outward:
            guards.add(link.path)
        elif link.outward and link.type not in ("warns_about", "relates_to"):
            continue
        if link.target and link.path:
            ties[link.path].add("edge", 1.0, link.label)
            ties[link.path].ref = ties[link.path].ref or link.ref
        elif not link.target and not link.ref.startswith(("note:", "commit:")):
            gone.append(Related(ref=link.ref, path=link.path, reasons=(link.label,), state="gone"))
    files, tests = [], []
    for path, role, lines in reader.db.rows(
        """SELECT path, role, lines FROM files
           WHERE kind != 'skipped' AND path IN (SELECT value FROM json_each(?))""",
        list(ties),
    ):
        tie = ties[path]
        tie.signals |= {"test": float(role == "test"), "size": min(math.log1p(lines) / 8, 1)}
        as_file = _weighed(path, tie, 0)
        files += [as_file] if as_file.reasons else []
        if path in guards or (
            role == "test" and tie.signals.keys() - _CHANCE and is_runnable(path)
        ):
            tests.append(_weighed(path, tie, 1))
    floor = _WEAK_TEST * max((each.score for each in tests), default=0)
    return Reach(
        [*(each for each in gone if each.path not in guards), *_best_first(files)],
        [
            *(e for e in gone if e.path in guards),
            *_best_first([t for t in tests if t.score >= floor]),
        ],
        ties,
        links,
    )


def _weighed(path: str, tie: Tie, column: int) -> Related:
    """The reasons come in the order of their parts in the score."""
    parts = {s: SIGNALS[s][column] * x for s, x in tie.signals.items() if s in SIGNALS}
    total, order = sum(parts.values()), sorted(parts, key=lambda signal: -parts[signal])
    return Related(
        ref=tie.ref or path,
        path=path,
        score=round(total / (total + _HALFWAY), 4),
        reasons=tuple(tie.reasons[s] for s in order if parts[s] and s in tie.reasons),
        line=tie.line,
    )


def is_runnable(path: str) -> bool:
    """Whether a file among the tests is one, and no fixture or helper."""
    return bool(_RUNNABLE.search(path) and language_of(path)) and role_of(path) == "test"


def _best_first(found: list[Related]) -> list[Related]:
    return sorted(found, key=lambda each: (-each.score, each.path))
