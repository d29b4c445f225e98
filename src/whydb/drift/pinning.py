"""Make a pin: record what code says, and what could later be mistaken for it."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum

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
_WORDS_KEPT = 4
_FEWEST_DISTINCTIVE_TOKENS = 12


class Twins(StrEnum):
    """Where else the same code stood when it was pinned."""

    NONE = "none"
    ELSEWHERE = "elsewhere"
    HERE = "here"  # In its own file.


class Namesakes(StrEnum):
    """How much of its name other code shared when it was pinned."""

    NONE = "none"
    SHORT = "short"  # The last part.
    FULL = "full"


def describe(source: Source, location: Location, commit: str, rarest: Rarest) -> Pin:
    """A pin that says nothing of twins. That is enough where git can show the whole commit."""
    pin = Pin(
        ref=location.ref,
        commit=commit,
        blob=source.blob,
        fingerprint=str(source.fingerprint(location)),
        words=tuple(rarest(_words_of(source, location))[:_WORDS_KEPT]),
    )
    return with_place(pin, source, location) if location.kind is RefKind.LINES else pin


def with_lookalikes(pin: Pin, source: Source, location: Location, tree: Tree) -> Pin:
    """Record twins and namesakes, so that neither stands in for the code once it is deleted."""
    return pin._replace(
        twins=_twins(pin, source, location, tree).value,
        namesakes=_namesakes(pin, location, tree).value,
    )


def is_distinctive(pin: Pin, size: int) -> bool:
    """Whether equal code elsewhere must be the same code. For `LIMIT = 3` it is a coincidence."""
    return bool(pin.words) and size >= _FEWEST_DISTINCTIVE_TOKENS


def equals_of(source: Source, kind: RefKind, pin: Pin) -> Iterator[Location]:
    """The locations of a file that say exactly what a pin recorded."""
    wanted = fingerprints.read(pin.fingerprint)
    if wanted is None:
        return
    source = source.in_scheme(wanted.scheme)
    if kind is not RefKind.LINES:
        yield from source.lookups.equal_to(kind, wanted, pin.words)
    elif all(source.lookups.lines_with(word) for word in pin.words):
        yield from ranges.copies(source, wanted)


def _words_of(source: Source, location: Location) -> list[str]:
    """The words by which the code could be searched for, even under another name."""
    text = source.text_of(location)
    own_name = location.name.split(".")
    spelled = " ".join(token.text for token in source.tokens(location))
    return [
        word
        for word in dict.fromkeys(terms.words(spelled))
        if _WORD.fullmatch(word) and word in text and word not in own_name
    ]


def with_place(pin: Pin, source: Source, lines: Location) -> Pin:
    """Record the symbol around the lines, and which of several equal runs in it they are."""
    outer = source.around(lines.line, lines.end_line)
    scope = source.symbol_named(outer.name) if outer else None
    copies = ranges.copies(source, source.fingerprint(lines), scope)
    position = sum(copy.line < lines.line for copy in copies) + 1
    return pin._replace(
        within=outer.name if outer else "",
        copy=f"{position}/{len(copies)}" if len(copies) > 1 else "",
    )


def _twins(pin: Pin, source: Source, location: Location, tree: Tree) -> Twins:
    if len(list(equals_of(source, location.kind, pin))) > 1:
        return Twins.HERE
    paths = tree.holding(pin.words, location.kind) if pin.words else None
    if paths is None:
        return Twins.ELSEWHERE  # The code is too plain to rule that out.
    for path in paths:
        other = tree.source(path) if path != location.path else None
        if other and any(equals_of(other, location.kind, pin)):
            return Twins.ELSEWHERE
    return Twins.NONE


def _namesakes(pin: Pin, location: Location, tree: Tree) -> Namesakes:
    own = Location(RefKind.SYMBOL, location.path, pin.within) if pin.within else location
    others = [each for each in tree.named(own) if each.path != own.path or each.name != own.name]
    if any(other.name == own.name for other in others):
        return Namesakes.FULL
    return Namesakes.SHORT if others else Namesakes.NONE
