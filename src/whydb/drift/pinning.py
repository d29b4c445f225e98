"""Make a pin: record what code says, and what could later be mistaken for it."""

from collections.abc import Callable, Iterator, Sequence

from whydb import terms
from whydb.drift import fingerprints, ranges
from whydb.drift.source import Source
from whydb.drift.tree import Tree
from whydb.patterns import pattern
from whydb.refs import Location, RefKind
from whydb.sources.notes.records import Pin

Rarest = Callable[[Sequence[str]], Sequence[str]]
"""Sorts words, the rarest in the project first."""

# With no digits, since a word goes into a note file and a key in the code must not.
_WORD = pattern(r"[A-Za-z_]{3,40}")
_WORDS = 4
_DISTINCTIVE = 12


def describe(source: Source, location: Location, commit: str, rarest: Rarest) -> Pin:
    """A pin that says nothing of twins. That is enough where git can show the whole commit."""
    fingerprint = source.fingerprint(location)
    pin = Pin(location.ref, commit, source.blob, str(fingerprint))
    text, own = source.text_of(location), location.name.split(".")
    if location.kind is RefKind.LINES:
        outer = source.around(location.line, location.end_line)
        scope = outer and source.find(Location(RefKind.SYMBOL, location.path, outer.name))
        copies = ranges.copies(source, fingerprint, scope)
        position = sum(copy.line < location.line for copy in copies) + 1
        pin = pin._replace(
            within=outer.name if outer else "",
            copy=f"{position}/{len(copies)}" if len(copies) > 1 else "",
        )
    words = dict.fromkeys(terms.words(" ".join(token.text for token in source.tokens(location))))
    usable = [word for word in words if _WORD.fullmatch(word) and word in text and word not in own]
    return pin._replace(words=tuple(rarest(usable)[:_WORDS]))


def with_lookalikes(pin: Pin, source: Source, location: Location, tree: Tree) -> Pin:
    """Record twins and namesakes, so that neither stands in for the code once it is deleted."""
    named = Location(RefKind.SYMBOL, location.path, pin.within) if pin.within else location
    others = [s for s in tree.named(named) if (s.path, s.name) != (named.path, named.name)]
    namesakes = "full" if any(s.name == named.name for s in others) else "short"
    return pin._replace(
        twins=_twins(pin, source, location, tree), namesakes=namesakes if others else "none"
    )


def is_distinctive(pin: Pin, size: int) -> bool:
    """`LIMIT = 3` that turns up in another file under another name is a coincidence."""
    return bool(pin.words) and size >= _DISTINCTIVE


def equals_of(source: Source, kind: RefKind, pin: Pin) -> Iterator[Location]:
    """The locations of a file that say exactly what a pin recorded."""
    wanted = fingerprints.read(pin.fingerprint)
    if wanted is None or not all(word in source.text for word in pin.words):
        return
    if kind is RefKind.LINES:
        yield from ranges.copies(source, wanted)
        return
    too_large = set()  # A class is larger than any of its members, which come first here.
    for location in reversed(source.locations(kind)):
        text = source.text_of(location)
        if location.name not in too_large and all(word in text for word in pin.words):
            found = source.fingerprint(location)
            if found.digest == wanted.digest:
                yield location
            outer = (
                source.around(location.line - 1, location.end_line)
                if kind is RefKind.SYMBOL
                else None
            )
            too_large |= {outer.name} if outer and found.size >= wanted.size else set()


def _twins(pin: Pin, source: Source, location: Location, tree: Tree) -> str:
    own = list(equals_of(source, location.kind, pin))
    if len(own) > 1:
        return "here"
    paths = tree.holding(pin.words, location.kind) if pin.words else None
    if paths is None:
        return "elsewhere"  # Too plain to rule that out.
    others = (tree.source(path) for path in paths if path != location.path)
    found = any(next(equals_of(other, location.kind, pin), None) for other in others if other)
    return "elsewhere" if found else "none"
