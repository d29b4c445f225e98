"""A test file to be run, and the project around it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from posixpath import dirname, join
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.query.shared.reader import Reader

_SPECIAL = pattern(r"[][\\^$.|?*+(){}/]")


class Function(NamedTuple):
    """One test case."""

    name: str
    line: int
    owner: str  # The dotted name of the class or module around it, if any.


class Manifest(NamedTuple):
    path: str
    text: str

    @property
    def folder(self) -> str:
        return dirname(self.path)


class Target(NamedTuple):
    reader: Reader
    path: str
    functions: Sequence[Function]  # With none, the whole file is to be run.

    @property
    def text(self) -> str:
        return self.reader.text(self.path) or ""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(function.name for function in self.functions))

    def read(self, path: str) -> str | None:
        return self.reader.text(path) if self.reader.index.files.at(path) else None

    def folders(self) -> Iterator[str]:
        """From the file's own up to the root, which is empty."""
        folder = self.path
        while folder:
            yield (folder := dirname(folder))

    def manifests(self, *names: str) -> Iterator[Manifest]:
        """The files of these names in the folders above the test, the nearest first."""
        for path in (join(folder, name) for folder in self.folders() for name in names):
            if (text := self.read(path)) is not None:
                yield Manifest(path, text)

    def nearest(self, *names: str) -> Manifest | None:
        return next(self.manifests(*names), None)

    def path_from(self, folder: str) -> str:
        return argument(self.path.removeprefix(f"{folder}/") if folder else self.path)

    def filter(self, option: str, template: str = "{}") -> list[str]:
        """An option with a regular expression for the functions; nothing for the whole file."""
        either = "|".join(_SPECIAL.sub(_escaped, name) for name in self.names)
        return [option, template.format(either)] if either else []


def argument(path: str) -> str:
    """A path that no program takes for an option."""
    return f"./{path}" if path.startswith(("-", "@")) else path


def command(words: Sequence[str], folder: str = "") -> str:
    """For a POSIX shell at the workspace's root, which it does not leave."""
    line = shlex.join(words)
    return f"(cd {shlex.quote(argument(folder))} && {line})" if folder else line


def _escaped(special: re.Match[str]) -> str:
    """`re.escape` also escapes spaces and hyphens, which other engines may refuse."""
    return "\\" + special[0]
