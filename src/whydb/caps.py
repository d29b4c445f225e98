"""Cut a list, and say so. No answer drops an item that it has found in any other way.

Two things are no caps. What a ranker's pool of candidates leaves out is counted in the answer's
totals. And of a long query, only the first names, frames and phrases count as extra clues.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def cap(items: Sequence[T], most: int, report: Callable[[int, int], object]) -> Sequence[T]:
    """The first `most` items. If there are more, `report` gets the kept and total counts."""
    if len(items) > most:
        report(most, len(items))
    return items[:most]


def only(what: str, say: Callable[[str], object]) -> Callable[[int, int], object]:
    """A `report` in words: `only("files are read", warn)` warns "Only 3 of 8 files are read."."""
    return lambda kept, total: say(f"Only {kept:,} of {total:,} {what}.")


class Totals(dict[str, int]):
    """The full length of each list in a result, by the list's name."""

    def cut(self, name: str, items: Sequence[T], limit: int, *, total: int = 0) -> tuple[T, ...]:
        """The items to show. Give the `total` where `items` are only the start of the list."""
        self[name] = max(total, len(items))
        return tuple(items[:limit])


def some(names: Sequence[str], most: int = 8) -> str:
    """A list within a sentence: "a, b and 3 more"."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
