"""Read a notebook's cells, with the line of the file on which each of their lines stands."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from whydb.patterns import pattern
from whydb.sources.files.text import SOFT_BREAK

_DECODER = json.JSONDecoder(strict=False)
_PADDING = pattern(r"[\s,:]*")
_PICTURE = pattern(r"(?<=;base64,)[A-Za-z0-9+/=]{100,}")
_PLAIN_SPACES = str.maketrans({"\r": None, "\0": " ", SOFT_BREAK: " "})


class BadNotebookError(ValueError):
    """Its text says why."""


class Line(NamedTuple):
    number: int  # In the file. Several share one if the JSON has no line break between them.
    text: str


class Cell(NamedTuple):
    kind: str  # `code`, `markdown` or `raw`.
    lines: list[Line]


class Notebook(NamedTuple):
    kernel: str  # The name of its language, in lower case.
    cells: list[Cell]


def read_notebook(text: str) -> Notebook:
    """Format 4, and format 3, which keeps the cells in `worksheets`."""
    if not text.strip():
        return Notebook(kernel="python", cells=[])
    try:
        values = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise BadNotebookError(f"Its JSON is broken at line {error.lineno}: {error.msg}.") from None
    except (ValueError, RecursionError):
        raise BadNotebookError("Its JSON cannot be read.") from None
    if not (isinstance(values, dict) and ("cells" in values or "worksheets" in values)):
        raise BadNotebookError("It has no `cells`, so it is no notebook.")
    return Notebook(kernel=_kernel(values), cells=list(_CellReader(text).cells()))


def _kernel(values: dict[str, Any]) -> str:
    metadata = _table(values.get("metadata"))
    kernel, language = _table(metadata.get("kernelspec")), _table(metadata.get("language_info"))
    # Most kernels go by the name of an environment, which tells nothing.
    own_name = kernel.get("name") if kernel.get("name") in ("ir", "bash", "deno") else None
    return str(kernel.get("language") or language.get("name") or own_name or "python").lower()


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


class _CellReader:
    """`json` tells no offsets, so this steps through the text, which is known to be sound."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset, self._line = 0, 1

    def cells(self) -> Iterator[Cell]:
        notebook = self._fields(self._after_padding(0))
        sheets = [notebook, *map(self._fields, self._items(notebook.get("worksheets")))]
        for sheet in sheets:
            for cell in map(self._fields, self._items(sheet.get("cells"))):
                kind = str(self._value(cell.get("cell_type")))
                lines = self._lines(cell.get("source", cell.get("input")))
                if kind == "heading" and lines:
                    level = self._value(cell.get("level"))
                    marks = "#" * level if level in range(1, 7) and isinstance(level, int) else "#"
                    kind, lines = "markdown", [lines[0]._replace(text=f"{marks} {lines[0].text}")]
                yield Cell(kind, lines)

    def _lines(self, source: int | None) -> list[Line]:
        """A source is one string or a list of them, which need not be cut at its line breaks."""
        lines: list[Line] = []
        is_line_open = False
        for offset in self._items(source) or ([] if source is None else [source]):
            value = self._value(offset)
            if not (value and isinstance(value, str)):
                continue
            texts = _plain(value).removesuffix("\n").split("\n")
            if is_line_open:
                lines[-1] = lines[-1]._replace(text=lines[-1].text + texts.pop(0))
            number = self._line_at(offset)
            lines += [Line(number, text) for text in texts]
            is_line_open = not value.endswith("\n")
        return lines

    def _fields(self, start: int) -> dict[str, int]:
        """The offset of each value of an object, by its key."""
        offsets = self._inside(start, "{")
        return {
            self._value(key): value for key, value in zip(offsets[::2], offsets[1::2], strict=True)
        }

    def _items(self, start: int | None) -> list[int]:
        return [] if start is None else self._inside(start, "[")

    def _inside(self, start: int, opener: str) -> list[int]:
        """The offsets of the keys and values in a container; none for anything else."""
        if self._text[start] != opener:
            return []
        offsets = []
        at = self._after_padding(start + 1)
        while self._text[at] not in "]}":
            offsets.append(at)
            _, end = _DECODER.raw_decode(self._text, at)
            at = self._after_padding(end)
        return offsets

    def _value(self, start: int | None) -> Any:
        if start is None:
            return None
        value, _ = _DECODER.raw_decode(self._text, start)
        return value

    def _after_padding(self, at: int) -> int:
        padding = _PADDING.match(self._text, at)
        return padding.end() if padding else at

    def _line_at(self, offset: int) -> int:
        """It counts on from the last offset, so ask in the order of the file."""
        self._line += self._text.count("\n", self._offset, offset)
        self._offset = max(self._offset, offset)
        return self._line


def _plain(text: str) -> str:
    """JSON can spell half a surrogate pair, which nothing after it can store."""
    return _PICTURE.sub("…", text).translate(_PLAIN_SPACES).encode(errors="replace").decode()
