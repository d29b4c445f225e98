"""One parsed file of code, from which the tokens of any stretch can be taken."""

from tree_sitter import Node

from whydb.sources.code import syntax
from whydb.sources.code.languages import Language
from whydb.sources.code.tokens import rules
from whydb.sources.code.tokens.records import Tokens
from whydb.sources.code.tokens.rules import Roles
from whydb.sources.code.tokens.walk import Walk


class Tokenizer:
    def __init__(self, language: Language, source: bytes) -> None:
        self.source = source
        self.root: Node = syntax.parse(language, source).root_node
        self._query = rules.query(language)

    def roles(self, start: int, end: int) -> Roles:
        return Roles(self._query, self.root, start, end)

    def between(self, start: int, end: int) -> Tokens:
        """The tokens from one byte offset to another, and of what is attached to the last line."""
        line_end = self.source.find(b"\n", end) + 1 or len(self.source)
        roles = self.roles(start, line_end + 1)
        attached = [node for node in roles.nodes_with("attached") if node.start_byte < line_end]
        attached_end = max((node.end_byte for node in attached), default=0)
        if attached_end > end:
            end = attached_end
            roles = self.roles(start, end)
        return Walk(self.source, roles, start, end).run(self.root)

    def is_garbled(self, offset: int) -> bool:
        """Whether the parser could make no sense of the code at an offset."""
        node = self.root.descendant_for_byte_range(offset, offset + 1)
        if node is not None and node.is_extra and not node.is_error:
            return False
        while node is not None and not node.is_error:
            node = node.parent
        return node is not None
