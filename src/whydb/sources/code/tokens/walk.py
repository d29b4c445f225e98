"""Walk a stretch of a syntax tree, and write down its tokens and their nesting."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from whydb.sources.code.tokens import markup, punctuation, reordering
from whydb.sources.code.tokens.records import CLOSE, OPEN, Token, Tokens, mark
from whydb.sources.code.tokens.rules import Roles
from whydb.sources.code.tokens.spellings import SPELLINGS, comment_words, lexemes
from whydb.sources.code.tokens.strings import StringWriter


@dataclass(slots=True)
class _Level:
    """A node that the walk has entered."""

    parts: Iterator[Node | Token]  # What is left of it.
    depth: int
    nests_from: int | None = None  # How many things it must hold to count as nesting.
    operator: str | None = None  # Its associative one; brackets pass on that of their parent.
    opened_at: int = -1  # The place that is kept free for its opening mark.
    held: int = 0


class Walk:
    """Keeps its own stack, since a long chain of operators is as deep as it is long.

    With `within`, it passes over the nodes that lie outside this range of bytes.
    """

    def __init__(
        self,
        source: bytes,
        parsed: bytes,
        roles: Roles,
        keep_lines: bool,
        within: range | None = None,
    ) -> None:
        self._within = within
        self._source = source
        self._parsed = parsed
        self._roles = roles
        self._keep_lines = keep_lines
        self._reorders = not keep_lines and bool(roles.nodes_with("unordered"))
        self._code: list[Token | None] = []
        self._prose: list[Token] = []

    def of_file(self, root: Node) -> Tokens:
        before = self._hidden(0, root.start_byte, row=0)
        after = self._hidden(root.end_byte, len(self._source), root.end_point.row)
        return self.of_nodes([*before, root, *after])

    def of_nodes(self, nodes: Iterable[Node | Token]) -> Tokens:
        stack = [_Level(iter(nodes), depth=0)]
        while stack:
            level = stack[-1]
            part = next(level.parts, None)
            if part is None:
                things = self._leave(stack.pop())
                if stack:
                    stack[-1].held += things
            elif isinstance(part, Token):
                self._code.append(Token(part.text, part.line, part.start, level.depth))
                level.held += 1
            else:
                inner = self._enter(part, level)
                inner.opened_at = len(self._code)
                self._code.append(None)
                stack.append(inner)
        return Tokens(code=[token for token in self._code if token], prose=self._prose)

    def _leave(self, level: _Level) -> int:
        """Mark a node's nesting if that counts. Returns how many things it is to its parent."""
        if level.nests_from is None or level.held < level.nests_from:
            return level.held
        self._code[level.opened_at] = OPEN
        self._code.append(CLOSE)
        return 1

    def _enter(self, node: Node, outer: _Level) -> _Level:
        roles = self._roles.of(node)
        spelling = next((role for role in SPELLINGS if role in roles), None) if roles else None
        if spelling or "comment" in roles or not node.child_count:
            return _Level(iter(self._leaf(node, spelling)), outer.depth)
        if "string" in roles:
            parts = StringWriter(self._source, self._roles, self._keep_lines).write(node)
            return _Level(iter(parts), outer.depth, nests_from=1)
        if "markup" in roles:
            return _Level(markup.parts(node, self._roles, self._source), outer.depth, nests_from=1)
        return self._enter_branch(node, outer)

    def _enter_branch(self, node: Node, outer: _Level) -> _Level:
        roles, children = self._roles.of(node), node.children
        optional_brackets = punctuation.has_optional_brackets(node, self._roles)
        is_block = "block" in roles or (children[0].type == "{" and not optional_brackets)
        operator = self._associative_operator(children)
        continues_chain = operator is not None and operator == outer.operator
        is_flat = "inline" in roles or node.is_error or continues_chain
        bracket_count = 2 if optional_brackets else 0
        only_wraps = sum(not child.is_extra for child in children) - bracket_count == 1
        if only_wraps and not is_block:
            operator = outer.operator
            is_flat = is_flat or operator is not None
        nests_from = 1 if is_block else 2
        parts = self._parts(node)
        if self._reorders:
            parts = iter(reordering.in_one_order(parts, self._roles, self._source))
        return _Level(
            parts,
            depth=outer.depth + 1 if is_block else outer.depth,
            nests_from=None if is_flat else nests_from,
            operator=operator,
        )

    def _associative_operator(self, children: list[Node]) -> str | None:
        operators = (child.type for child in children if "associative" in self._roles.of(child))
        return next(operators, None)

    def _leaf(self, node: Node, spelling: str | None) -> list[Token]:
        text = self._source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        line, start = node.start_point.row + 1, node.start_byte
        if spelling:
            pieces = SPELLINGS[spelling](text)
            return [Token(piece.text, line + piece.row, start) for piece in pieces]
        if "comment" in self._roles.of(node):
            self._prose += (
                Token(word.text, line + word.row, start) for word in comment_words(text)
            )
            return []
        text = text.strip() if node.is_named else "".join(text.split())  # As in `#  define`.
        return [Token(text, line, start)] if text else []

    def _parts(self, node: Node) -> Iterator[Node | Token]:
        """The children that count, and any text between them that the grammar gives no node."""
        optional = punctuation.optional_children(node, self._roles, self._source)
        if "typed" in self._roles.of(node):
            yield mark(node.type)
        offset, row = node.start_byte, node.start_point.row
        within = self._within
        for child in node.children:
            if within and child.end_byte <= within.start:
                offset, row = child.end_byte, child.end_point.row
                continue
            yield from self._gap(offset, child.start_byte, row)
            if within and child.start_byte >= within.stop:
                return
            offset, row = child.end_byte, child.end_point.row
            if child.id not in optional:
                yield child
        yield from self._gap(offset, node.end_byte, row)

    def _gap(self, start: int, end: int, row: int) -> list[Token]:
        gap = self._source[start:end]
        if gap.strip() in (b"", b";"):  # A grammar that hides semicolons treats them as line ends.
            return []
        if hidden := self._hidden(start, end, row):
            return hidden
        words = gap.replace(b"\\\n", b" ").split()
        return [Token(word.decode("utf-8", "replace"), row + 1, start) for word in words]

    def _hidden(self, start: int, end: int, row: int) -> list[Token]:
        """The tokens of a gap that was blanked for the parser, such as an `#if`."""
        if self._source[start:end] == self._parsed[start:end]:
            return []
        pieces = lexemes(self._source[start:end].decode("utf-8", "replace"))
        return [Token(piece.text, row + piece.row + 1, start) for piece in pieces]
