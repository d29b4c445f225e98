"""Where the parser could make no sense of a file."""

from bisect import bisect_left
from functools import cached_property

from tree_sitter import Node

from whydb.patterns import pattern

_NAME = pattern(r"\w+")


class SyntaxErrors:
    def __init__(self, root: Node, source: bytes) -> None:
        self._source = source
        self._errors: list[Node] = []
        waiting = [root] if root.has_error else []
        while waiting:
            node = waiting.pop()
            broken = [child for child in node.children if child.has_error]
            waiting += broken
            if node.is_error or not broken:  # The latter lacks a token.
                self._errors.append(node)
        self._first_lines = sorted(node.start_point.row + 1 for node in self._errors)
        self._last_lines = sorted(node.end_point.row + 1 for node in self._errors)

    def touch(self, line: int, end_line: int) -> bool:
        started = bisect_left(self._first_lines, end_line + 1)
        ended_before = bisect_left(self._last_lines, line)
        return started > ended_before

    def start_in(self, line: int, end_line: int) -> bool:
        return bisect_left(self._first_lines, end_line + 1) > bisect_left(self._first_lines, line)

    def hold(self, name: str) -> bool:
        """Whether a name stands in an error, other than in a comment."""
        parts = _NAME.findall(name)
        return bool(parts) and self._garbled_words.issuperset(parts)

    @cached_property
    def _garbled_words(self) -> set[str]:
        words = set()
        seen = set()
        waiting = [node for node in self._errors if node.is_error]
        while waiting:
            node = waiting.pop()
            if node.id in seen or (node.is_extra and not node.is_error):
                continue
            seen.add(node.id)
            waiting += node.children
            if not node.child_count:
                text = self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")
                words.update(_NAME.findall(text))
        return words
