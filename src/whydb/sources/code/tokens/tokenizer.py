"""One parsed file of code, from which the tokens of any stretch can be taken."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from tree_sitter import Node

from whydb.sources.code import syntax
from whydb.sources.code.tokens import joining, macro_arguments
from whydb.sources.code.tokens.records import Tokens
from whydb.sources.code.tokens.rules import Roles, Rules
from whydb.sources.code.tokens.walk import Walk

_FEW_QUERIES = 32


class Tokenizer:
    """`parsed` is what the grammar is shown: the source, or a mended text of the same length."""

    def __init__(self, rules: Rules, source: bytes, parsed: bytes) -> None:
        self.source = source
        self.root: Node = syntax.parse(rules.language, parsed).root_node
        self.parsed = parsed
        self._rules = rules
        self._queries = 0
        self._children: dict[int, list[Node]] = {}

    def roles(self, start: int, end: int) -> Roles:
        """Those of the nodes in a range of bytes, and perhaps of others.

        A query steps over every definition before its range, so after a few, one for the whole
        file is cheaper.
        """
        self._queries += 1
        return self._roles_in(start, end) if self._queries <= _FEW_QUERIES else self._all_roles

    def of_node(self, node: Node) -> Tokens:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int, keep_lines: bool = False) -> Tokens:
        """The tokens from one byte offset to another, and of what is attached to the last line.

        With `keep_lines`, nothing is sorted, and nothing is joined across lines.
        """
        end = self._with_attached(start, end) if self._rules.has_attached else end
        roles = self.roles(start, end + 1)
        walk = Walk(self.source, self.parsed, roles, keep_lines)
        if start <= self.root.start_byte and self.root.end_byte <= end:
            tokens = walk.of_file(self.root)
        else:
            tokens = walk.of_nodes(self._nodes_within(start, end))
        if roles.nodes_with("summed") and not keep_lines:
            return tokens._replace(code=joining.sums_of_strings(tokens.code))
        return tokens

    def around(self, start: int, end: int) -> Tokens:
        """At least the tokens of a range of bytes, as they are in a reading of all lines."""
        roles = self.roles(start, end + 1)
        walk = Walk(self.source, self.parsed, roles, keep_lines=True, within=range(start, end))
        return walk.of_file(self.root)

    def path_to(self, start: int, end: int) -> list[Node]:
        """The nodes that hold a range of bytes, from the root down."""
        path = [self.root]
        while True:
            inner = self._overlapping(path[-1], start, end)
            if len(inner) != 1 or inner[0].start_byte > start or inner[0].end_byte < end:
                return path
            path += inner

    def children(self, node: Node) -> list[Node]:
        """Kept, since a file's thousands of definitions would otherwise be listed for each one."""
        if node.id not in self._children:
            self._children[node.id] = node.children
        return self._children[node.id]

    @cached_property
    def _all_roles(self) -> Roles:
        return self._roles_in(0, len(self.source) + 1)

    def _roles_in(self, start: int, end: int) -> Roles:
        roles = Roles(self._rules.query, self.root, start, end)
        for node in roles.nodes_with("arguments"):
            macro_arguments.mark_optional_punctuation(node, roles)
        return roles

    def _with_attached(self, start: int, end: int) -> int:
        line_end = self.source.find(b"\n", end) + 1 or len(self.source)
        attached = self.roles(start, line_end + 1).starting_in("attached", start, line_end)
        return max([end, *(node.end_byte for node in attached)])

    def _nodes_within(self, start: int, end: int) -> list[Node]:
        """The largest nodes that lie wholly in a range of bytes, in order."""
        within = []
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            if start <= node.start_byte and node.end_byte <= end:
                within.append(node)
            else:
                waiting += reversed(self._overlapping(node, start, end))
        return within

    def _overlapping(self, node: Node, start: int, end: int) -> list[Node]:
        children = self.children(node)
        first = bisect_right(children, start, key=lambda child: child.end_byte)
        return children[first : bisect_left(children, end, key=lambda child: child.start_byte)]
