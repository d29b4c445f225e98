"""The instruction files that each client loads by itself, and that a hook need not repeat."""

import json
import os
import posixpath
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from whydb.query.shared.instructions import scope_over
from whydb.query.shared.reader import Reader
from whydb.refs import folders_of
from whydb.sources.files.disk import read_text
from whydb.storage.documents import InstructionFile

_CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_AGENTS_FILES = ("AGENTS.md", ".claude/AGENTS.md")


class _Place(NamedTuple):
    """Where an agent is at work. Folders end in a slash, but for the root, which is empty."""

    root: Path
    above: list[str]  # Its working folder, and those above it.
    entered: list[str]  # Those, and the folders of the files that it opened.
    applying: list[str]  # The instruction files that govern these folders and files.

    def existing(self, folders: list[str], names: Collection[str]) -> list[str]:
        paths = (folder + name for folder in folders for name in names)
        return [path for path in paths if os.path.isfile(self.root / path)]

    def applying_in(self, *parts: str) -> list[str]:
        return [path for path in self.applying if any(part in f"/{path}" for part in parts)]


def _claude(place: _Place) -> list[str]:
    """It reads AGENTS.md only in a project that has no CLAUDE.md."""
    paths = place.existing(place.entered, _CLAUDE_FILES)
    if not place.existing(place.above, _CLAUDE_FILES):
        without = [f for f in place.entered if not place.existing([f], _CLAUDE_FILES)]
        paths += place.existing(without, _AGENTS_FILES)
    return [*paths, *place.applying_in("/.claude/rules/")]


def _codex(place: _Place) -> list[str]:
    """One file of each folder down to its working folder, and none below that."""
    choices = (place.existing([f], ("AGENTS.override.md", "AGENTS.md")) for f in place.above)
    return [paths[0] for paths in choices if paths]


def _gemini(place: _Place) -> list[str]:
    try:
        settings = json.loads(read_text(place.root, ".gemini/settings.json") or "{}")
        chosen = settings.get("context", {}).get("fileName") or settings.get("contextFileName")
    except (ValueError, AttributeError):
        chosen = None
    names = chosen if isinstance(chosen, list) else [chosen or "GEMINI.md"]
    return place.existing(place.entered, [name for name in names if isinstance(name, str)])


def _cursor(place: _Place) -> list[str]:
    paths = [*place.existing(place.entered, ["AGENTS.md"]), *place.existing([""], ["CLAUDE.md"])]
    return [*paths, *place.applying_in("/.cursor/rules/")]


def _vscode(place: _Place) -> list[str]:
    paths = place.existing([""], [".github/copilot-instructions.md", "AGENTS.md", *_CLAUDE_FILES])
    return [*paths, *place.applying_in("/.github/instructions/", "/.claude/rules/")]


class _Client(NamedTuple):
    loads: Callable[[_Place], list[str]]
    follows_imports: bool = False


_CLIENTS = {
    "claude": _Client(_claude, follows_imports=True),
    "codex": _Client(_codex),
    "cursor": _Client(_cursor),
    "gemini": _Client(_gemini, follows_imports=True),
    "vscode": _Client(_vscode),
}


def loaded_by(reader: Reader, client: str, opened: Collection[str] = ()) -> set[str]:
    """The paths of what it has loaded, and of their copies.

    `opened` has the files that its own tools just read or edited. A shell command loads nothing.
    """
    files = {file.path: file for file in reader.index.documents.instruction_files()}
    place = _place(reader, files.values(), opened)
    waiting = _CLIENTS[client].loads(place)
    loaded: set[str] = set()
    while waiting:
        path = _real_path(place.root, waiting.pop())
        if path not in loaded and path in files and _CLIENTS[client].follows_imports:
            waiting += files[path].imported_paths
        loaded.add(path)
    digests = {files[path].digest for path in loaded if path in files}
    return loaded | {file.path for file in files.values() if file.digest in digests}


def _place(reader: Reader, files: Collection[InstructionFile], opened: Collection[str]) -> _Place:
    root = reader.checkout.root
    above = _folders_of(posixpath.join(_real_path(root, str(reader.cwd)), ""))
    entered = {*above, *(folder for path in opened for folder in _folders_of(path))}
    applying = [
        file.path
        for file in files
        if file.is_rule and ((not file.globs and file.folder in above) or scope_over(file, opened))
    ]
    return _Place(root, above=above, entered=sorted(entered), applying=applying)


def _folders_of(path: str) -> list[str]:
    return ["", *folders_of(path)]


def _real_path(root: Path, path: str) -> str:
    """From the root, and through any symbolic link. Empty for the root, and for what is outside."""
    real = Path(os.path.realpath(root / path))
    return real.relative_to(root).as_posix() if root in real.parents else ""
