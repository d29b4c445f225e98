"""Read parts of a file of code, by the rules that hold for the whole.

Parsing is quick, and the work after it is not. So whoever reads many versions of a file asks only
for the lines that differ.
"""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from whydb.patterns import pattern
from whydb.sources.code import syntax
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.languages import Language
from whydb.sources.code.parse import symbols_within
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.c.reader import CReader
from whydb.sources.code.tokens.conditions import Conditions
from whydb.sources.code.tokens.records import Token, Tokens, without_outer_marks
from whydb.sources.code.tokens.tokenizer import Tokenizer
from whydb.sources.code.tokens.tree_reader import tokenizer_of

# The words that open a block, in any language. Those of one group can take each other's place.
_BLOCK_KEYWORDS = {
    "branch": ("if", "elif", "elsif", "elseif", "unless"),
    "loop": ("for", "foreach", "while", "until", "do", "loop"),
    "switch": ("switch", "match", "when", "select"),
    "attempt": ("try", "begin", "with", "using"),
    "handler": ("catch", "except", "rescue"),
    "cleanup": ("finally", "ensure"),
    "lock": ("synchronized", "lock"),
}
_C_STATEMENT_ENDS = (b";\n", b"{\n", b"}\n", b"\n\n")
_GROUP_OF = {word: group for group, words in _BLOCK_KEYWORDS.items() for word in words}
_KEYWORD = pattern(rb"\b(?:%b)\b" % "|".join(_GROUP_OF).encode())


class Block(NamedTuple):
    """A statement that holds others, such as an `if` with its branches, or a `catch`."""

    group: str  # A key of `_BLOCK_KEYWORDS`.
    line: int
    end_line: int
    start: int  # Byte offsets.
    head_end: int  # Its head is its keyword and its condition.
    end: int


def of_file(language: Language, text: str) -> "PartialReader":
    reader = _PartialCReader if language.name in ("c", "cpp") else PartialReader
    return reader(language, text)


class PartialReader:
    """Any method may raise `syntax.TooSlowError`."""

    def __init__(self, language: Language, text: str) -> None:
        self._language = language
        self._source = text.encode(errors="replace")

    def bytes_of(self, line: int, end_line: int) -> range:
        return range(self._line_starts[line - 1], self._line_starts[end_line])

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def symbols_on(self, line: int, end_line: int) -> list[Symbol]:
        """The definitions that overlap these lines, a container before its members."""
        within = self.bytes_of(line, end_line)
        return symbols_within(self._language, self._source, self._prepared, self._root, within)

    def blocks_on(self, line: int, end_line: int) -> Iterator[Block]:
        """The blocks that start on these lines."""
        within = self.bytes_of(line, end_line)
        for found in _KEYWORD.finditer(self._source, within.start, within.stop):
            keyword = self._root.descendant_for_byte_range(*found.span())
            node = keyword.parent if keyword and not keyword.is_named else None
            if node and node.start_byte == found.start() and not node.is_error:
                yield self._block(node, _GROUP_OF[found[0].decode()])

    def tokens_on(self, line: int, end_line: int) -> Tokens:
        """Those that are written on these lines, without marks."""
        tokens = self._around(self.bytes_of(line, end_line))
        return Tokens(
            code=[token for token in tokens.code if line <= token.line <= end_line],
            prose=[token for token in tokens.prose if line <= token.line <= end_line],
        )

    def tokens_between(self, start: int, end: int) -> list[Token]:
        """What a definition, a block or the whole file says, with the marks of its nesting."""
        return without_outer_marks(self._tokenizer.between(start, end).code)

    def conditions_at(self, offset: int) -> list[str]:
        """The words of the `#if` directives under which a place is compiled."""
        return self._conditions.at(offset)

    def _around(self, within: range) -> Tokens:
        return self._tokenizer.around(within.start, within.stop)

    def _block(self, node: Node, group: str) -> Block:
        bodies = (node.child_by_field_name(field) for field in ("consequence", "body"))
        line = syntax.first_line(node)
        head_end = next((body.start_byte for body in bodies if body), self._line_starts[line])
        return Block(
            group=group,
            line=line,
            end_line=syntax.last_line(node),
            start=node.start_byte,
            head_end=min(head_end, node.end_byte),
            end=node.end_byte,
        )

    @cached_property
    def _root(self) -> Node:
        """The tree that the code map is made from. Mostly the tokens come from the same one."""
        if self._prepared == self._tokenizer.parsed:
            return self._tokenizer.root
        return syntax.parse(self._language, self._prepared).root_node

    @cached_property
    def _prepared(self) -> bytes:
        return dialect_of(self._language.name).prepare(self._source)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return tokenizer_of(self._language, self._source)

    @cached_property
    def _conditions(self) -> Conditions:
        return Conditions(self._source)

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._source.split(b"\n")), initial=0))


class _PartialCReader(PartialReader):
    """C's tokens come from its text, so an excerpt can be read as if it were a file."""

    def tokens_between(self, start: int, end: int) -> list[Token]:
        above = self.line_of(start) - 1
        return _lowered(without_outer_marks(self._excerpt(start, end).whole()), above)

    def _around(self, within: range) -> Tokens:
        """The excerpt takes in whole statements, so that it starts in no comment or bracket."""
        source = self._source
        starts = (source.rfind(ending, 0, within.start) for ending in _C_STATEMENT_ENDS)
        start = max((found + 2 for found in starts if found >= 0), default=0)
        if (opened := source.rfind(b"/*", 0, start)) > source.rfind(b"*/", 0, start):
            start = source.rfind(b"\n", 0, opened) + 1
        ends = (source.find(ending, max(start, within.stop - 2)) for ending in _C_STATEMENT_ENDS)
        end = min((found + 2 for found in ends if found >= 0), default=len(source))
        tokens = self._excerpt(start, end).by_line()
        above = self.line_of(start) - 1
        return Tokens(code=_lowered(tokens.code, above), prose=_lowered(tokens.prose, above))

    def _excerpt(self, start: int, end: int) -> CReader:
        return CReader(self._language, self._source[start:end].decode(errors="replace"))

    @cached_property
    def _root(self) -> Node:
        return syntax.parse(self._language, self._prepared).root_node


def _lowered(tokens: list[Token], lines: int) -> list[Token]:
    return [token if token.is_mark else token._replace(line=token.line + lines) for token in tokens]
