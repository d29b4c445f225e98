"""Turn a definition's nodes into a `Symbol`: its span, signature and documentation."""

from tree_sitter import Node

from whydb.kinds import SymbolKind
from whydb.patterns import pattern
from whydb.sources.code.comments import MAX_INDENT, Comments
from whydb.sources.code.dialect import Dialect
from whydb.sources.code.records import Symbol
from whydb.sources.code.syntax import first_line, last_line

_MAX_SIGNATURE_CHARACTERS = 400
_MAX_SIGNATURE_BYTES = 4 * _MAX_SIGNATURE_CHARACTERS  # Before whitespace is collapsed.
_PADDING_IN_BRACKETS = pattern(r"(?<=[(\[]) |,? (?=[)\]])")


class Outline:
    """The symbols of one file. `prepared` is `source` after `Dialect.prepare`."""

    def __init__(
        self, dialect: Dialect, source: bytes, prepared: bytes, comments: Comments
    ) -> None:
        self.symbols: list[Symbol] = []
        self._dialect = dialect
        self._source = source
        self._prepared = prepared
        self._comments = comments

    def add(
        self, name: str, kind: SymbolKind, node: Node, name_node: Node, body: Node | None
    ) -> int:
        """Record a symbol, and return its position."""
        whole = self._with_wrappers(node)
        first = self._first_attribute(whole) or whole
        line = first_line(first)
        doc_line, comment = self._comments.above(line)
        self.symbols.append(
            Symbol(
                name=name,
                kind=kind,
                line=line,
                end_line=last_line(whole),
                start=self._start_byte(first),
                end=whole.end_byte,
                name_start=name_node.start_byte,
                name_end=name_node.end_byte,
                doc_line=doc_line,
                signature=self._signature(node, name_node, body),
                doc=self._dialect.docstring(node, self._source) or comment,
            )
        )
        return len(self.symbols) - 1

    def _start_byte(self, node: Node) -> int:
        """Where a definition starts, including any macro before it that `prepare` blanked."""
        start = node.start_byte
        _, column = node.start_point
        line_start = start - min(column, MAX_INDENT)
        if self._prepared[line_start:start].isspace():
            blanked_macro = self._source[line_start:start].lstrip()
            return start - len(blanked_macro)
        return start

    def _with_wrappers(self, node: Node) -> Node:
        """The outermost wrapper, such as `export`, that holds only this definition."""
        wrappers = self._dialect.wrappers
        while wrappers and (parent := node.parent) and parent.type in wrappers:
            siblings = (node.prev_named_sibling, node.next_named_sibling)
            if any(sibling and sibling.type == node.type for sibling in siblings):
                break
            node = parent
        return node

    def _first_attribute(self, node: Node) -> Node | None:
        """The first of the attributes before a definition. Comments may lie between them."""
        attributes = self._dialect.attributes
        first = None
        while attributes and (sibling := node.prev_named_sibling):
            if sibling.type in attributes:
                first = sibling
            elif not sibling.is_extra:
                break
            node = sibling
        return first

    def _signature(self, node: Node, name_node: Node, body: Node | None) -> str:
        """The head of a definition, on one line."""
        start = node.start_byte
        end = min(self._signature_end(node, name_node, body), start + _MAX_SIGNATURE_BYTES)
        one_line = " ".join(self._source[start:end].decode(errors="ignore").split())
        return _PADDING_IN_BRACKETS.sub("", one_line).rstrip(" :{;=")[:_MAX_SIGNATURE_CHARACTERS]

    def _signature_end(self, node: Node, name_node: Node, body: Node | None) -> int:
        """A signature ends before the body and its comments, or else with the name's line."""
        if body is not None:
            while (before := body.prev_sibling) and before.is_extra:
                body = before
            return body.start_byte
        line_end = self._source.find(b"\n", name_node.end_byte, node.end_byte)
        # After an opening parenthesis, the parameters are on the following lines.
        if line_end < 0 or self._source.endswith(b"(", 0, line_end):
            return node.end_byte
        return line_end
