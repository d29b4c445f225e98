"""The candidates for a guess as text."""

from whydb.query.resolve.result import Resolved
from whydb.render import lists
from whydb.render.page import Block, Page


def resolve(found: Resolved) -> Page:
    names = Block("", lists.candidates(found.candidates), found.totals["candidates"])
    return Page([names], empty="No symbol is like that. Try `whydb search` with other words.")
