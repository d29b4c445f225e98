"""Tables of one file, made when first needed, so that no pin has to go through the whole file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from whydb.drift import fingerprints
from whydb.drift.alignment import Alignment
from whydb.drift.fingerprints import Fingerprint
from whydb.patterns import pattern
from whydb.refs import Location, RefKind
from whydb.sources.code.languages import Language
from whydb.sources.code.tokens.readers import Scheme

if TYPE_CHECKING:
    from whydb.drift.source import Source

_WORD = pattern(r"[A-Za-z]+(?:_+[A-Za-z]+)*")
_SCANS_BEFORE_TABLE = 2
_FILES_REMEMBERED = 512


class _Nameless(NamedTuple):
    """The size and weight of a symbol, less the uses of its own name."""

    size: int
    weight: int


@dataclass
class _Searches:
    """How often a file was searched for equal code, and the tables that this has led to."""

    count: int = 0
    by_digest: dict[RefKind, dict[str, list[Location]]] = field(default_factory=dict)


@lru_cache(_FILES_REMEMBERED)
def _searches_of(path: str, blob: str, language: Language | None, scheme: Scheme) -> _Searches:
    """Kept for longer than a parsed file is: the search for each lost pin opens dozens."""
    return _Searches()


class Lookups:
    def __init__(self, source: "Source") -> None:
        self._source = source
        self._alignments: dict[str, Alignment] = {}
        self._sections_by_word: dict[str, list[Location]] = {}
        self._places: dict[str, dict[str, int]] = {}

    def equal_to(self, kind: RefKind, wanted: Fingerprint, words: Sequence[str]) -> list[Location]:
        """The symbols or sections with that fingerprint and all those words, the last one first.

        One search is cheapest as a scan that tokenizes only what has the words. Many need a table.
        """
        source = self._source
        searches = _searches_of(source.path, source.blob, source.language, wanted.scheme)
        searches.count += 1
        if searches.count <= _SCANS_BEFORE_TABLE:
            return list(self._scan(kind, wanted, words))
        if kind not in searches.by_digest:
            table: dict[str, list[Location]] = {}
            for location in reversed(self._source.locations(kind)):
                table.setdefault(self._source.fingerprint(location).digest, []).append(location)
            searches.by_digest[kind] = table
        equals = searches.by_digest[kind].get(wanted.digest, [])
        return [location for location in equals if self._holds(location, words)]

    def lines_with(self, word: str) -> list[int]:
        """In order. Underscores around the word do not count."""
        return self._lines_by_word.get(word.strip("_"), [])

    def has_word(self, word: str, line: int, end_line: int) -> bool:
        lines = self.lines_with(word)
        return bisect_left(lines, line) < bisect_right(lines, end_line)

    def sections_with(self, word: str) -> list[Location]:
        if word not in self._sections_by_word:
            holding = (self._sections_by_line.get(line, ()) for line in self.lines_with(word))
            self._sections_by_word[word] = list({each for group in holding for each in group})
        return self._sections_by_word[word]

    def recursive_like(self, wanted: Fingerprint, name: str) -> list[Location]:
        """The symbols that would have those tokens, if they used that name for their own."""
        found = []
        for uses, symbols in self._recursive.items():
            weight = (
                wanted.weight - uses * fingerprints.weight(name)
            ) % fingerprints.WEIGHT_MODULUS
            found += symbols.get(_Nameless(size=wanted.size - uses, weight=weight), [])
        return found

    def aligned_with(self, old: "Source") -> Alignment:
        """From an older version of the file to this one. Indentation does not count."""
        if old.blob not in self._alignments:
            before = [line.strip() for line in old.lines]
            after = [line.strip() for line in self._source.lines]
            self._alignments[old.blob] = Alignment(before, after)
        return self._alignments[old.blob]

    def place_of(self, name: str, other: "Source") -> int:
        """A checksum of the symbols above one, of those that another version has too."""
        if other.blob not in self._places:
            places = self._places[other.blob] = {}
            above = 0
            for each in self._source.definitions:
                places[each] = above
                above += fingerprints.weight(each) if each in other.definitions else 0
        return self._places[other.blob][name]

    def _scan(self, kind: RefKind, wanted: Fingerprint, words: Sequence[str]) -> Iterator[Location]:
        source = self._source
        if not all(word in source.text for word in words):
            return
        too_large = set()  # A class is larger than any of its members, which come first here.
        for location in reversed(source.locations(kind)):
            if location.name in too_large or not self._holds(location, words):
                continue
            found = source.fingerprint(location)
            if found.digest == wanted.digest:
                yield location
            is_alone = len(source.definitions.get(location.name, ())) == 1
            if is_alone and found.size >= wanted.size:
                outer = source.around(location.line - 1, location.end_line)
                too_large.add(outer.name if outer else None)

    def _holds(self, location: Location, words: Sequence[str]) -> bool:
        text = self._source.text_of(location)
        return all(word in text for word in words)

    @cached_property
    def _lines_by_word(self) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = {}
        for number, line in enumerate(self._source.lines, 1):
            for word in set(_WORD.findall(line)):
                lines.setdefault(word, []).append(number)
        return lines

    @cached_property
    def _sections_by_line(self) -> dict[int, list[Location]]:
        sections: dict[int, list[Location]] = {}
        for section in self._source.locations(RefKind.SECTION):
            for line in range(section.line, section.end_line + 1):
                sections.setdefault(line, []).append(section)
        return sections

    @cached_property
    def _recursive(self) -> dict[int, dict[_Nameless, list[Location]]]:
        """The symbols that use their own name, by how often they do."""
        source = self._source
        found: dict[int, dict[_Nameless, list[Location]]] = {}
        for symbol in source.locations(RefKind.SYMBOL):
            if source.text_of(symbol).count(symbol.short) > 1:
                tokens = source.tokens(symbol)
                others = [token for token in tokens if token.text != symbol.short]
                rest = fingerprints.of_tokens(others, source.version)
                by_rest = found.setdefault(len(tokens) - len(others), {})
                by_rest.setdefault(_Nameless(rest.size, rest.weight), []).append(symbol)
        return found
