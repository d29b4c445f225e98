"""Find a pinned range of lines again, since line numbers do not last."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.source import Source
from whydb.refs import Location, RefKind


def copies(source: Source, wanted: Fingerprint, scope: Location | None = None) -> list[Location]:
    """Each run of whole lines that says exactly the same."""
    return [
        location
        for location in lookalikes(source, wanted, scope)
        if source.fingerprint(location).digest == wanted.digest
    ]


def lookalikes(source: Source, wanted: Fingerprint, scope: Location | None) -> Iterator[Location]:
    """Each run of whole lines that has the same tokens, in whatever order and nesting."""
    for stream in source.all_tokens if wanted.size else ():
        tokens = [token for token in stream if token.line]
        sums = list(accumulate(map(fingerprints.weight, tokens), initial=0))
        for start in range(len(tokens) - wanted.size + 1):
            end = start + wanted.size
            if (sums[end] - sums[start]) & 0xFFFFFFFF == wanted.weight:
                line, end_line = tokens[start].line, tokens[end - 1].line
                whole = (start == 0 or tokens[start - 1].line < line) and (
                    end == len(tokens) or tokens[end].line > end_line
                )
                if whole and (scope is None or scope.line <= line <= end_line <= scope.end_line):
                    yield Location(RefKind.LINES, source.path, "", line, end_line)


def aligned(old: Source, was: Location, source: Source) -> Location | None:
    """The lines that took the place of a range, by a diff of the two files."""
    from difflib import SequenceMatcher

    before, after = ([line.strip() for line in each.lines] for each in (old, source))
    first, last = was.line - 1, was.end_line
    kept: list[int] = []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        if start < last and first < end and new_start < new_end:
            if tag == "equal" or end - start == new_end - new_start:
                shift = new_start - start
                kept += [max(start, first) + shift, min(end, last) + shift]
            else:
                kept += [new_start, new_end]
    return Location(RefKind.LINES, source.path, "", kept[0] + 1, kept[-1]) if kept else None


def likeliest(
    source: Source, was: Location, words: Sequence[str], scope: Location
) -> Location | None:
    """With no old text: as many lines as before, holding most of its words, near where it was."""
    length = min(was.end_line - was.line, scope.end_line - scope.line)
    counts = [list(accumulate((w in line for line in source.lines), initial=0)) for w in words]

    def held(line: int) -> int:
        return sum(count[line + length] > count[line - 1] for count in counts)

    starts = range(scope.line, scope.end_line - length + 1)
    best = max(starts, key=lambda line: (held(line), -abs(line - was.line)))
    return (
        Location(RefKind.LINES, source.path, "", best, best + length)
        if held(best) or not words
        else None
    )
