"""Opened refs as text. Each is cut by lines to its fair part, and ends in the ref of the rest."""

from functools import partial

from whydb.query.get import diff_text
from whydb.query.get.result import Items
from whydb.query.shared.hits import indexed_path
from whydb.refs import RefKind
from whydb.render import hits
from whydb.render.page import CHARACTERS_PER_TOKEN, ROOMY, Block, Item, Page
from whydb.render.safe import fence, name, one_line, visible
from whydb.results.hits import Hit


def get(found: Items) -> Page:
    return Page([], budget=ROOMY, blocks_within=partial(_blocks, found))


def _blocks(found: Items, tokens: int) -> list[Block]:
    """The shortest go first, so that what they leave of their parts goes to the longer ones."""
    left = tokens * CHARACTERS_PER_TOKEN - sum(map(len, {hit.context or "" for hit in found.items}))
    items: dict[int, Item] = {}
    for position in sorted(
        range(len(found.items)), key=lambda n: len(found.items[n].content or "")
    ):
        fair_part = left // (len(found.items) - len(items))
        items[position] = _item(found.items[position], room=fair_part - 20)
        left -= len(items[position].text) + 1
    return [Block("", [items[position] for position in sorted(items)])]


def _item(hit: Hit, room: int) -> Item:
    head, content = f"== {hits.headline(hit)}", visible(hit.content or "")
    if hit.kind == RefKind.COMMIT:
        head = f"== {hit.ref}  {hit.date}  {one_line(hit.author or '')}"
    elif hit.kind in (RefKind.FILE, RefKind.LINES):
        head = f"== {name(hit.ref)}  {hits.age(hit.published)}".rstrip()
    elif hit.revision:
        head += f"  revision {hit.revision}"
    marks = fence(content)
    room -= 2 * len(marks) + 2
    if len(head) + len(content) < room:
        return Item(f"{head}\n{marks}\n{content}\n{marks}", hit.context)
    if hit.kind == RefKind.COMMIT and diff_text.has_diff(content):
        kept, notice = diff_text.shortened(content, room - len(head))
        return Item("\n".join([head, marks, kept, marks, notice]), hit.context)
    start = content[: max(room - len(head) - len(hit.ref) - 60, 0)]
    whole_lines = start.rpartition("\n")[0]
    shown, length = whole_lines.count("\n") + 1 if whole_lines else 0, content.count("\n") + 1
    rest = "raise the budget for the rest"
    if shown and hit.line and hit.end_line == hit.line + length - 1 and not hit.id:
        rest = f"the rest is {name(indexed_path(hit))}:{hit.line + shown}-{hit.end_line}"
    lines = [head, marks, whole_lines or start, marks, f"({shown} of {length} lines; {rest})"]
    return Item("\n".join(lines), hit.context)
