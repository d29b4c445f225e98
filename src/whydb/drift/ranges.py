"""Find a pinned range of lines again, since line numbers do not last."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.drift.fingerprints import Fingerprint
from whydb.drift.source import Source
from whydb.drift.streams import Run
from whydb.refs import Location

_NEAREST_USES = 10  # Of each word, on either side.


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
        for run in stream.runs_like(wanted, within=Run(scope.line, scope.end_line)):
            yield source.range_of(run.line, run.end_line)


def aligned(old: Source, was: Location, source: Source) -> Location | None:
    """The lines that took the place of a range, by a diff of the two files."""
    now = source.lookups.aligned_with(old).in_place_of(range(was.line - 1, was.end_line))
    return source.range_of(now.start + 1, now.stop) if now else None


def likeliest(
    source: Source, was: Location, words: Sequence[str], scope: Location
) -> Location | None:
    """With no old text: as many lines as before, holding most of its words, near where it was."""
    length = min(was.end_line - was.line, scope.end_line - scope.line)

    def in_scope(line: int) -> int:
        return max(scope.line, min(line, scope.end_line - length))

    def words_held(line: int) -> int:
        return sum(source.lookups.has_word(word, line, line + length) for word in words)

    # The best range stays where it was, or moves just far enough to take in a word.
    origin = in_scope(was.line)
    starts = {origin}
    for word in words:
        lines = source.lookups.lines_with(word)
        middle = bisect_left(lines, origin)
        for line in lines[max(0, middle - _NEAREST_USES) : middle + _NEAREST_USES]:
            starts |= {in_scope(line), in_scope(line - length)}
    best = max(sorted(starts), key=lambda line: (words_held(line), -abs(line - was.line)))
    if words and not words_held(best):
        return None
    return source.range_of(best, best + length)
