"""`impact`."""

from collections.abc import Sequence
from typing import Annotated

from whydb.arguments import Help, check_depth, check_limit
from whydb.caps import Totals
from whydb.query.impact.gathering import warn_of_doubts
from whydb.query.impact.result import Impact
from whydb.query.impact.testing.ranking import tests_to_run
from whydb.query.impact.weighing import affected_by
from whydb.query.shared.locating import locate_subjects
from whydb.query.shared.reader import Reader


def impact(
    reader: Reader,
    refs: Annotated[Sequence[str], Help(metavar="REF")],
    *,
    depth: Annotated[int, Help("Follow imports or calls this many steps.", "N")] = 2,
    limit: int = 10,
) -> Impact:
    """Rank the files that may have to change with some code, and the tests to run."""
    check_limit(limit)
    subjects, totals = locate_subjects(reader, refs), Totals()
    affected = affected_by(reader, subjects, depth=check_depth(depth))
    warn_of_doubts(reader, subjects)
    totals["guesses"] = sum(affected.guesses.values())
    return Impact(
        refs=tuple(subject.ref for subject in subjects),
        files=totals.cut("files", affected.files, limit),
        tests=tests_to_run(reader, subjects, [affected], limit=limit, totals=totals),
        guesses=affected.guesses or None,
        totals=totals,
    )
