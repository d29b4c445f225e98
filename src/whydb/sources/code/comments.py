"""Find the comments that document a definition or a file, and the TODO and FIXME comments."""

import re
from typing import NamedTuple

from tree_sitter import Node

from whydb.patterns import pattern
from whydb.sources.code.chains import text
from whydb.sources.code.records import Comment
from whydb.sources.code.syntax import first_line, last_line

MAX_INDENT = 200
"""How many bytes before a node are read to tell whether it starts its line."""

_MARKERS = pattern(r"^[ \t]*(?:/\*+!?|//+!?|#+:?|--+|\*+(?!/))?[ \t]?|[ \t]*\*+/[ \t]*$", re.M)
_TODO = pattern(r"\b(?:TODO|FIXME)\b")
_NOT_PROSE = pattern(r"copyright|SPDX-|licen[sc]e|^!|coding[:=]", re.IGNORECASE)
_PREAMBLE = pattern(rb"\s*(?:<\?php\s*)?")


class _Block(NamedTuple):
    """Comments on lines of their own, with no blank line between them."""

    line: int
    nodes: list[Node]


class Comments:
    def __init__(self, nodes: list[Node], source: bytes) -> None:
        self._source = source
        self._nodes = sorted(nodes, key=lambda node: node.start_byte)
        self._blocks_by_last_line: dict[int, _Block] = {}
        for node in self._nodes:
            if not _starts_its_line(node, source):
                continue
            line = first_line(node)
            block = self._blocks_by_last_line.pop(line - 1, None) or _Block(line, [])
            block.nodes.append(node)
            self._blocks_by_last_line[last_line(node)] = block

    def above(self, line: int) -> tuple[int, str]:
        """The first line and the text of the comment that ends just above a line.

        Without such a comment, the result is that line itself and no text.
        """
        block = self._blocks_by_last_line.get(line - 1)
        return (block.line, self._prose(block.nodes)) if block else (line, "")

    def opening(self) -> str:
        """The first comment before any code that is more than a licence or a shebang."""
        end = 0
        for block in self._blocks_by_last_line.values():
            if not _PREAMBLE.fullmatch(self._source, end, block.nodes[0].start_byte):
                break
            prose = self._prose(block.nodes)
            if not _NOT_PROSE.search(prose):
                return prose
            end = block.nodes[-1].end_byte
        return ""

    def todos(self) -> list[Comment]:
        found = []
        for node in self._nodes:
            comment = text(node, self._source)
            if _TODO.search(comment):
                lines = enumerate(comment.split("\n"), first_line(node))
                found += [
                    Comment(number, _MARKERS.sub("", line).strip())
                    for number, line in lines
                    if _TODO.search(line)
                ]
        return found

    def _prose(self, nodes: list[Node]) -> str:
        joined = "\n".join(text(node, self._source).rstrip("\n") for node in nodes)
        return _MARKERS.sub("", joined).strip()


def _starts_its_line(node: Node, source: bytes) -> bool:
    _, column = node.start_point
    return column <= MAX_INDENT and not source[node.start_byte - column : node.start_byte].strip()
