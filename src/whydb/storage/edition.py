"""A digest of all that decides what the index holds, so that every upgrade rebuilds it."""

import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# These folders only read the index or ask for it to be written. All other code counts.
_READ_SIDE = frozenset(
    {"actions", "cli", "engine", "hooks", "mcp", "query", "render", "results", "semantic"}
    | {"hub", "joined", "packages", "session", "setup", "web", "__pycache__"}
)
_LARGEST_FILE = 100_000  # Bytes. No module comes near it.
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)  # Windows would read it as text.
_SUFFIXES = (".py", ".scm", ".sql")
# The distributions whose output is stored: the grammars, the stemmer and the document parsers.
_LIBRARIES = ("tree_sitter", "pystemmer", "markdown_it_py", "pyyaml", "pathspec")


@cache
def edition() -> int:
    digest = zlib.crc32(" ".join(sorted(_library_versions())).encode())
    for file in sorted(_source_files()):
        digest = zlib.crc32(_content(file), digest)
    return digest


def _content(file: str) -> bytes:
    """Every command reads some 200 files here, and `open` would double the time."""
    descriptor = os.open(file, _READ_BYTES)
    try:
        return os.read(descriptor, _LARGEST_FILE)
    finally:
        os.close(descriptor)


def _source_files() -> Iterator[str]:
    waiting = [_PACKAGE]
    while waiting:
        with os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.name.endswith(_SUFFIXES):
                    yield entry.path
                elif entry.name not in _READ_SIDE and entry.is_dir():
                    waiting.append(entry.path)


def _library_versions() -> set[str]:
    """Names such as `pystemmer-3.0.0.dist-info`. Importing `importlib.metadata` takes 30 ms."""
    first_on_the_path: dict[str, str] = {}
    for folder in filter(None, sys.path):
        with suppress(OSError):
            names = (name.lower() for name in os.listdir(folder) if name.endswith("-info"))
            for name in sorted(name for name in names if name.startswith(_LIBRARIES)):
                first_on_the_path.setdefault(name.partition("-")[0], name)
    return set(first_on_the_path.values())
