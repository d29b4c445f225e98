"""Triggered documents and notes as text."""

from whydb.query.triggers.result import Triggered
from whydb.render import hits
from whydb.render.page import Page


def triggers(found: Triggered) -> Page:
    matches = hits.block("", found.matches, found.totals["matches"])
    return Page([matches], empty="No trigger phrase or anchor matched.")
