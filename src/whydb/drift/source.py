"""One version of one file, parsed no further than a question needs."""

from functools import cached_property
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.streams import TokenStream
from whydb.refs import Location, RefKind
from whydb.sources.code.languages import language_of
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import plain
from whydb.sources.code.tokens.records import Token, Tokens, mark

if TYPE_CHECKING:
    from whydb.sources.code import parse as code_parser
    from whydb.sources.code.tokens import reader, rules
    from whydb.sources.documents import parse as document_parser
else:
    code_parser = deferred("whydb.sources.code.parse")
    document_parser = deferred("whydb.sources.documents.parse")
    reader = deferred("whydb.sources.code.tokens.reader")
    rules = deferred("whydb.sources.code.tokens.rules")


class Source:
    def __init__(self, path: str, text: str, blob: str) -> None:
        self.path = path
        self.text = text
        self.blob = blob
        self.language = language_of(path)
        self._fingerprints: dict[Location, Fingerprint] = {}

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def edition(self) -> str:
        return rules.edition(self.language) if self.language else "text"

    @cached_property
    def definitions(self) -> dict[str, list[Symbol]]:
        """By name. Overloads, or a property and its setter, are one symbol."""
        found: dict[str, list[Symbol]] = {}
        if self.language:
            for symbol in code_parser.parse_code(self.language, self.text).symbols:
                found.setdefault(symbol.name, []).append(symbol)
        return found

    def locations(self, kind: RefKind) -> list[Location]:
        """Every symbol, every section, or the file itself."""
        if kind is RefKind.SYMBOL:
            return [self._symbol(name) for name in self.definitions]
        if kind is RefKind.SECTION:
            return list(self._sections.values())
        return [self.whole]

    @property
    def whole(self) -> Location:
        return Location(RefKind.FILE, self.path, line=1, end_line=len(self.lines))

    def find(self, wanted: Location) -> Location | None:
        """What has that name here, or those line numbers."""
        if wanted.kind is RefKind.SYMBOL:
            return self.symbol_named(wanted.name)
        if wanted.kind is RefKind.SECTION:
            return self._sections.get(wanted.name)
        if wanted.kind is RefKind.FILE:
            return self.whole
        fits = 1 <= wanted.line <= wanted.end_line <= len(self.lines)
        return wanted._replace(path=self.path) if fits else None

    def symbol_named(self, name: str) -> Location | None:
        return self._symbol(name) if name in self.definitions else None

    def range_of(self, line: int, end_line: int) -> Location:
        return Location(RefKind.LINES, self.path, line=line, end_line=end_line)

    def around(self, line: int, end_line: int) -> Symbol | None:
        """The innermost definition that holds these lines."""
        symbols = (symbol for group in self.definitions.values() for symbol in group)
        holding = (each for each in symbols if each.line <= line and end_line <= each.end_line)
        return min(holding, key=lambda symbol: symbol.end - symbol.start, default=None)

    def text_of(self, location: Location) -> str:
        parts = self.definitions[location.name] if location.kind is RefKind.SYMBOL else [location]
        return "\n".join(
            line for part in parts for line in self.lines[part.line - 1 : part.end_line]
        )

    def fingerprint(self, location: Location) -> Fingerprint:
        if location not in self._fingerprints:
            tokens = self.tokens(location)
            self._fingerprints[location] = fingerprints.of_tokens(tokens, self.edition)
        return self._fingerprints[location]

    def tokens(self, location: Location) -> list[Token]:
        """What the code says; for a location that holds only comments, what they say."""
        if location.kind is RefKind.SYMBOL:
            constructors = self.definitions.get(f"{location.name}.{location.short}", [])
            return self._reader.symbol(self.definitions[location.name], constructors)
        code = self.code.on_lines(location.line, location.end_line)
        if not code:
            return self.prose.on_lines(location.line, location.end_line)
        if location.kind is RefKind.LINES and self.language:
            # Lines that were put under a new `if`, or taken out of a `with`, say something else.
            outer = self.around(location.line, location.end_line)
            outer_depth = self.code.depth_at(outer.line) if outer else 0
            return [mark(code[0].depth - outer_depth), *code]
        return code

    def is_garbled_at(self, word: str) -> bool:
        """Whether a word stands in code that does not parse, as in the middle of an edit."""
        return self.language is not None and self._reader.is_garbled_at(word)

    @cached_property
    def all_tokens(self) -> Tokens:
        return self._reader.all_tokens() if self.language else plain.of_file(self.path, self.text)

    @cached_property
    def code(self) -> TokenStream:
        return TokenStream(self.all_tokens.code)

    @cached_property
    def prose(self) -> TokenStream:
        """The words of the comments."""
        return TokenStream(self.all_tokens.prose)

    @cached_property
    def _sections(self) -> dict[str, Location]:
        if self.language:
            return {}
        return {
            each.name: Location(RefKind.SECTION, self.path, each.name, each.line, each.end_line)
            for each in document_parser.parse_document(self.path, self.text).sections
        }

    @cached_property
    def _reader(self) -> "reader.TreeReader":
        assert self.language
        return reader.TreeReader(self.language, self.text)

    def _symbol(self, name: str) -> Location:
        group = self.definitions[name]
        end_line = max(symbol.end_line for symbol in group)
        return Location(RefKind.SYMBOL, self.path, name, line=group[0].line, end_line=end_line)
