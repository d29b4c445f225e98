"""A refresh as text."""

from whydb.actions.indexing.result import Refreshed
from whydb.render.page import Page


def refreshed(done: Refreshed) -> Page:
    lead = (
        f"Files: {done.added:,} added, {done.updated:,} updated, {done.removed:,} removed, "
        f"{done.unchanged:,} unchanged."
    )
    if done.problems:
        lead += f" Problems: {len(done.problems)}, listed by `whydb status`."
    return Page([], lead)
