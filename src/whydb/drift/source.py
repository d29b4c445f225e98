"""One version of one file, with the tokens and fingerprints that a question asks for."""

from functools import cached_property

from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.layout import Layout
from whydb.drift.lookups import Lookups
from whydb.drift.streams import TokenStream
from whydb.refs import Location, RefKind
from whydb.sources.code.tokens import plain
from whydb.sources.code.tokens.readers import Scheme
from whydb.sources.code.tokens.records import Token, Tokens, mark, without_outer_marks
from whydb.sources.code.views.choosing import USUAL, Languages


class Source(Layout):
    def __init__(
        self,
        path: str,
        text: str,
        blob: str,
        scheme: Scheme = Scheme.CURRENT,
        languages: Languages = USUAL,
    ) -> None:
        super().__init__(path, text, scheme, languages)
        self.blob = blob
        self._languages = languages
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
    def edition(self) -> str:
        is_text_of_cells = not (self.language or self.is_plain_text)
        return "cells" if is_text_of_cells else self._reader.edition()

    @property
    def version(self) -> str:
        """That of its fingerprints."""
        scheme = Scheme.CURRENT if self._scheme is Scheme.AS_TEXT else self._scheme
        return f"{scheme}.{self.edition}"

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

    def _parses(self, location: Location) -> bool:
        parts = self._parts_of(location)
        return all(self._reader.parses(part.line, part.end_line) for part in parts)
