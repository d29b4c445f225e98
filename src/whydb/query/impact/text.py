"""An impact as text."""

from whydb.query.impact.result import Impact
from whydb.render import lists
from whydb.render.page import Block, Page


def impact(found: Impact) -> Page:
    blocks = [
        Block("files", lists.related(found.files), found.totals["files"], share=2),
        Block("tests", lists.tests(found.tests, best_reasons=3), found.totals["tests"]),
        lists.dependents(found.dependents),
    ]
    lead = lists.guesses(found.guesses)
    return Page(blocks, lead, empty="Nothing is known to depend on it, or to change with it.")
