"""A report as text."""

from whydb.query.reports.kinds import REPORTS
from whydb.query.reports.result import Report
from whydb.render import lists
from whydb.render.page import Block, Page


def report(found: Report) -> Page:
    block = Block("", lists.related(found.items), found.totals["items"])
    return Page([block], REPORTS[found.kind].caveat if found.items else "No candidates.")
