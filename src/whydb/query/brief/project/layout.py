"""The project's own files, by folder."""

import os
from collections.abc import Iterator
from posixpath import dirname

from whydb import refs
from whydb.kinds import FileKind, Role
from whydb.patterns import pattern
from whydb.query.shared.reader import Reader
from whydb.storage.files import IndexedFile

_UNPARSED_LANGUAGES = {
    "clj": "clojure",
    "dart": "dart",
    "erl": "erlang",
    "ex": "elixir",
    "fs": "fsharp",
    "hs": "haskell",
    "jl": "julia",
    "lua": "lua",
    "ml": "ocaml",
    "pm": "perl",
    "r": "r",
    "scala": "scala",
    "sol": "solidity",
    "svelte": "svelte",
    "swift": "swift",
    "tf": "terraform",
    "vue": "vue",
    "zig": "zig",
}
_TOOLING = pattern(
    r"\.|(?:website|www|scripts|ci|build-logic|buildSrc|bench\w*|fuzz\w*|(?:.*/)?bundled)/"
    r"|(?:[^/]*\.(?:config\.\w+|conf\.\w+|gradle\.kts|gemspec|sh)|[A-Z]\w+file|(?:gulp|Grunt)file\.js|(?:setup|noxfile)\.py|build\.rs)$"
)


class Layout:
    """A folder is a path without a final slash, and the root is the empty one."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.warn = reader.warn
        self.name = reader.checkout.root.name
        self.files = sorted(
            (
                file
                for file in reader.index.files.all()
                if file.kind is not FileKind.SKIPPED and not refs.is_outside(file.path)
            ),
            key=lambda file: file.path,
        )
        self._paths = {file.path for file in self.files}
        self._directly_in: dict[str, list[IndexedFile]] = {}
        self.folders: set[str] = set()
        for file in self.files:
            self._directly_in.setdefault(dirname(file.path), []).append(file)
        for folder in self._directly_in:
            self.folders.update(folder_and_parents(folder))

    def directly_in(self, folder: str) -> list[IndexedFile]:
        return self._directly_in.get(folder, [])

    def has(self, path: str) -> bool:
        return path in self._paths

    def has_on_disk(self, path: str) -> bool:
        """For a file that is never indexed, such as a lock file."""
        return os.path.lexists(self._reader.checkout.root / path)

    def text(self, path: str) -> str:
        """Empty for a file that is not indexed."""
        return (self._reader.text(path) or "") if self.has(path) else ""


def language_of(file: IndexedFile) -> str | None:
    """Also of code that whydb only searches as text."""
    if file.kind is FileKind.CODE:
        return file.language
    return (
        _UNPARSED_LANGUAGES.get(file.name.rpartition(".")[2].lower()) if "." in file.name else None
    )


def is_product(file: IndexedFile) -> bool:
    """Code that is no test, example or tooling."""
    if language_of(file) is None or file.role not in (Role.SOURCE, Role.COMPAT):
        return False
    return not _TOOLING.match(file.path)


def folder_and_parents(folder: str) -> Iterator[str]:
    """The nearest first, and without the root."""
    while folder:
        yield folder
        folder = dirname(folder)
