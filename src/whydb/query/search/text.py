"""A search as text."""

from whydb.query.search.result import Found
from whydb.render import hits, lists
from whydb.render.page import ROOMY, Block, Page


def search(found: Found) -> Page:
    def total(track: str) -> int:
        return found.totals.get(track, 0)

    blocks = [
        Block("did you mean", lists.candidates(found.vocabulary), total("vocabulary"), share=0.8),
        hits.block("code", found.code, total("code"), share=3.2),
        hits.block("knowledge", found.knowledge, total("knowledge"), share=2),
        hits.block("history", found.history, total("history"), share=1),
        hits.block("blast", found.blast, total("blast"), share=0.6),
        hits.block("tasks", found.tasks, total("tasks"), share=0.6),
    ]
    lead = "" if any(block.items for block in blocks) else "Nothing matched."
    page = Page([lists.rules(found.rules, total("rules")), *blocks], lead)
    wants_more = any(hit.content is not None or hit.explain for hit in found.code + found.knowledge)
    return page._replace(budget=ROOMY) if wants_more else page
