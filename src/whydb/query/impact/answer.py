"""`impact`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help, check_depth, check_limit
from whydb.caps import Totals
from whydb.deferred import deferred
from whydb.query.impact.gathering import warn_of_doubts
from whydb.query.impact.result import Impact
from whydb.query.impact.testing.ranking import tests_to_run
from whydb.query.impact.weighing import affected_by
from whydb.query.shared.locating import locate_subjects
from whydb.query.shared.reader import Reader

if TYPE_CHECKING:
    from whydb.query.across import dependencies, merging
    from whydb.query.impact import across
else:
    across = deferred("whydb.query.impact.across")
    dependencies = deferred("whydb.query.across.dependencies")
    merging = deferred("whydb.query.across.merging")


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
    files = affected.files
    if reader.others:
        files = merging.own_and_others(files, across.affected(reader, subjects, depth))
    return Impact(
        refs=tuple(subject.ref for subject in subjects),
        files=totals.cut("files", files, limit),
        tests=tests_to_run(reader, subjects, [affected], limit=limit, totals=totals),
        guesses=affected.guesses or None,
        dependents=dependencies.users_of(reader).records() if reader.others else None,
        totals=totals,
    )
