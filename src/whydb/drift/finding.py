"""Find pinned code wherever it is now, and tell whether it still says the same."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from whydb import terms
from whydb.drift import fingerprints, ranges
from whydb.drift.pinning import equals_of, is_distinctive
from whydb.drift.source import Source
from whydb.drift.tree import CANDIDATES, Tree
from whydb.refs import Location, RefKind
from whydb.sources.notes.records import Pin


class Match(NamedTuple):
    source: Source
    location: Location
    same: bool | None  # None where only a change of grammar may lie between them.

    @property
    def digest(self) -> str:
        return self.source.fingerprint(self.location).digest


class Finder:
    """The search for one pin's code. The pin must have a fingerprint that can be read."""

    def __init__(self, pin: Pin, was: Location, tree: Tree) -> None:
        wanted = fingerprints.read(pin.fingerprint)
        assert wanted
        self._pin, self._was, self._tree, self._wanted = pin, was, tree, wanted

    def find(self) -> Match | None:
        """What stands in its place comes first, then its exact equal, then what bears its name."""
        homes = []
        for home in self._homes():
            if found := self.in_place(home):
                return found
            homes.append(home)
        return (
            next((found for home in homes if (found := self._renamed_in(home))), None)
            or self._moved()
            or self._by_name()
            or next((found for home in homes if (found := self._reworded_in(home))), None)
        )

    def in_place(self, source: Source, name: str | None = None) -> Match | None:
        """The code that has the pin's name in one file, or the lines that have its place."""
        if self._was.kind is RefKind.LINES:
            return self._lines_in(source)
        location = source.find(self._was if name is None else self._was._replace(name=name))
        found = location and self._compared(source, location)
        if found and not found.same and self._was.kind is RefKind.SECTION:
            # Headings of one title are numbered, so a new one passes the name on to its neighbour.
            return self._renamed_in(source) or found
        return found

    def _homes(self) -> Iterator[Source]:
        if own := self._tree.source(self._was.path):
            yield own
        yield from filter(None, map(self._tree.source, self._tree.renamed(self._was.path)))

    def _compared(self, source: Source, location: Location) -> Match:
        now, wanted = source.fingerprint(location), self._wanted
        if now.digest == wanted.digest:
            return Match(source, location, True)
        doubt = now.version != wanted.version and now.has_same_tokens_as(wanted)
        return Match(source, location, None if doubt else False)

    def _renamed_in(self, source: Source) -> Match | None:
        if self._pin.twins == "here":
            return None
        equals = [s for s in equals_of(source, self._was.kind, self._pin) if self._is_new(s)]
        best = min(
            (s for s in equals if self._is_heir(source, s)), key=self._distance, default=None
        )
        return best and Match(source, best, True)

    def _is_heir(self, source: Source, location: Location) -> bool:
        """Code as plain as `= 3` needs more than its tokens: part of the name, or the place."""
        pin, was = self._pin, self._was
        if was.kind in (RefKind.FILE, RefKind.SECTION) or is_distinctive(pin, self._wanted.size):
            return True
        if was.kind is RefKind.LINES:  # They may stay in a symbol that has been renamed.
            return self._is_namesake(source, location) or pin.within not in (
                "",
                *source.definitions,
            )
        if set(terms.parts(was.short)) & set(terms.parts(location.short)) - terms.STOP_WORDS:
            return True
        old = self._tree.original(pin, was)
        if old is None or was.name not in old.definitions:
            return True
        kept = old.definitions.keys() & source.definitions.keys()
        return _above(old, was.name) & kept == _above(source, location.name) & kept

    def _moved(self) -> Match | None:
        pin, kind = self._pin, self._was.kind
        if pin.twins in ("here", "elsewhere") or not pin.words:
            return None
        named = sorted({location.path for location in self._tree.named(self._was)})
        paths = named if len(named) <= CANDIDATES else []
        distinctive = is_distinctive(pin, self._wanted.size)
        if distinctive:
            paths = sorted({*paths, *(self._tree.holding(pin.words, kind) or ())})
        equals = [
            Match(source, location, True)
            for source in filter(None, map(self._tree.source, paths))
            for location in equals_of(source, kind, pin)
            if (distinctive or self._is_namesake(source, location)) and self._is_new(location)
        ]
        return min(equals, key=lambda found: self._distance(found.location), default=None)

    def _is_namesake(self, source: Source, location: Location) -> bool:
        """Lines go by the name of the symbol around them."""
        if location.kind is not RefKind.LINES:
            return location.short == self._was.short
        outer = source.around(location.line, location.end_line)
        return (outer.name if outer else "") == self._pin.within

    def _by_name(self) -> Match | None:
        """The one thing that bears its name, provided that nothing else did when it was pinned."""
        pin, was = self._pin, self._was
        if was.kind is RefKind.LINES and pin.within:
            was = Location(RefKind.SYMBOL, was.path, pin.within)
        named = [] if pin.namesakes == "full" else self._tree.named(was)
        if len(named) > CANDIDATES:
            return None
        named = [location for location in named if self._is_new(location)]
        exact = [location for location in named if location.name == was.name]
        found = []
        for location in exact or ([] if pin.namesakes == "short" else named):
            source = self._tree.source(location.path)
            if source and (one := self.in_place(source, location.name)):
                text = source.text_of(one.location)
                related = not pin.words or any(word in text for word in pin.words)
                if one.same or related or (exact and was.kind is RefKind.SYMBOL):
                    found.append(one)
        same = [one for one in found if one.same]
        return same[0] if same else found[0] if len(found) == 1 else None

    def _reworded_in(self, source: Source) -> Match | None:
        """A section under a new heading, or a function renamed along with its calls to itself."""
        pin, was = self._pin, self._was
        if pin.twins == "here" or was.kind not in (RefKind.SYMBOL, RefKind.SECTION):
            return None
        for location in sorted(
            source.locations(was.kind), key=lambda location: location.end_line - location.line
        ):
            text = source.text_of(location)
            held = sum(word in text for word in pin.words)
            if was.kind is RefKind.SECTION and held >= max(2, len(pin.words) - 1):
                return Match(source, location, False)
            if (
                was.kind is RefKind.SYMBOL
                and held == len(pin.words)
                and text.count(location.short) > 1
            ):
                tokens = [
                    token._replace(text=was.short) if token.text == location.short else token
                    for token in source.tokens(location)
                ]
                if fingerprints.of_tokens(tokens, source.edition).digest == self._wanted.digest:
                    return Match(source, location, False)
        return None

    def _lines_in(self, source: Source) -> Match | None:
        pin, was = self._pin, self._was
        scope = source.find(
            Location(RefKind.SYMBOL, source.path, pin.within)
            if pin.within
            else Location(RefKind.FILE, "")
        )
        if scope is None:
            return None
        copies = ranges.copies(source, self._wanted, scope)
        position, _, total = pin.copy.partition("/")
        if not (position.isdecimal() and total.isdecimal() and 0 < int(position) <= int(total)):
            position = total = "1"
        if len(copies) == int(total):
            return Match(source, copies[int(position) - 1], True)
        if len(copies) > int(total):
            return Match(source, min(copies, key=self._distance), True)
        roams = is_distinctive(pin, self._wanted.size) and not copies
        if roams and (found := self._renamed_in(source)):
            return found
        old = self._tree.original(pin, was)
        if old and pin.copy and (location := ranges.aligned(old, was, source)):
            return self._compared(source, location)
        alike = [s for s in ranges.lookalikes(source, self._wanted, scope) if s not in copies]
        if alike:
            return self._compared(source, min(alike, key=self._distance))
        if old:
            location = ranges.aligned(old, was, source)
            return self._moved() or (location and Match(source, location, False))
        location = ranges.likeliest(source, was, pin.words, scope)
        return self._moved() or (location and Match(source, location, False))

    def _is_new(self, location: Location) -> bool:
        """For a pin that records no twins, its commit tells what was always there."""
        if self._pin.twins:
            return True
        old = self._tree.at(self._pin.commit, location.path)
        if old is None or location.kind is not RefKind.LINES:
            return old is None or old.find(location) is None
        return len(ranges.copies(old, self._wanted)) <= (location.path == self._was.path)

    def _distance(self, location: Location) -> tuple[bool, bool, int]:
        was = self._was
        return location.name != was.name, location.short != was.short, abs(location.line - was.line)


def _above(source: Source, name: str) -> set[str]:
    return set(takewhile(name.__ne__, source.definitions))
