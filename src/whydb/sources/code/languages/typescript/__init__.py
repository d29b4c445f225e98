"""TypeScript and TSX. They differ from JavaScript in their query, and in one gap of the grammar."""

from whydb.patterns import pattern
from whydb.sources.code.languages.javascript import JavaScript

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
    def prepare(self, source: bytes) -> bytes:
        """Without a semicolon, the grammar takes a call signature for the type arguments above."""
        if not _LINE_OF_ANGLE.search(source):
            return source
        prepared = bytearray(source)
        for found in _BEFORE_CALL_SIGNATURE.finditer(source):
            if _SIGNATURE.match(source, found.end()):
                prepared[found.start("indent")] = ord(";")
        return bytes(prepared)


DIALECT = TypeScript()
