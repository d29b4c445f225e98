"""Two versions of a file, lined up."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from whydb.drift.alignment import Alignment, Step
from whydb.lineage.version import Version, words_in


class Lines(NamedTuple):
    """Counted from 1. Where there are none, `end_line` is less than `line`."""

    line: int
    end_line: int

    @classmethod
    def of(cls, positions: range) -> "Lines":
        return cls(positions.start + 1, positions.stop)

    def overlaps(self, line: int, end_line: int) -> bool:
        return self.line <= end_line and line <= self.end_line


class Hunk(NamedTuple):
    old: Lines
    new: Lines


class Edit:
    """Lines that differ only in format count as equal. The paths differ if the file was renamed."""

    def __init__(self, old: Version, new: Version, within: Hunk | None = None) -> None:
        """With `within`, only those lines are lined up, and only they may be asked about."""
        self.old = old
        self.new = new
        self._within = within

    def hunks(self) -> list[Hunk]:
        return [_hunk(step) for step in self._steps if not step.is_equal]

    def removed(self) -> list[Lines]:
        return [hunk.old for hunk in self.hunks() if hunk.old.line <= hunk.old.end_line]

    def added(self) -> list[Lines]:
        return [hunk.new for hunk in self.hunks() if hunk.new.line <= hunk.new.end_line]

    def added_text(self) -> str:
        """The lines that the old version has nowhere. It costs no lining up."""
        kept = set(self.old.stripped)
        return "\n".join(line for line in self.new.stripped if line not in kept)

    def words_of_heads(self) -> list[str]:
        """Those of the changed lines, and of the lines that enclose them, in both versions."""
        heads = []
        for version, stretches in ((self.old, self.removed()), (self.new, self.added())):
            for lines in stretches:
                numbers = range(lines.line, lines.end_line + 1)
                for line in [number for number in numbers if version.stripped[number - 1]][:1]:
                    heads += [version.excerpt(*lines), *version.heads_above(line)]
        return sorted(set(words_in(" ".join(heads))))

    def kept_line(self, line: int) -> int | None:
        """The old number of a new line that the edit at most formatted."""
        for step in self._steps_at(line, line):
            if step.is_equal:
                return step.old.start + line - step.new.start
        return None

    def around(self, line: int, end_line: int) -> Hunk:
        """Some new lines with all of each hunk that they touch, and what stood in their place."""
        wanted = range(line - 1, end_line)
        parts = [_cut_to(wanted, step) for step in self._steps_at(line, end_line)]
        first, last = parts[0], parts[-1]
        return Hunk(
            old=Lines(first.old.start + 1, last.old.stop),
            new=Lines(first.new.start + 1, last.new.stop),
        )

    def _steps_at(self, line: int, end_line: int) -> Iterator[Step]:
        for step in self._steps:
            if step.new and step.new.start < end_line and line <= step.new.stop:
                yield step

    @cached_property
    def _steps(self) -> list[Step]:
        old, new = self.old.unformatted, self.new.unformatted
        if self._within:
            return _lined_up(old, new, *(range(first - 1, last) for first, last in self._within))
        return lined_up(old, new)


def lined_up(old: list[str], new: list[str]) -> list[Step]:
    """Only what lies between the common start and the common end takes any work."""
    middle = differing_part(old, new)
    return [
        Step(range(middle.old.start), range(middle.new.start), is_equal=True),
        *_lined_up(old, new, middle.old, middle.new),
        Step(range(middle.old.stop, len(old)), range(middle.new.stop, len(new)), is_equal=True),
    ]


def differing_part(old: list[str], new: list[str]) -> Step:
    """From the first line that differs to the last."""
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    return Step(range(start, len(old) - end), range(start, len(new) - end), is_equal=False)


def _lined_up(old: list[str], new: list[str], old_part: range, new_part: range) -> list[Step]:
    alignment = Alignment(old[old_part.start : old_part.stop], new[new_part.start : new_part.stop])
    return [
        Step(
            old=old_part[step.old.start : step.old.stop],
            new=new_part[step.new.start : step.new.stop],
            is_equal=step.is_equal,
        )
        for step in alignment.steps
    ]


def _common_length(old: list[str], new: list[str]) -> int:
    differing = (n for n, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differing, min(len(old), len(new)))


def _hunk(step: Step) -> Hunk:
    return Hunk(old=Lines.of(step.old), new=Lines.of(step.new))


def _cut_to(wanted: range, step: Step) -> Step:
    """Lines that are equal correspond one by one. Those of a hunk only do as a whole."""
    if not step.is_equal:
        return step
    part = slice(max(0, wanted.start - step.new.start), wanted.stop - step.new.start)
    return Step(step.old[part], step.new[part], is_equal=True)
