"""Where the name under the reader's mouse is defined."""

from dataclasses import dataclass

from whydb.arguments import check_limit
from whydb.caps import Totals
from whydb.query.calls.tracing.definitions import definitions_at
from whydb.query.shared.hits import make_hit, span_hit
from whydb.query.shared.locating import file_of, locate
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.results.base import Result
from whydb.results.hits import Hit


@dataclass(frozen=True, kw_only=True)
class Definitions(Result):
    """Unless `is_certain`, these only have its name. That of a local name is a line."""

    definitions: tuple[Hit, ...]
    is_certain: bool


def definitions(
    reader: Reader, path: str, *, line: int, name: str, nth: int = 0, limit: int = 10
) -> Definitions:
    """`nth` counts the earlier times that the line has the name."""
    file, totals = file_of(reader, locate(reader, path)), Totals()
    found = definitions_at(reader, file, line=line, word=name, nth=nth)
    shown = totals.cut("definitions", found.locations, check_limit(limit))
    return Definitions(
        definitions=tuple(_hit(reader, location) for location in shown),
        is_certain=found.is_certain,
        totals=totals,
    )


def _hit(reader: Reader, location: Location) -> Hit:
    if spans := reader.index.symbols.definitions(location):
        return span_hit(reader, spans[-1])
    kinds = {RefKind.SYMBOL: "field", RefKind.FILE: "file", RefKind.LINES: "local"}
    return make_hit(
        reader,
        ref=location.ref,
        kind=kinds[location.kind],
        path=location.path,
        line=location.line,
        end_line=location.end_line,
        title=reader.excerpt(location.path, location.line, location.line).strip(),
        symbol=location.symbol,
    )
