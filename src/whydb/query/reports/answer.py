"""`report`."""

from typing import Annotated

from whydb.arguments import Help, check_limit
from whydb.caps import Totals
from whydb.errors import one_of
from whydb.query.reports.kinds import REPORTS
from whydb.query.reports.result import Report
from whydb.query.shared.reader import Reader


def report(
    reader: Reader, kind: Annotated[str, Help(choices=tuple(REPORTS))], *, limit: int = 10
) -> Report:
    """List candidates for a closer look."""
    check_limit(limit)
    found, totals = REPORTS[one_of(kind, REPORTS, "report")].find(reader), Totals()
    items = sorted(found, key=lambda each: (-each.score, each.ref))
    return Report(kind=kind, items=totals.cut("items", items, limit), totals=totals)
