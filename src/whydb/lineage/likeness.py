"""How alike two runs of words are."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from whydb.deferred import deferred

if TYPE_CHECKING:
    from rapidfuzz.distance import LCSseq
else:
    LCSseq = deferred("rapidfuzz.distance.LCSseq")


def shared(old: Sequence[str], new: Sequence[str]) -> int:
    """How many words both have in the same order."""
    return int(LCSseq.similarity(old, new))


def likeness_of_spelling(old: str, new: str) -> float:
    """From 0 to 1, by characters."""
    return 2 * shared(old, new) / (len(old) + len(new) or 1)


def likeness(old: Sequence[str], new: Sequence[str]) -> float:
    """From 0 to 1. The vocabulary counts beside the order, since statements get reordered."""
    if not old or not new:
        return float(old == new)
    in_order = 2 * shared(old, new) / (len(old) + len(new))
    old_words, new_words = set(old), set(new)
    vocabulary = 2 * len(old_words & new_words) / (len(old_words) + len(new_words))
    return (in_order + vocabulary) / 2
