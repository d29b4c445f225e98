"""Contexts and collections as text."""

from whydb.query.settings.result import Collections, Contexts, InheritedContext
from whydb.render.page import ROOMY, Block, Item, Page
from whydb.render.safe import name, one_line


def contexts(found: Contexts) -> Page:
    items = [Item(f"{name(each.path)}  {one_line(each.text, 400)}") for each in found.contexts]
    empty = 'No contexts. Add one with `whydb context add PATH "TEXT"`.'
    return Page([Block("", items)], empty=empty, budget=ROOMY)


def context(found: InheritedContext) -> Page:
    return Page([], found.context or f"{name(found.path)} inherits no context.")


def collections(found: Collections) -> Page:
    items = []
    for each in found.collections:
        remarks = [f"{each.files:,} files", *each.masks, *(f"not {glob}" for glob in each.ignore)]
        if each.local:
            remarks.append("local")
        if not each.default:
            remarks.append("only when named")
        items.append(Item(f"{each.name}  {name(each.path)}  ({one_line(', '.join(remarks), 400)})"))
    return Page([Block("", items)], budget=ROOMY)
