"""For a query that asks why: the commits that wrote the best matching lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb import refs
from whydb.query.shared.entries import Entry
from whydb.query.shared.lineages import lineage_of
from whydb.query.shared.reader import Reader
from whydb.query.shared.trails import open_trails
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit

_LATEST = 2


class CommitBehind(NamedTuple):
    entry: Entry
    of: str  # The ref of the code that it wrote or changed.
    score: float  # That of the code's hit.


def of_hits(reader: Reader, hits: Sequence[Hit]) -> Iterator[CommitBehind]:
    """For each hit, the commit that wrote its best line and those that last changed that."""
    with open_trails(reader) as trails:
        for hit in hits:
            if location := _best_lines(hit):
                standing = lineage_of(reader, trails, location).standing
                for entry in dict.fromkeys([*standing[:_LATEST], *standing[-1:]]):
                    yield CommitBehind(entry, location.ref, hit.score)


def _best_lines(hit: Hit) -> Location | None:
    """Where the query matched a definition's name and nothing in it, all of the definition."""
    if not (hit.path and hit.line and hit.end_line) or refs.is_outside(hit.ref):
        return None
    if hit.snippet_line and hit.snippet_line != hit.line:
        return Location(RefKind.LINES, hit.path, line=hit.snippet_line, end_line=hit.snippet_line)
    if hit.symbol:
        return Location(RefKind.SYMBOL, hit.path, hit.symbol, hit.line, hit.end_line)
    return Location(RefKind.LINES, hit.path, line=hit.line, end_line=hit.line)
