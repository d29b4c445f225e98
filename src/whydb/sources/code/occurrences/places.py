"""A syntax node with the way from the root to it."""

from __future__ import annotations

from collections.abc import Iterator, Set
from typing import NamedTuple

from tree_sitter import Node

from whydb.sources.code.chains import named_children


def slots(text: str) -> frozenset[str]:
    """Places in a syntax tree, with spaces between them.

    `call.function` is that field of a `call`, `call.first` is its first named child, `call` is any
    child of it, and `.function` is that field of any node.
    """
    return frozenset(text.split())


class Place(NamedTuple):
    node: Node
    field: str  # That of the parent which holds it; empty if it has none.
    parent: Place | None

    @property
    def type(self) -> str:
        return self.node.type

    @property
    def up(self) -> Place:
        """The parent. The root stands for its own."""
        return self.parent or self

    @property
    def is_first(self) -> bool:
        return self.node == self.up.node.named_child(0) if self.parent else False

    @property
    def position(self) -> int:
        """Among the parent's named children."""
        siblings = named_children(self.up.node)
        return siblings.index(self.node) if self.node in siblings else 0

    def is_in(self, wanted: Set[str]) -> bool:
        """Whether it fills one of these `slots`."""
        if self.parent is None:
            return False
        outer = self.parent.type
        if outer in wanted or f"{outer}.{self.field}" in wanted or f".{self.field}" in wanted:
            return True
        return f"{outer}.first" in wanted and self.is_first

    def outward(self) -> Iterator[Place]:
        """Itself, and then each node around it."""
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    def within(self, types: Set[str]) -> Place | None:
        """The nearest node of one of these types, which may be itself."""
        return next((each for each in self.outward() if each.type in types), None)

    def beyond(self, passing: Set[str]) -> Place:
        """The outermost node that is reached from it through only these `slots`."""
        place = self
        while place.is_in(passing):
            place = place.up
        return place

    def sibling(self, field: str) -> Node | None:
        return self.up.node.child_by_field_name(field)


def place_at(root: Node, offset: int) -> Place:
    """The smallest node that holds a byte."""
    cursor, place = root.walk(), Place(root, field="", parent=None)
    while cursor.goto_first_child_for_byte(offset) is not None:
        node = cursor.node
        if node is None or not node.start_byte <= offset < node.end_byte:
            break
        place = Place(node, field=cursor.field_name or "", parent=place)
    return place
