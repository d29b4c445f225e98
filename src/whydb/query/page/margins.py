"""What stands in a file's margin."""

from dataclasses import dataclass

from whydb.arguments import check_limit
from whydb.caps import Totals
from whydb.query.page.files import is_function
from whydb.query.shared import edges
from whydb.query.shared.attached import attached
from whydb.query.shared.history import behind_each, explaining
from whydb.query.shared.locating import file_of, locate
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.results.base import Record, Result
from whydb.results.hits import Hit


@dataclass(frozen=True)
class Margin(Record):
    line: int
    hit: Hit
    symbol: str | None = None  # The function that a commit explains.


@dataclass(frozen=True, kw_only=True)
class Margins(Result):
    margins: tuple[Margin, ...]


def margins(
    reader: Reader, ref: str, *, commits: bool = True, limit: int = 200, file_commits: int = 3
) -> Margins:
    """A file's notes and tasks, and the commit behind each of its first `limit` functions.

    A file without functions gets its best `file_commits`. Commits take longer, so they can be
    left out.
    """
    file, totals = file_of(reader, locate(reader, ref)).location, Totals()
    found = _notes_and_tasks(reader, file)
    functions = totals.cut("functions", _functions(reader, file), check_limit(limit))
    if commits and functions:
        found += _commits_of_functions(reader, functions)
    elif commits:
        best = explaining(reader, [file], check_limit(file_commits))
        found += [Margin(1, hit) for hit in best.hits]
        totals["file_commits"] = best.total
    return Margins(margins=tuple(found), totals=totals)


def _notes_and_tasks(reader: Reader, file: Location) -> list[Margin]:
    """What has no line in the file stands at the first, unless it is a rule for all files."""
    tied, found = attached(reader, [file], edges.of_code(reader, [file])), []
    for hit in (*tied.rules, *tied.notes, *tied.tasks):
        lines = _lines_in(reader, file, hit)
        if not lines and hit not in tied.rules:
            lines = [1]
        found += [Margin(line, hit) for line in dict.fromkeys(lines)]
    return found


def _lines_in(reader: Reader, file: Location, hit: Hit) -> list[int]:
    if hit.path == file.path:
        return [hit.line or 1]
    note = reader.index.notes.with_id(hit.id) if hit.id else None
    pins = reader.index.notes.pins(note.key) if note else []
    return [pin.line or 1 for pin in pins if pin.path == file.path]


def _functions(reader: Reader, file: Location) -> list[Location]:
    functions: dict[str, Location] = {}
    for span in reader.index.symbols.inside(file):
        if is_function(span.kind):
            functions.setdefault(span.name, span.location)
    return list(functions.values())


def _commits_of_functions(reader: Reader, functions: tuple[Location, ...]) -> list[Margin]:
    """A commit is not repeated beside functions that follow one another."""
    found: list[Margin] = []
    for function, hit in zip(functions, behind_each(reader, functions), strict=True):
        if hit and not (found and found[-1].hit.ref == hit.ref):
            found.append(Margin(function.line, hit, symbol=function.name))
    return found
