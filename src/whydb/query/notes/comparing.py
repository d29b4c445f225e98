"""Compare two notes: how alike their words are, and how near their code."""

from collections.abc import Sequence, Set
from enum import IntEnum
from typing import NamedTuple

from whydb import terms
from whydb.storage.notes import StoredPin

ALIKE = 0.6
"""Notes with this likeness say nearly the same, unless they say the opposite."""


class Wording(NamedTuple):
    title: frozenset[str]
    text: frozenset[str]  # Of the title and the body.

    @classmethod
    def of(cls, title: str, body: str) -> "Wording":
        of_title = frozenset(terms.meaningful(title))
        return cls(of_title, of_title | terms.meaningful(body))

    def likeness(self, other: "Wording") -> float:
        """From 0 to 1: of the titles or of the whole texts, whichever is more."""
        return max(overlap(self.title, other.title), overlap(self.text, other.text))


class Nearness(IntEnum):
    APART = 0
    NESTED = 1  # One lies inside the other, or the two overlap.
    SAME = 2


def overlap(one: Set[str], other: Set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)


def nearness(pins: Sequence[StoredPin], others: Sequence[StoredPin]) -> Nearness:
    """That of the nearest two pins."""
    return max((_of_two(pin, other) for pin in pins for other in others), default=Nearness.APART)


def _of_two(pin: StoredPin, other: StoredPin) -> Nearness:
    if pin.path != other.path:
        return Nearness.APART
    ref, other_ref = pin.now or pin.ref, other.now or other.ref
    if ref == other_ref:
        return Nearness.SAME
    is_whole_file = pin.path in (ref, other_ref)
    # A method may stand outside its type's lines, as in Go and Rust.
    is_member = ref.startswith(f"{other_ref}.") or other_ref.startswith(f"{ref}.")
    return Nearness.NESTED if is_whole_file or is_member or _meet(pin, other) else Nearness.APART


def _meet(pin: StoredPin, other: StoredPin) -> bool:
    if not (pin.line and pin.end_line and other.line and other.end_line):
        return False
    return pin.line <= other.end_line and other.line <= pin.end_line
