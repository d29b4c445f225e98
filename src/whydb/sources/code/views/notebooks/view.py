"""A notebook, as the rest of whydb reads it: without its JSON and its outputs."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.patterns import pattern
from whydb.refs import Location, RefKind
from whydb.sources.code.languages import BY_NAME, Language
from whydb.sources.code.views.notebooks import magics
from whydb.sources.code.views.notebooks.cells import BadNotebookError, Cell, read_notebook
from whydb.sources.code.views.view import FileView
from whydb.sources.files.text import SOFT_BREAK

if TYPE_CHECKING:
    from whydb.sources.documents import parse as document_parser
else:
    document_parser = deferred("whydb.sources.documents.parse")

_KERNEL_VERSION = pattern(r"[\d.]+$")
_GAP = pattern(r"\n{4,}")
_LANGUAGE_OF_KERNEL = {
    "ipython": "python",
    "bash": "shell",
    "sh": "shell",
    "zsh": "shell",
    "deno": "typescript",
    "c#": "csharp",
}
# They cannot be read without a whole file around them.
_NOT_BY_CELLS = ("c", "cpp", "php")


class Unfolded(NamedTuple):
    """A notebook's texts with a true line break for each soft one."""

    file_lines: list[int]  # For each of their lines, the one of the file.
    readable: list[str]
    prose: str
    cells_of_code: str  # As they are written.
    code: FileView

    def file_line(self, line: int) -> int:
        return self.file_lines[min(line, len(self.file_lines)) - 1]


class NotebookView(FileView):
    """Lines of a cell that share a line of the file have a `SOFT_BREAK` between them."""

    def __init__(self, path: str, raw: str) -> None:
        super().__init__(path, raw, language=None)
        self._cells: list[Cell] = []
        try:
            notebook = read_notebook(raw)
        except BadNotebookError as error:
            self.problem = str(error)
            return
        self._cells = notebook.cells
        if language := _language_of(notebook.kernel):
            self.language = language._replace(has_soft_breaks=SOFT_BREAK in self.readable)

    @property
    def is_plain_text(self) -> bool:
        return False

    @cached_property
    def readable(self) -> str:
        return self._laid_out(_texts)

    @cached_property
    def parsable(self) -> str:
        return self._laid_out(lambda cell: self._code_of(cell) if cell.kind == "code" else ())

    @cached_property
    def comparable(self) -> str:
        """The prose stands as comments."""
        return self._laid_out(self._code_of)

    @cached_property
    def sections(self) -> list[Location]:
        unfolded = self.unfolded
        return [
            each._replace(
                line=unfolded.file_line(each.line), end_line=unfolded.file_line(each.end_line)
            )
            for each in self.unfolded_sections
        ]

    def has_only_in_prose(self, line: int, words: Iterable[str]) -> bool:
        return not any(word in self._lines_without_prose[line - 1] for word in words)

    def shown(self, excerpt: str) -> str:
        """The JSON between two cells has left many lines blank."""
        return _GAP.sub("\n\n", _unfold(excerpt)).strip("\n")

    def part_named(self, location: Location) -> str | None:
        if SOFT_BREAK not in self.readable:
            return None
        is_section = location.kind is RefKind.SECTION
        parts = self.unfolded_sections if is_section else self._unfolded_symbols
        texts = [
            "\n".join(self.unfolded.readable[part.line - 1 : part.end_line])
            for part in parts
            if part.name == location.name
        ]
        return self.shown("\n".join(texts)) or None

    @cached_property
    def unfolded(self) -> Unfolded:
        lines = self.readable.removesuffix("\n").split("\n")
        counts = (line.count(SOFT_BREAK) + 1 for line in lines)
        prose = self._laid_out(lambda cell: _texts(cell) if cell.kind == "markdown" else ())
        language = self.language and BY_NAME[self.language.name]
        return Unfolded(
            file_lines=[number for number, count in enumerate(counts, 1) for _ in range(count)],
            readable=_unfold(self.readable).split("\n"),
            prose=_unfold(prose),
            cells_of_code=_unfold("\n".join(self._lines_without_prose)),
            code=FileView(self.path, _unfold(self.parsable), language),
        )

    @cached_property
    def unfolded_sections(self) -> list[Location]:
        """A section takes in the cells of code up to the next heading."""
        lines, prose = self.unfolded.readable, self.unfolded.prose.split("\n")
        found = []
        for section in document_parser.parse_document(self.path, self.unfolded.prose).sections:
            end_line = section.end_line
            for number in range(end_line + 1, len(lines) + 1):
                if prose[number - 1].strip():
                    break
                if lines[number - 1].strip():
                    end_line = number
            found.append(Location(RefKind.SECTION, self.path, section.name, section.line, end_line))
        return found

    @cached_property
    def _lines_without_prose(self) -> list[str]:
        text = self._laid_out(lambda cell: () if cell.kind == "markdown" else _texts(cell))
        return text.split("\n")

    @cached_property
    def _unfolded_symbols(self) -> list[Location]:
        symbols = self.unfolded.code.parse().symbols if self.language else ()
        return [Location(RefKind.SYMBOL, self.path, s.name, s.line, s.end_line) for s in symbols]

    def _code_of(self, cell: Cell) -> list[str]:
        if self.language is None:
            return _texts(cell)
        if cell.kind == "code":
            return magics.as_code(_texts(cell), self.language)
        return [f"{self.language.comment} {text}" for text in _texts(cell)]

    def _laid_out(self, texts_of: Callable[[Cell], Iterable[str]]) -> str:
        """The lines of a cell for which `texts_of` gives nothing are blank."""
        on_line: dict[int, list[str]] = {}
        for cell in self._cells:
            if cell.lines and cell.lines[0].number in on_line:
                on_line[cell.lines[0].number].append("")  # Or two paragraphs would run together.
            texts = iter(texts_of(cell))
            for line in cell.lines:
                on_line.setdefault(line.number, []).append(next(texts, ""))
        numbers = range(1, self.raw.removesuffix("\n").count("\n") + 2)
        return "".join(SOFT_BREAK.join(on_line.get(number, ())) + "\n" for number in numbers)


def _texts(cell: Cell) -> list[str]:
    return [line.text for line in cell.lines]


def _unfold(text: str) -> str:
    return text.replace(SOFT_BREAK, "\n")


def _language_of(kernel: str) -> Language | None:
    name = _KERNEL_VERSION.sub("", kernel).strip()
    name = _LANGUAGE_OF_KERNEL.get(name, name)
    return None if name in _NOT_BY_CELLS else BY_NAME.get(name)
