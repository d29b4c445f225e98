"""A file's text, what stands in its margin, and what supersedes what."""

from dataclasses import dataclass

from whydb import refs
from whydb.caps import cap, only
from whydb.kinds import CALLABLE_KINDS, SymbolKind
from whydb.query.shared import edges
from whydb.query.shared.attached import attached
from whydb.query.shared.history import behind_each, explaining
from whydb.query.shared.locating import file_of, locate
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.results.base import Record, Result
from whydb.results.hits import Hit

_MOST_SYMBOLS = 200
_COMMITS_OF_A_FILE = 3


@dataclass(frozen=True, kw_only=True)
class FileText(Result):
    path: str
    text: str
    marked: tuple[int, int] | None  # The lines that the ref names.


@dataclass(frozen=True)
class Margin(Record):
    line: int
    hit: Hit


@dataclass(frozen=True, kw_only=True)
class Margins(Result):
    margins: tuple[Margin, ...]


@dataclass(frozen=True)
class Supersession(Record):
    ref: str
    title: str
    successor: str


@dataclass(frozen=True, kw_only=True)
class Superseded(Result):
    older: tuple[Supersession, ...]


def file_text(reader: Reader, ref: str) -> FileText:
    location = locate(reader, ref)
    path = file_of(reader, location).path
    marked = None if location.kind is RefKind.FILE else (location.line, location.end_line)
    return FileText(path=path, text=reader.text(path) or "", marked=marked)


def margins(reader: Reader, ref: str) -> Margins:
    """A file's notes and tasks, and the commit behind each symbol; else the file's own commits."""
    file = file_of(reader, locate(reader, ref)).location
    found = [*_notes_and_tasks(reader, file), *_commits_of_symbols(reader, file)]
    found = found or [Margin(1, hit) for hit in explaining(reader, [file], _COMMITS_OF_A_FILE).hits]
    return Margins(margins=tuple(found))


def superseded(reader: Reader) -> Superseded:
    """Each note and decision record that has a successor."""
    notes = [
        Supersession(note.ref, note.title, refs.of_note(note.successor or ""))
        for note in reader.index.notes.superseded()
    ]
    records = [
        Supersession(record.path, record.title, record.successor or "")
        for record in reader.index.documents.superseded()
    ]
    return Superseded(older=tuple(sorted(notes + records, key=lambda each: each.ref)))


def _notes_and_tasks(reader: Reader, file: Location) -> list[Margin]:
    """What has no line in the file stands at the first, unless it is a rule for all files."""
    tied, found = attached(reader, [file], edges.of_code(reader, [file])), []
    for hit in (*tied.rules, *tied.notes, *tied.tasks):
        lines = _lines_in(reader, file, hit)
        if not lines and hit not in tied.rules:
            lines = [1]
        found += [Margin(line, hit) for line in lines]
    return found


def _lines_in(reader: Reader, file: Location, hit: Hit) -> list[int]:
    if hit.path == file.path:
        return [hit.line or 1]
    note = reader.index.notes.with_id(hit.id) if hit.id else None
    pins = reader.index.notes.pins(note.key) if note else []
    return [pin.line or 1 for pin in pins if pin.path == file.path]


def _commits_of_symbols(reader: Reader, file: Location) -> list[Margin]:
    """A commit is not repeated beside symbols that follow one another."""
    functions: dict[str, Location] = {}
    for span in reader.index.symbols.inside(file):
        if span.kind in CALLABLE_KINDS or span.kind is SymbolKind.PROPERTY:
            functions.setdefault(span.name, span.location)
    found: list[Margin] = []
    report = only("functions have their commit in the margin", reader.warn)
    shown = cap(list(functions.values()), _MOST_SYMBOLS, report)
    for function, hit in zip(shown, behind_each(reader, shown), strict=True):
        if hit and not (found and found[-1].hit.ref == hit.ref):
            found.append(Margin(function.line, hit))
    return found
