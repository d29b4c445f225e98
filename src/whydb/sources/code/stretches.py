"""Stand in for a syntax node, where a dialect reads text that the grammar does not."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple, cast

from whydb.sources.code.chains import Shape
from whydb.sources.code.facts import Chain

if TYPE_CHECKING:
    from tree_sitter import Node

STRETCH = "<stretch>"
"""The type of such a node. Give it `shape` in a table of shapes."""


class _Stretch(NamedTuple):
    """A range of bytes with no relatives. It has what the extractor asks of a node."""

    start_byte: int
    end_byte: int
    start_point: tuple[int, int]
    end_point: tuple[int, int]
    chain: Chain

    type: str = STRETCH
    is_missing: bool = False
    parent: None = None
    prev_sibling: None = None

    @property
    def id(self) -> int:
        return -1 - self.start_byte  # Those of real nodes are addresses.


def spanning(first: Node, last: Node, chain: Chain = ()) -> Node:
    """From the start of one node to the end of another, reading as `chain`."""
    stretch = _Stretch(first.start_byte, last.end_byte, first.start_point, last.end_point, chain)
    return cast("Node", stretch)


def shape(node: Node, source: bytes) -> Shape:
    return Shape(head=cast("_Stretch", node).chain)


class Stretches:
    """Makes stretches from the offsets of one file."""

    def __init__(self, source: bytes) -> None:
        lengths = (len(line) + 1 for line in source.split(b"\n"))
        self._line_starts = list(accumulate(lengths, initial=0))

    def between(self, start: int, end: int, chain: Chain = ()) -> Node:
        return cast("Node", _Stretch(start, end, self._point(start), self._point(end), chain))

    def _point(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._line_starts, offset) - 1
        return row, offset - self._line_starts[row]
