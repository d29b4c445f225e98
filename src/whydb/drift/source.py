"""One version of one file, parsed no further than a question needs."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.refs import Location, RefKind
from whydb.sources.code import tokens_plain
from whydb.sources.code.languages import language_of
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens_plain import OPEN, Token, Tokens

if TYPE_CHECKING:
    from whydb.sources.code.tokens import Tokenizer

_DOCUMENTS = (".md", ".mdx", ".markdown", ".rst", ".txt")


class Source:
    def __init__(self, path: str, text: str, blob: str) -> None:
        self.path, self.text, self.blob = path, text, blob
        self.language = language_of(path)
        self._prints: dict[Location, Fingerprint] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def edition(self) -> str:
        if self.language is None:
            return "text"
        from whydb.sources.code.tokens import edition

        return edition(self.language)

    @cached_property
    def definitions(self) -> dict[str, list[Symbol]]:
        """Overloads, or a property and its setter, are one symbol."""
        found: dict[str, list[Symbol]] = {}
        if self.language:
            from whydb.sources.code.parse import parse_code

            for symbol in parse_code(self.language, self.text).symbols:
                found.setdefault(symbol.name, []).append(symbol)
        return found

    @cached_property
    def _sections(self) -> dict[str, Location]:
        from whydb.sources.documents.parse import parse_document

        parts = [] if self.language else parse_document(self.path, self.text).sections
        return {
            s.name: Location(RefKind.SECTION, self.path, s.name, s.line, s.end_line) for s in parts
        }

    def locations(self, kind: RefKind) -> list[Location]:
        """Every symbol, every section, or the file itself."""
        if kind is RefKind.SYMBOL:
            return [self._symbol(name) for name in self.definitions]
        if kind is RefKind.SECTION:
            return list(self._sections.values())
        return [Location(RefKind.FILE, self.path, "", 1, len(self.lines))]

    def find(self, wanted: Location) -> Location | None:
        """What has that name here, or those line numbers."""
        if wanted.kind is RefKind.SYMBOL:
            return self._symbol(wanted.name) if wanted.name in self.definitions else None
        if wanted.kind is RefKind.SECTION:
            return self._sections.get(wanted.name)
        if wanted.kind is RefKind.FILE:
            return self.locations(RefKind.FILE)[0]
        fits = 1 <= wanted.line <= wanted.end_line <= len(self.lines)
        return wanted._replace(path=self.path) if fits else None

    def around(self, line: int, end_line: int) -> Symbol | None:
        """The innermost definition that holds these lines."""
        symbols = (symbol for group in self.definitions.values() for symbol in group)
        holding = (s for s in symbols if s.line <= line and end_line <= s.end_line)
        return min(holding, key=lambda symbol: symbol.end - symbol.start, default=None)

    def text_of(self, location: Location) -> str:
        parts = self.definitions[location.name] if location.kind is RefKind.SYMBOL else [location]
        return "\n".join(line for p in parts for line in self.lines[p.line - 1 : p.end_line])

    def fingerprint(self, location: Location) -> Fingerprint:
        if location not in self._prints:
            self._prints[location] = fingerprints.of_tokens(self.tokens(location), self.edition)
        return self._prints[location]

    def tokens(self, location: Location) -> list[Token]:
        """What the code says; for a location that holds only comments, what they say."""
        if location.kind is RefKind.SYMBOL:
            group = self.definitions[location.name]
            headers = self._tokenizer.headers(group[0].start)
            headers += self._tokenizer.implied(group[0].name_start)
            return [*headers, *(token for symbol in group for token in self._definition(symbol))]
        lines = self._lines_of_code
        code = self._on_lines(self.all_tokens.code, lines, location)
        if not code:
            return [
                t for t in self.all_tokens.prose if location.line <= t.line <= location.end_line
            ]
        if location.kind is RefKind.LINES and self.language:
            # Lines that were put under a new `if`, or taken out of a `with`, say something else.
            outer = self.around(location.line, location.end_line)
            base = self.all_tokens.code[bisect_left(lines, outer.line)].depth if outer else 0
            return [Token(f"{OPEN}{code[0].depth - base}", 0, -1, 0), *code]
        return code

    def is_garbled_at(self, word: str) -> bool:
        """Whether a word stands in code that does not parse, as in the middle of an edit."""
        data, offset = self._bytes, -1
        while self.language and (offset := data.find(word.encode(), offset + 1)) >= 0:
            if self._tokenizer.is_garbled(offset):
                return True
        return False

    @cached_property
    def all_tokens(self) -> Tokens:
        if self.language:
            return self._tokenizer.between(0, len(self._bytes))
        name = self.path.lower().rpartition("/")[2]
        if name.endswith(_DOCUMENTS) and not name.startswith(("requirements", "cmakelists")):
            return Tokens(tokens_plain.of_document(self.text), [])
        return tokens_plain.of_data(self.path, self.text)

    @cached_property
    def _lines_of_code(self) -> list[int]:
        """Each token's line, in order: a mark of nesting takes that of the token before it."""
        lines = [0]
        for token in self.all_tokens.code:
            lines.append(max(token.line, lines[-1]))
        return lines[1:]

    @staticmethod
    def _on_lines(tokens: list[Token], lines: list[int], location: Location) -> list[Token]:
        return _trimmed(
            tokens[bisect_left(lines, location.line) : bisect_right(lines, location.end_line)]
        )

    @cached_property
    def _bytes(self) -> bytes:
        return self.text.encode()

    @cached_property
    def _line_starts(self) -> list[int]:
        starts = [0]
        for line in self._bytes.split(b"\n"):
            starts.append(starts[-1] + len(line) + 1)
        return starts

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from whydb.sources.code.tokens import Tokenizer

        assert self.language
        return Tokenizer(self.language, self._bytes)

    def _symbol(self, name: str) -> Location:
        group = self.definitions[name]
        return Location(
            RefKind.SYMBOL, self.path, name, group[0].line, max(s.end_line for s in group)
        )

    def _definition(self, symbol: Symbol) -> list[Token]:
        """With the directives above it, and without its own name or its constructors'."""
        directives = []
        if symbol.doc_line < symbol.line:
            above = self._line_starts[symbol.doc_line - 1], self._line_starts[symbol.line - 1]
            directives = [token for token in self._tokenizer.between(*above).code if token.line]
        constructors = self.definitions.get(f"{symbol.name}.{symbol.name.rpartition('.')[2]}", [])
        names = [range(each.name_start, each.name_end) for each in (symbol, *constructors)]
        tokens = _trimmed(self._tokenizer.between(symbol.start, symbol.end).code)
        return directives + [
            token._replace(text="") if any(token.start in name for name in names) else token
            for token in tokens
        ]


def _trimmed(tokens: list[Token]) -> list[Token]:
    """Marks of nesting at either end tell of the code around, which is not pinned."""
    positions = [position for position, token in enumerate(tokens) if token.line]
    return tokens[positions[0] : positions[-1] + 1] if positions else []
