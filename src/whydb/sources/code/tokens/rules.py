"""Load a language's token rules: the query in its `tokens.scm`.

Every token counts, and so does every node that holds two or more things, unless the query gives
the node one of these roles:

    @comment      Prose. Its words are kept apart from the code.
    @directive    A comment that the toolchain obeys. It counts.
    @ignore       Punctuation that formatters add and remove.
    @brackets     Its outer brackets say no more than its nesting does.
    @keep         An exception to @ignore and @brackets.
    @tuple        Its only comma counts, even at its end.
    @tuple.spaced The same, unless it directly follows a name.
    @commas       Every one of its commas counts.
    @typed        Its kind counts, since other code is written with the same tokens.
    @inline       It adds no level of nesting.
    @associative  An operator whose chains mean the same however they are grouped.
    @block        A block without braces.
    @attached     It belongs to the line before it, as a here-document does.

More roles are described where they are used: in `context`, `joining`, `macro_arguments`, `markup`,
`reordering`, `spellings` and `strings`.
"""

import zlib
from bisect import bisect_left
from collections.abc import Set
from functools import cache, cached_property

from tree_sitter import Node, Query, QueryCursor

from whydb.sources.code import syntax
from whydb.sources.code.languages import Language

_NO_ROLES: Set[str] = frozenset()


class Roles:
    """The roles of the nodes that overlap a range of bytes."""

    def __init__(self, query: Query, root: Node, start: int, end: int) -> None:
        cursor = QueryCursor(query)
        cursor.set_byte_range(start, end)
        self._nodes = cursor.captures(root)
        self._sorted: dict[str, list[Node]] = {}
        self._by_node: dict[int, set[str]] = {}
        for role, nodes in self._nodes.items():
            for node in nodes:
                self.add(node, role)

    def of(self, node: Node) -> Set[str]:
        return self._by_node.get(node.id, _NO_ROLES)

    def add(self, node: Node, role: str) -> None:
        self._by_node.setdefault(node.id, set()).add(role)

    def nodes_with(self, role: str) -> list[Node]:
        return self._nodes.get(role, [])

    def starting_in(self, role: str, start: int, end: int) -> list[Node]:
        """The nodes with a role that start in a range of bytes, in order."""
        if role not in self._sorted:
            self._sorted[role] = sorted(self.nodes_with(role), key=_start)
        nodes = self._sorted[role]
        return nodes[bisect_left(nodes, start, key=_start) : bisect_left(nodes, end, key=_start)]


class Rules:
    def __init__(self, language: Language, query_text: str) -> None:
        self.language = language
        self.has_attached = "@attached" in query_text
        self._query_text = query_text

    @cached_property
    def query(self) -> Query:
        return Query(syntax.grammar(self.language), self._query_text)

    @cached_property
    def edition(self) -> str:
        """A tag that changes with the language's grammar and with its token rules."""
        grammar = syntax.grammar(self.language)
        return tag_of((grammar.node_kind_count, grammar.parse_state_count, self._query_text))


@cache
def current(language: Language) -> Rules:
    """Grammars that share a folder keep what only one of them knows in `tokens-NAME.scm`."""
    names = ("tokens", f"tokens-{language.name}")
    texts = (syntax.query_text(language, name, optional=True) for name in names)
    return Rules(language, "".join(texts))


def tag_of(facts: object) -> str:
    return f"{zlib.crc32(repr(facts).encode()) & 0xFFFF:04x}"


def _start(node: Node) -> int:
    return node.start_byte
