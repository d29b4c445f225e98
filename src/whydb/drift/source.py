"""One version of one file, parsed no further than a question needs."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.lookups import Lookups
from whydb.drift.streams import TokenStream
from whydb.refs import Location, RefKind
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import plain, readers
from whydb.sources.code.tokens.readers import Reader, Scheme
from whydb.sources.code.tokens.records import Token, Tokens, mark, without_outer_marks
from whydb.sources.code.views.choosing import USUAL, Languages

if TYPE_CHECKING:
    from whydb.sources.documents import parse as document_parser
else:
    document_parser = deferred("whydb.sources.documents.parse")


class Source:
    def __init__(
        self,
        path: str,
        text: str,
        blob: str,
        scheme: Scheme = Scheme.CURRENT,
        languages: Languages = USUAL,
    ) -> None:
        self._view = readers.seen_in(scheme, languages.view(path, text))
        self.path = path
        self.text = self._view.readable
        self.blob = blob
        self.language = self._view.language
        self.is_plain_text = self._view.is_plain_text
        self._languages = languages
        self._scheme = scheme
        self._fingerprints: dict[Location, Fingerprint] = {}
        self._in_other_schemes: dict[Scheme, Source] = {}

    def in_scheme(self, scheme: Scheme) -> "Source":
        """The same file, read so that its fingerprints can be compared with those of a scheme."""
        is_plain_text = self._scheme is Scheme.CURRENT and self.is_plain_text
        if scheme is self._scheme or (scheme is Scheme.AS_TEXT and is_plain_text):
            return self
        if scheme not in self._in_other_schemes:
            self._in_other_schemes[scheme] = Source(
                self.path, self._view.raw, self.blob, scheme, self._languages
            )
        return self._in_other_schemes[scheme]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def edition(self) -> str:
        is_text_of_cells = not (self.language or self.is_plain_text)
        return "cells" if is_text_of_cells else self._reader.edition()

    @property
    def version(self) -> str:
        """That of its fingerprints."""
        scheme = Scheme.CURRENT if self._scheme is Scheme.AS_TEXT else self._scheme
        return f"{scheme}.{self.edition}"

    @cached_property
    def definitions(self) -> dict[str, list[Symbol]]:
        """By name. Overloads, or a property and its setter, are one symbol."""
        found: dict[str, list[Symbol]] = {}
        for symbol in filter(None, (self.whole_symbol, *self._reader.symbols())):
            found.setdefault(symbol.name, []).append(symbol)
        return found

    @property
    def whole_symbol(self) -> Symbol | None:
        """A component, which holds the other definitions though their names do not say so."""
        return self._view.whole_symbol

    def line_of_name(self, symbol: Symbol) -> int:
        return self._view.comparable.encode().count(b"\n", 0, symbol.name_start) + 1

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

    def as_named_today(self, location: Location) -> Location:
        """The first scheme knows some symbols by shorter names."""
        if self._scheme is not Scheme.FIRST or location.kind is not RefKind.SYMBOL:
            return location
        today = self.in_scheme(Scheme.CURRENT)
        name_start = self.definitions[location.name][0].name_start
        for name, definitions in today.definitions.items():
            if any(each.name_start == name_start for each in definitions):
                return location if name == location.name else today._symbol(name)
        return location

    def symbol_named(self, name: str) -> Location | None:
        return self._symbol(name) if name in self.definitions else None

    def range_of(self, line: int, end_line: int) -> Location:
        return Location(RefKind.LINES, self.path, line=line, end_line=end_line)

    def around(self, line: int, end_line: int) -> Symbol | None:
        """The innermost definition that holds these lines."""
        holding = self._definitions_by_line.get(line, ())
        return next((each for each in holding if end_line <= each.end_line), None)

    def text_of(self, location: Location) -> str:
        if part_of_lines := self._view.part_named(location):
            return part_of_lines
        parts = self._parts_of(location)
        return "\n".join(
            line for part in parts for line in self.lines[part.line - 1 : part.end_line]
        )

    def fingerprint(self, location: Location) -> Fingerprint:
        if location not in self._fingerprints:
            made = fingerprints.of_tokens(self.tokens(location), self.version)
            unparsed = self._scheme is not Scheme.FIRST and not self._parses(location)
            self._fingerprints[location] = made._replace(unparsed=unparsed)
        return self._fingerprints[location]

    def tokens(self, location: Location) -> list[Token]:
        """What the code says; for a location that holds only comments, what they say."""
        if location.kind is RefKind.SYMBOL:
            constructors = self.definitions.get(f"{location.name}.{location.short}", [])
            return self._reader.symbol(self.definitions[location.name], constructors)
        if location.kind is RefKind.SECTION and self._view.sections:
            # Its prose counts as much as its code. Its heading is its name.
            return without_outer_marks(plain.of_prose(self.text_of(location).partition("\n")[2]))
        if location.kind is RefKind.FILE:
            code = self._reader.whole()
        else:
            code = self.code.on_lines(location.line, location.end_line)
        if not code:
            return self.prose.on_lines(location.line, location.end_line)
        if location.kind is RefKind.LINES and (self.language or self._scheme is not Scheme.FIRST):
            # Lines that were put under a new `if`, or taken out of a `with`, say something else.
            outer = self.around(location.line, location.end_line)
            outer_depth = self.code.depth_at(outer.line) if outer else 0
            return [mark(code[0].depth - outer_depth), *code]
        return code

    def is_garbled_at(self, word: str) -> bool:
        """Whether a word stands in code that does not parse, as in the middle of an edit."""
        return self._reader.is_garbled_at(word)

    def overlooked(self, name: str, wanted: Fingerprint) -> Location | None:
        """A symbol that the grammar no longer finds, though it stands there unchanged."""
        for guess in self._reader.guesses(name):
            tokens = self._reader.symbol([guess], constructors=())
            if fingerprints.of_tokens(tokens, self.version).digest == wanted.digest:
                return Location(RefKind.SYMBOL, self.path, name, guess.line, guess.end_line)
        return None

    def has_syntax_error_in(self, location: Location) -> bool:
        parts = self._parts_of(location)
        return any(self._reader.has_error_in(part.line, part.end_line) for part in parts)

    @cached_property
    def all_tokens(self) -> Tokens:
        return self._reader.by_line()

    @cached_property
    def code(self) -> TokenStream:
        return TokenStream(self.all_tokens.code)

    @cached_property
    def prose(self) -> TokenStream:
        """The words of the comments."""
        return TokenStream(self.all_tokens.prose)

    @cached_property
    def lookups(self) -> Lookups:
        return Lookups(self)

    @cached_property
    def _definitions_by_line(self) -> dict[int, list[Symbol]]:
        """Those that hold each line, the smallest first."""
        symbols = (symbol for group in self.definitions.values() for symbol in group)
        by_line: dict[int, list[Symbol]] = {}
        for symbol in sorted(symbols, key=lambda each: each.end - each.start):
            for line in range(symbol.line, symbol.end_line + 1):
                by_line.setdefault(line, []).append(symbol)
        return by_line

    @cached_property
    def _sections(self) -> dict[str, Location]:
        if (between_code := self._view.sections) is not None:
            return {each.name: each for each in between_code}
        if self.language:
            return {}
        return {
            each.name: Location(RefKind.SECTION, self.path, each.name, each.line, each.end_line)
            for each in document_parser.parse_document(self.path, self.text).sections
        }

    @cached_property
    def _reader(self) -> Reader:
        return readers.of_file(self._view, self._scheme)

    def _parts_of(self, location: Location) -> Sequence[Symbol | Location]:
        """The definitions of one symbol need not stand together."""
        if location.kind is RefKind.SYMBOL and location.name in self.definitions:
            return self.definitions[location.name]
        return [location]  # Also for a symbol that only another scheme finds.

    def _parses(self, location: Location) -> bool:
        parts = self._parts_of(location)
        return all(self._reader.parses(part.line, part.end_line) for part in parts)

    def _symbol(self, name: str) -> Location:
        group = self.definitions[name]
        end_line = max(symbol.end_line for symbol in group)
        return Location(RefKind.SYMBOL, self.path, name, line=group[0].line, end_line=end_line)
