"""Make a pin: record what code says, and what could later be mistaken for it."""

from collections.abc import Callable, Iterator, Sequence

from whydb import terms
from whydb.drift import fingerprints, ranges
from whydb.drift.source import Source
from whydb.drift.spots import Spot
from whydb.drift.tree import Tree
from whydb.patterns import pattern
from whydb.sources.notes.records import Pin

Rarest = Callable[[Sequence[str]], Sequence[str]]
"""Sorts words, the rarest in the project first."""

# With no digits, since a word goes into a note file and a key in the code must not.
_WORD = pattern(r"[A-Za-z_]{3,40}")
_WORDS = 4
_DISTINCTIVE = 12


def describe(source: Source, spot: Spot, commit: str, rarest: Rarest) -> Pin:
    """A pin that says nothing of twins. That is enough where git can show the whole commit."""
    fingerprint = source.fingerprint(spot)
    pin = Pin(spot.ref, commit, source.blob, str(fingerprint))
    text, own = source.text_of(spot), spot.name.split(".")
    if spot.kind == "lines":
        outer = source.around(spot.line, spot.end_line)
        scope = outer and source.spot(Spot("symbol", spot.path, outer.name))
        copies = ranges.copies(source, fingerprint, scope)
        position = sum(copy.line < spot.line for copy in copies) + 1
        pin = pin._replace(
            within=outer.name if outer else "",
            copy=f"{position}/{len(copies)}" if len(copies) > 1 else "",
        )
    words = dict.fromkeys(terms.words(" ".join(token.text for token in source.tokens(spot))))
    usable = [word for word in words if _WORD.fullmatch(word) and word in text and word not in own]
    return pin._replace(words=tuple(rarest(usable)[:_WORDS]))


def with_lookalikes(pin: Pin, source: Source, spot: Spot, tree: Tree) -> Pin:
    """Record twins and namesakes, so that neither stands in for the code once it is deleted."""
    named = Spot("symbol", spot.path, pin.within) if pin.within else spot
    others = [s for s in tree.named(named) if (s.path, s.name) != (named.path, named.name)]
    namesakes = "full" if any(s.name == named.name for s in others) else "short"
    return pin._replace(
        twins=_twins(pin, source, spot, tree), namesakes=namesakes if others else "none"
    )


def is_distinctive(pin: Pin, size: int) -> bool:
    """`LIMIT = 3` that turns up in another file under another name is a coincidence."""
    return bool(pin.words) and size >= _DISTINCTIVE


def equals_of(source: Source, kind: str, pin: Pin) -> Iterator[Spot]:
    """The spots of a file that say exactly what a pin recorded."""
    wanted = fingerprints.read(pin.fingerprint)
    if wanted is None or not all(word in source.text for word in pin.words):
        return
    if kind == "lines":
        yield from ranges.copies(source, wanted)
        return
    too_large = set()  # A class is larger than any of its members, which come first here.
    for spot in reversed(source.spots(kind)):
        text = source.text_of(spot)
        if spot.name not in too_large and all(word in text for word in pin.words):
            found = source.fingerprint(spot)
            if found.digest == wanted.digest:
                yield spot
            outer = source.around(spot.line - 1, spot.end_line) if kind == "symbol" else None
            too_large |= {outer.name} if outer and found.size >= wanted.size else set()


def _twins(pin: Pin, source: Source, spot: Spot, tree: Tree) -> str:
    own = list(equals_of(source, spot.kind, pin))
    if len(own) > 1:
        return "here"
    paths = tree.holding(pin.words, spot.kind) if pin.words else None
    if paths is None:
        return "elsewhere"  # Too plain to rule that out.
    others = (tree.source(path) for path in paths if path != spot.path)
    found = any(next(equals_of(other, spot.kind, pin), None) for other in others if other)
    return "elsewhere" if found else "none"
