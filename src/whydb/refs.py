"""A location, and the refs that spell one. `resolver` finds the location that a ref means."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from whydb.patterns import pattern

SCHEME = "whydb://"
PROJECT = "project"
ALL = "all"  # As the name of a repository, it means every one.
TEAM_NOTES = ".whydb/notes/"
NOTE_PREFIX = "note:"
COMMIT_PREFIX = "commit:"

_LINES = pattern(r"(.+?)(?::|#L)([0-9]{1,9})(?:-L?([0-9]{1,9})|:[0-9]+)?", re.DOTALL)
_MOST_SEPARATORS = 8


class RefKind(StrEnum):
    FILE = "file"
    LINES = "lines"
    SYMBOL = "symbol"
    SECTION = "section"
    NOTE = "note"
    COMMIT = "commit"


class Location(NamedTuple):
    """A file or a part of one; or a note or a commit, which have no path."""

    kind: RefKind
    path: str = ""
    name: str = ""  # Of a symbol (dotted) or a section; a note's id; a commit's hash.
    line: int = 0  # 0 until the location has been found in a file or in the index.
    end_line: int = 0

    @property
    def ref(self) -> str:
        """In full, as results print it."""
        match self.kind:
            case RefKind.FILE:
                return self.path
            case RefKind.LINES:
                return of_lines(self.path, self.line, self.end_line)
            case RefKind.SYMBOL:
                return of_symbol(self.path, self.name)
            case RefKind.SECTION:
                return f"{self.path}#{self.name}"
            case RefKind.NOTE:
                return of_note(self.name)
            case RefKind.COMMIT:
                return of_commit(self.name)

    @property
    def short(self) -> str:
        """The last part of its name, or else its file's name."""
        if self.kind is RefKind.SYMBOL:
            return self.name.rpartition(".")[2]
        return self.name or self.path.rpartition("/")[2]

    @property
    def symbol(self) -> str | None:
        """Its dotted name, if it is a symbol."""
        return self.name if self.kind is RefKind.SYMBOL else None

    def overlaps(self, line: int, end_line: int) -> bool:
        return self.line <= end_line and line <= self.end_line


def interpretations(ref: str) -> Iterator[Location]:
    """Each location in a file that a ref could spell.

    The whole ref as a path comes first, so a file named `a#b` wins over section b of a.
    """
    yield Location(RefKind.FILE, ref)
    if lines := _LINES.fullmatch(ref):
        path, line, end_line = lines.groups()
        yield Location(RefKind.LINES, path, line=int(line), end_line=int(end_line or line))
    for kind, separator in ((RefKind.SYMBOL, "::"), (RefKind.SECTION, "#")):
        for found in list(re.finditer(separator, ref))[:_MOST_SEPARATORS]:
            if found.start() and found.end() < len(ref):
                yield Location(kind, ref[: found.start()], ref[found.end() :])


def likeliest(ref: str) -> Location:
    """What a ref spells, going by its looks alone, as for a file that no longer exists."""
    whole_file, *parts = interpretations(ref)
    # In `c#/notes.txt`, what follows the `#` is the rest of a path.
    plausible = (part for part in parts if part.kind is not RefKind.SECTION or "." not in part.name)
    return next(plausible, whole_file)


def split_address(ref: str) -> tuple[str, str] | None:
    """The collection and the path of a `whydb://` or `qmd://` ref."""
    for scheme in (SCHEME, "qmd://"):
        if ref.startswith(scheme):
            collection, _, path = ref[len(scheme) :].partition("/")
            return collection, path
    return None


def address_of(name: str) -> str:
    """How the refs of a collection, or of another repository, start."""
    return f"{SCHEME}{name}/"


def addressed(location: Location, address: str) -> Location:
    """A location in another repository, as it is seen from outside. A note or a commit stays."""
    return location._replace(path=address + location.path) if location.path else location


def is_outside(path: str) -> bool:
    """Whether a path lies in a collection outside the workspace, or in another repository."""
    return path.startswith(SCHEME)


def within_collection(path: str) -> str:
    """An indexed path without its `whydb://NAME/`, if it has one."""
    return path[len(SCHEME) :].partition("/")[2] if is_outside(path) else path


def of_lines(path: str, line: int, end_line: int) -> str:
    return f"{path}:{line}" if line == end_line else f"{path}:{line}-{end_line}"


def of_symbol(path: str, name: str) -> str:
    return f"{path}::{name}"


def of_note(note_id: str) -> str:
    return NOTE_PREFIX + note_id


def of_commit(sha: str) -> str:
    return COMMIT_PREFIX + sha[:10]


def folders_of(path: str) -> list[str]:
    """`a/` and `a/b/`, for `a/b/c.py`."""
    parts = path.split("/")[:-1]
    return ["/".join(parts[: count + 1]) + "/" for count in range(len(parts))]
