"""A report as text."""

from whydb.query.reports.kinds import REPORTS
from whydb.query.reports.result import Report, ReportedNote
from whydb.render import hits, lists
from whydb.render.page import Block, Item, Page
from whydb.render.safe import one_line, quoted
from whydb.results.related import Related

_TOKENS_FOR_NOTES = 1200  # Each item has two titles or more.


def report(found: Report) -> Page:
    block = Block("", list(map(_item, found.items)), found.totals["items"])
    page = Page([block], REPORTS[found.kind].caveat if found.items else "No candidates.")
    return page._replace(budget=_TOKENS_FOR_NOTES) if found.kind == "notes" else page


def _item(each: Related) -> Item:
    if not isinstance(each, ReportedNote):
        return lists.related([each])[0]
    first = "  ".join(filter(None, (each.ref, hits.state(each.state), quoted(each.says))))
    return Item("\n  ".join([first, *(one_line(reason, 400) for reason in each.reasons)]))
