"""A publish as text."""

from whydb.actions.publishing.result import Published
from whydb.render.page import Page


def published(done: Published) -> Page:
    if done.commit is None:
        return Page([], f"The hub no longer has {done.repository}: {done.removed:,} removed.")
    counts = f"{done.sent:,} files, notes and commits sent, {done.removed:,} removed"
    return Page([], f"The hub has {done.repository} at {done.commit[:10]}: {counts}.")
