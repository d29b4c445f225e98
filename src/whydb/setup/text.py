"""What `setup` did, as text."""

from whydb.render.page import ROOMY, Block, Item, Page
from whydb.render.safe import name
from whydb.setup.result import SetUp


def set_up(done: SetUp) -> Page:
    blocks = [Block(f"{c.action} {name(c.path)}", [Item(c.diff)]) for c in done.changes]
    if done.written:
        outcome = "Done."
    else:
        outcome = "Nothing was written." if blocks else "Nothing to change."
    ending = Block("", [Item(f"{outcome} {done.next_step or ''}".strip())])
    return Page([*blocks, ending], budget=ROOMY)
