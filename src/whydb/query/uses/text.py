"""Uses as text."""

from whydb.kinds import Access
from whydb.query.calls.result import Confidence
from whydb.query.calls.text import TEXT_WIDTH, lead_of, place_of, through
from whydb.query.uses.result import Use, Uses
from whydb.render import lists
from whydb.render.page import Block, Item, Page
from whydb.render.safe import one_line

_SHARES = {Access.WRITE: 3.0, Access.IMPORT: 0.5}  # Of the budget; 1 for any other.


def uses(result: Uses) -> Page:
    totals = result.totals
    blocks = [
        Block(
            access,
            [Item(_line(use)) for use in result.uses if use.access == access],
            totals.get(access, 0),
            share=_SHARES.get(access, 1.0),
        )
        for access in Access
    ]
    lead = lead_of(result.ref, totals, "use")
    if len(result.uses) < totals["uses"]:
        lead += f"\nthe first {len(result.uses)} are listed; raise the limit (-n) for more"
    return Page([*blocks, lists.dependents(result.dependents)], lead)


def _line(use: Use) -> str:
    place = place_of(use.repository, use.path, use.line, use.symbol)
    doubt = "  (possible)" if use.confidence == Confidence.POSSIBLE else ""
    return f"{place}{doubt}{through(use.through)}  {one_line(use.text, TEXT_WIDTH)}"
