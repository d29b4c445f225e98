"""A text answer as blocks of items, and its cutting to a budget by whole items."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from whydb.caps import Totals
from whydb.render.safe import one_line, visible

CHARACTERS_PER_TOKEN = 4
ROOMY = 6000
"""The default budget of a read that asks for content, or for a number of items."""

_CONTEXT_WIDTH = 240


class Item(NamedTuple):
    text: str  # May have several lines.
    context: str | None = None
    # The text with up to so many lines of detail. Such items share the room that is left over.
    in_detail: Callable[[int], str] | None = None


class Block(NamedTuple):
    heading: str  # Empty for a bare list.
    items: Sequence[Item]
    total: int = 0  # How many there are in all, if that is more than `items`.
    share: float = 1.0  # Of the budget, beside the other blocks' shares.

    def cut(self, most: int) -> "Block":
        totals = Totals()
        items = totals.cut(self.heading, self.items, most, total=self.total)
        return self._replace(items=items, total=totals[self.heading])


class Page(NamedTuple):
    blocks: Sequence[Block]
    lead: str = ""  # Always shown, first.
    empty: str = ""  # Shown when no block has anything.
    budget: int = 625  # Tokens, unless the caller gives another figure.
    # In place of `blocks`, for items that shorten themselves to fit a number of tokens.
    blocks_within: Callable[[int], Sequence[Block]] | None = None
    remedy: str = ""  # How to see what was cut, if there is a better way than the door's own.

    def cut(self, most: int) -> "Page":
        return self._replace(blocks=[block.cut(most) for block in self.blocks])


def text(page: Page, budget: int | None = None, remedy: str = "raise the budget for more") -> str:
    tokens = budget or page.budget
    notice = f"(Cut to about {tokens} tokens; {page.remedy or remedy}.)"
    blocks = list(page.blocks_within(tokens) if page.blocks_within else page.blocks)
    blocks = [block for block in blocks if block.items or block.total]
    room = tokens * CHARACTERS_PER_TOKEN
    counts = [len(block.items) for block in blocks]
    if len(whole := _written(page, _in_detail(blocks, room), counts)) <= room:
        return whole
    if shortened := _with_less_detail(page, blocks, room - len(notice) - 1):
        return f"{shortened}\n{notice}"
    room -= len(_written(page, blocks, [0] * len(blocks))) + len(notice) + 8
    counts = allot([_sizes(block) for block in blocks], [block.share for block in blocks], room)
    while len(cut := f"{_written(page, blocks, counts)}\n{notice}") > (
        tokens * CHARACTERS_PER_TOKEN
    ) and any(counts):
        counts[counts.index(max(counts))] -= 1  # Contexts took more than was set aside.
    return cut


def allot(sizes: Sequence[Sequence[int]], shares: Sequence[float], room: int) -> list[int]:
    """How many items each list gets. The next item goes to the list that has had least so far."""
    counts, spent = [0] * len(sizes), [0] * len(sizes)
    waiting = [position for position, each in enumerate(sizes) if each]
    while waiting:
        turn = min(waiting, key=lambda position: spent[position] / shares[position])
        size = sizes[turn][counts[turn]]
        if size <= room:
            room, spent[turn], counts[turn] = room - size, spent[turn] + size, counts[turn] + 1
        else:
            waiting.remove(turn)
        if turn in waiting and counts[turn] == len(sizes[turn]):
            waiting.remove(turn)
    return counts


def _with_less_detail(page: Page, blocks: list[Block], room: int) -> str | None:
    """Every item, each with as many lines of detail as fit. None if even the fewest do not."""
    if not any(item.in_detail for block in blocks for item in block.items):
        return None
    counts = [len(block.items) for block in blocks]

    def written(lines: int) -> str:
        return _written(page, _in_detail(blocks, lines), counts)

    too_many = bisect_right(range(room), room, key=lambda lines: len(written(lines)))
    return written(too_many - 1) if too_many else None


def _in_detail(blocks: list[Block], lines: int) -> list[Block]:
    def grown(item: Item) -> Item:
        return item._replace(text=item.in_detail(lines)) if item.in_detail else item

    return [block._replace(items=list(map(grown, block.items))) for block in blocks]


def _sizes(block: Block) -> list[int]:
    indent = 2 if block.heading else 0
    return [len(visible(i.text)) + (indent * (i.text.count("\n") + 1)) + 1 for i in block.items]


def _written(page: Page, blocks: list[Block], counts: list[int]) -> str:
    shown = [block.items[:count] for block, count in zip(blocks, counts, strict=True)]
    contexts = _Contexts([item for items in shown for item in items])
    lines = [page.lead] if page.lead else []
    for block, items in zip(blocks, shown, strict=True):
        total = max(block.total, len(block.items))
        part = f"{len(items)} of {total}" if len(items) < total else ""
        texts = [contexts.marked(item) for item in items]
        if block.heading:
            lines.append(f"{block.heading} ({part})" if part else block.heading)
            lines += ["  " + each.replace("\n", "\n  ") for each in texts]
        else:
            lines += [*texts, f"({part})"] if part else texts
    if not blocks and page.empty:
        lines.append(page.empty)
    return visible("\n".join(lines + contexts.lines()))


class _Contexts:
    """Each paragraph is printed once. One that only some items inherit gets a number."""

    def __init__(self, items: list[Item]) -> None:
        inherited = [item.context.split("\n\n") for item in items if item.context]
        paragraphs = dict.fromkeys(paragraph for each in inherited for paragraph in each)
        everywhere = len(inherited) == len(items)
        self._shared = [p for p in paragraphs if everywhere and all(p in e for e in inherited)]
        own = (paragraph for paragraph in paragraphs if paragraph not in self._shared)
        self._numbers = {paragraph: number for number, paragraph in enumerate(own, 1)}

    def marked(self, item: Item) -> str:
        paragraphs = (item.context or "").split("\n\n")
        marks = ",".join(str(self._numbers[p]) for p in paragraphs if p in self._numbers)
        first, newline, rest = item.text.partition("\n")
        return f"{first} [{marks}]{newline}{rest}" if marks else item.text

    def lines(self) -> list[str]:
        found = [one_line(paragraph, _CONTEXT_WIDTH) for paragraph in self._shared]
        found += [f"[{n}] {one_line(p, _CONTEXT_WIDTH)}" for p, n in self._numbers.items()]
        return ["context", *(f"  {line}" for line in found)] if found else []
