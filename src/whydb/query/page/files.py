"""A file to read, and the files of a folder."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from whydb import refs
from whydb.errors import InputError
from whydb.kinds import CALLABLE_KINDS, FileKind, State, SymbolKind, worst
from whydb.pins.worktree import WorkTree
from whydb.query.shared.locating import file_of, locate
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.render.markup import colouring, documents
from whydb.render.markup.elements import Content
from whydb.results.base import Record, Result
from whydb.storage.files import IndexedFile


@dataclass(frozen=True, kw_only=True)
class Part(Record):
    """A definition or a section."""

    ref: str
    name: str
    kind: str
    line: int
    end_line: int
    is_function: bool = False


@dataclass(frozen=True, kw_only=True)
class OpenFile(Result):
    """If the ref is a folder, only `folder` is set."""

    path: str = ""
    folder: str | None = None
    ref: str = ""  # In full.
    moved_from: str | None = None  # The path that was asked for, if git has renamed that.
    marked: tuple[int, int] | None = None  # The lines that the ref names.
    lines: tuple[colouring.Line, ...] = ()
    parts: tuple[Part, ...] = ()
    has_code_map: bool = False
    rendered: tuple[Content, ...] | None = None  # Of a document.


@dataclass(frozen=True, kw_only=True)
class FolderEntry(Record):
    name: str
    path: str
    files: int | None  # None for a file.
    lines: int
    notes: int
    state: str  # The worst of those notes.


@dataclass(frozen=True, kw_only=True)
class Folder(Result):
    path: str
    entries: tuple[FolderEntry, ...]


def open_file(reader: Reader, ref: str) -> OpenFile:
    if ref and not reader.index.files.at(ref) and _files_below(reader, ref.rstrip("/")):
        return OpenFile(folder=ref.rstrip("/"))
    moved_from = None
    try:
        location = _part_or_file(reader, ref)
    except InputError:
        moved_from = refs.likeliest(ref).path
        if not ref.strip() or (path := _path_after_move(reader, moved_from)) is None:
            raise
        location = _part_or_file(reader, path + ref.removeprefix(moved_from))
    file = file_of(reader, location)
    if (text := reader.text(file.path)) is None:
        raise InputError(f"{file.path} cannot be read now.")
    rendered = documents.rendered(file.path, text) if file.kind is FileKind.DOCUMENT else None
    if file.kind is FileKind.DOCUMENT and rendered is None:
        reader.warn("This is the source: it is too long, too wide or too deeply nested to render.")
    return OpenFile(
        path=file.path,
        ref=location.ref,
        moved_from=moved_from,
        marked=None if location.kind is RefKind.FILE else (location.line, location.end_line),
        lines=tuple(colouring.of_file(file.path, text)),
        parts=tuple(sorted(_parts(reader, file), key=lambda part: (part.line, -part.end_line))),
        has_code_map=file.kind is FileKind.CODE,
        rendered=rendered,
    )


def folder(reader: Reader, path: str = "") -> Folder:
    """Folders come first. A collection outside the workspace is a folder at the top."""
    path = path.rstrip("/")
    files = _files_below(reader, path)
    if path and not files:
        raise InputError(f"No indexed file lies in {path[:200]!r}.")
    notes_in = _notes_by_file(reader)
    counts: Counter[str] = Counter()
    lines: Counter[str] = Counter()
    notes: dict[str, dict[str, State]] = defaultdict(dict)
    for file in files:
        entry = _entry_of(file.path, path)
        counts[entry] += entry != file.path
        lines[entry] += file.lines
        notes[entry] |= notes_in.get(file.path, {})
    entries = (
        FolderEntry(
            name=entry[len(path) :].lstrip("/"),
            path=entry,
            files=count or None,
            lines=lines[entry],
            notes=len(notes[entry]),
            state=worst(notes[entry].values()).value,
        )
        for entry, count in counts.items()
    )
    in_order = sorted(entries, key=lambda entry: (entry.files is None, entry.name.lower()))
    return Folder(path=path, entries=tuple(in_order))


def is_function(kind: SymbolKind) -> bool:
    return kind in CALLABLE_KINDS or kind is SymbolKind.PROPERTY


def _part_or_file(reader: Reader, ref: str) -> Location:
    """A part that is no longer there leaves its file open."""
    try:
        return locate(reader, ref)
    except InputError as error:
        file = reader.index.files.at(reader.resolver.parse(ref).path)
        if file is None:
            raise
        reader.warn(str(error))
        return file.location


def _path_after_move(reader: Reader, path: str) -> str | None:
    if not reader.checkout.has_git:
        return None
    renamed = WorkTree(reader.index, reader.checkout).renamed(path)
    return next((each for each in renamed if reader.index.files.at(each)), None)


def _parts(reader: Reader, file: IndexedFile) -> list[Part]:
    definitions = [
        Part(
            ref=span.ref,
            name=span.name,
            kind=span.kind.value,
            line=span.line,
            end_line=span.end_line,
            is_function=is_function(span.kind),
        )
        for span in reader.index.symbols.inside(file.location)
    ]
    sections = [
        Part(
            ref=section.location.ref,
            name=section.title,
            kind=RefKind.SECTION.value,
            line=section.line,
            end_line=section.end_line,
        )
        for section in reader.index.documents.sections(file.id)
    ]
    return definitions + sections


def _files_below(reader: Reader, path: str) -> list[IndexedFile]:
    if path and not reader.index.files.has_at_or_below(path):
        return []
    prefix = f"{path}/" if path else ""
    return [file for file in reader.index.files.all() if file.path.startswith(prefix)]


def _entry_of(path: str, in_folder: str) -> str:
    """The path of the file itself, or of the subfolder that holds it."""
    start = len(in_folder) + 1 if in_folder else 0
    if not in_folder and refs.is_outside(path):
        start = len(refs.SCHEME)
    end = path.find("/", start)
    return path if end < 0 else path[:end]


def _notes_by_file(reader: Reader) -> dict[str, dict[str, State]]:
    """The state of each active note that is pinned in a file, by the note's id."""
    found: dict[str, dict[str, State]] = defaultdict(dict)
    for note in reader.index.notes.active():
        for pin in reader.index.notes.pins(note.key):
            found[pin.path][note.id] = note.state
    return found
