"""Where the symbols, sections and lines of one version of a file lie."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.refs import Location, RefKind
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import readers
from whydb.sources.code.tokens.readers import Reader, Scheme
from whydb.sources.code.views.choosing import Languages

if TYPE_CHECKING:
    from whydb.sources.documents import parse as document_parser
else:
    document_parser = deferred("whydb.sources.documents.parse")


class Layout:
    def __init__(self, path: str, text: str, scheme: Scheme, languages: Languages) -> None:
        self._view = readers.seen_in(scheme, languages.view(path, text))
        self.path = path
        self.text = self._view.readable
        self.language = self._view.language
        self.is_plain_text = self._view.is_plain_text
        self._scheme = scheme

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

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

    def _symbol(self, name: str) -> Location:
        group = self.definitions[name]
        end_line = max(symbol.end_line for symbol in group)
        return Location(RefKind.SYMBOL, self.path, name, line=group[0].line, end_line=end_line)
