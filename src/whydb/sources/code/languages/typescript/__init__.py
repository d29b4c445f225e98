"""TypeScript and TSX. Beside JavaScript's rules: typed literals, and one gap of the grammar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.javascript import JavaScript
from whydb.sources.code.languages.typescript import literals

if TYPE_CHECKING:
    from tree_sitter import Node

# A line that ends a type, and then the indent of a generic call signature: `<T>(value: T): T`.
_BEFORE_CALL_SIGNATURE = pattern(
    rb"(?m)^(?![ \t]*(?://|/?\*)).*(?:(?<!=)>|[\w)\]}'\"])[ \t]*(?://.*)?\n"
    rb"(?:[ \t]*(?://.*|/\*(?s:.*?)\*/[ \t]*)?\n)*+"
    rb"[ \t]*(?P<indent>[ \t])(?=<\s*+(?:const\s)?[A-Z]\w*+(?:\s*+[,=>]|\s++extends\s))"
)
# The same line in JSX starts an element, which no parameters and return type follow.
_SIGNATURE = pattern(rb"<(?:[^;/]|//.*){1,2000}?>\((?:\s*+(?:\)\s*:|[{\[]|\.\.\.|\w+\??:|/[/*]))")
_LINE_OF_ANGLE = pattern(rb"\n[ \t]+<\s*+(?:const\s)?[A-Z]\w*+(?:\s*+,|>\(|\s++(?:extends\s|=))")


class TypeScript(JavaScript):
    merges_modules = True
    types_apart = True

    def prepare(self, source: bytes) -> bytes:
        """Without a semicolon, the grammar takes a call signature for the type arguments above."""
        if not _LINE_OF_ANGLE.search(source):
            return source
        prepared = bytearray(source)
        for found in _BEFORE_CALL_SIGNATURE.finditer(source):
            if _SIGNATURE.match(source, found.end()):
                prepared[found.start("indent")] = ord(";")
        return bytes(prepared)

    def types(self, node: Node, source: bytes) -> list[Chain]:
        """As a `@base`, an object literal stands for the type that it is declared to have."""
        if node.type == "object":
            return literals.implemented(node, source, self)
        return super().types(node, source)


DIALECT = TypeScript()
