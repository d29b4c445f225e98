"""What was embedded, as text."""

from whydb.actions.embedding.result import Embedded
from whydb.render import lists
from whydb.render.page import Page
from whydb.render.safe import name


def embedded(done: Embedded) -> Page:
    lead = f"{done.chunks:,} new chunks, by {name(done.model)}"
    return Page([], f"{lead}; {lists.coverage(done.covered, done.files)}")
