"""Line up two versions of a file, in time that grows about linearly with their length."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred

if TYPE_CHECKING:
    import difflib
else:
    difflib = deferred("difflib")

_LARGEST_DIFF = 250_000  # Pairs of lines. difflib's time grows with their number.


class Step(NamedTuple):
    """Some old lines, and the new ones in their place. Both count from 0."""

    old: range
    new: range
    is_equal: bool


class _Anchor(NamedTuple):
    """A line that each version has exactly once."""

    old: int
    new: int


class Alignment:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.steps: list[Step] = []
        self._old = old
        self._new = new
        start = done = _Anchor(old=0, new=0)  # What lies from `start` up to `done` is equal.
        for anchor in [*_anchors_in_order(old, new), _Anchor(old=len(old), new=len(new))]:
            if old[done.old : anchor.old] != new[done.new : anchor.new]:
                self._add_gap(range(start.old, done.old), range(start.new, done.new))
                self._add_gap(range(done.old, anchor.old), range(done.new, anchor.new))
                start = anchor
            done = _Anchor(old=anchor.old + 1, new=anchor.new + 1)
        self._add_gap(range(start.old, len(old)), range(start.new, len(new)))

    def in_place_of(self, old: range) -> range | None:
        """The new lines that took the place of some old ones; None if those were only deleted."""
        first = bisect_right(self.steps, old.start, key=lambda step: step.old.stop)
        last = bisect_left(self.steps, old.stop, key=lambda step: step.old.start)
        parts = [_part_for(old, step) for step in self.steps[first:last] if step.new]
        return range(parts[0].start, parts[-1].stop) if parts else None

    def _add_gap(self, old: range, new: range) -> None:
        before, after = self._old[old.start : old.stop], self._new[new.start : new.stop]
        if before == after or len(old) * len(new) > _LARGEST_DIFF:
            self.steps += [Step(old, new, is_equal=before == after)] if old else []
            return
        opcodes = difflib.SequenceMatcher(None, before, after).get_opcodes()
        for tag, start, end, new_start, new_end in opcodes:
            self.steps.append(Step(old[start:end], new[new_start:new_end], is_equal=tag == "equal"))


def _part_for(old: range, step: Step) -> range:
    """Line for line where as many lines replaced them; otherwise all that replaced them."""
    if len(step.old) != len(step.new):
        return step.new
    return step.new[max(0, old.start - step.old.start) : old.stop - step.old.start]


def _anchors_in_order(old: Sequence[str], new: Sequence[str]) -> list[_Anchor]:
    """The most unique lines that stand in the same order in both, as in a patience diff."""
    old_counts, new_counts = Counter(old), Counter(new)
    new_positions = {line: position for position, line in enumerate(new)}
    chain_ends: list[_Anchor] = []  # For each length, the chain of it that ends earliest.
    previous: dict[_Anchor, _Anchor | None] = {}
    for position, line in enumerate(old):
        if old_counts[line] == new_counts[line] == 1:
            anchor = _Anchor(old=position, new=new_positions[line])
            length = bisect_left(chain_ends, anchor.new, key=lambda end: end.new)
            previous[anchor] = chain_ends[length - 1] if length else None
            chain_ends[length : length + 1] = [anchor]
    chain = []
    last = chain_ends[-1] if chain_ends else None
    while last:
        chain.append(last)
        last = previous[last]
    return chain[::-1]
