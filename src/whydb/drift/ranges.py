"""Find a pinned range of lines again, since line numbers do not last."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.source import Source
from whydb.refs import Location

if TYPE_CHECKING:
    import difflib
else:
    difflib = deferred("difflib")


class Copy(NamedTuple):
    """Which of several equal runs of lines was pinned."""

    position: int = 1
    total: int = 1


def read_copy(text: str) -> Copy:
    """From `2/3`. Anything else means the only one."""
    position, _, total = text.partition("/")
    if position.isdecimal() and total.isdecimal() and 0 < int(position) <= int(total):
        return Copy(int(position), int(total))
    return Copy()


def copies(source: Source, wanted: Fingerprint, scope: Location | None = None) -> list[Location]:
    """Each run of whole lines that says exactly the same."""
    source = source.in_scheme(wanted.scheme)
    return [
        location
        for location in lookalikes(source, wanted, scope or source.whole)
        if source.fingerprint(location).digest == wanted.digest
    ]


def lookalikes(source: Source, wanted: Fingerprint, scope: Location) -> Iterator[Location]:
    """Each run of whole lines that has the same tokens, in whatever order and nesting."""
    for stream in (source.code, source.prose):
        for run in stream.runs_like(wanted):
            if scope.line <= run.line <= run.end_line <= scope.end_line:
                yield source.range_of(run.line, run.end_line)


def aligned(old: Source, was: Location, source: Source) -> Location | None:
    """The lines that took the place of a range, by a diff of the two files."""
    before = [line.strip() for line in old.lines]
    after = [line.strip() for line in source.lines]
    first, last = was.line - 1, was.end_line
    bounds: list[int] = []
    steps = difflib.SequenceMatcher(None, before, after).get_opcodes()
    for _, start, end, new_start, new_end in steps:
        if start < last and first < end and new_start < new_end:
            if end - start == new_end - new_start:
                shift = new_start - start
                bounds += [max(start, first) + shift, min(end, last) + shift]
            else:
                bounds += [new_start, new_end]
    return source.range_of(bounds[0] + 1, bounds[-1]) if bounds else None


def likeliest(
    source: Source, was: Location, words: Sequence[str], scope: Location
) -> Location | None:
    """With no old text: as many lines as before, holding most of its words, near where it was."""
    length = min(was.end_line - was.line, scope.end_line - scope.line)
    counts = [list(accumulate((w in line for line in source.lines), initial=0)) for w in words]

    def words_held(line: int) -> int:
        return sum(count[line + length] > count[line - 1] for count in counts)

    starts = range(scope.line, scope.end_line - length + 1)
    best = max(starts, key=lambda line: (words_held(line), -abs(line - was.line)))
    if words and not words_held(best):
        return None
    return source.range_of(best, best + length)
