"""Read what git has of a file's past. Any of it may be missing, and that is an answer."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from whydb import limits
from whydb.drift.source import Source
from whydb.patterns import pattern
from whydb.sources.checkout import Checkout
from whydb.sources.files.text import blob_id, decode
from whydb.sources.git.command import Git, GitError, entries_of

STAGED = ""
"""The revision that names git's index."""

_HASH = pattern(r"[0-9a-f]{7,64}")
_REVISION = pattern(rf"(?:HEAD|{_HASH.pattern})\^?|")


def source_of(path: str, data: bytes | None) -> Source | None:
    decoded = None if data is None else decode(data)
    return Source(path, decoded.text, blob_id(data)) if decoded and data is not None else None


class Revisions:
    """Revisions and blobs come from note files, so only hashes are passed on to git."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout

    def file(self, revision: str, path: str) -> Source | None:
        if not (self._checkout.has_git and _REVISION.fullmatch(revision)) or "\0" in path:
            return None
        top = self._repository_of(path)
        inner = (self._checkout.root / path).relative_to(top).as_posix()
        return source_of(path, _read(self._checkout.git.at(top), f"{revision}:./{inner}"))

    def blob(self, blob: str, path: str) -> Source | None:
        if not (self._checkout.has_git and _HASH.fullmatch(blob)):
            return None
        return source_of(path, _read(self._checkout.git.at(self._repository_of(path)), blob))

    def committed(self, paths: Iterable[str]) -> dict[str, str]:
        """Each path's blob at HEAD, in one call; empty where HEAD has none."""
        blobs = dict.fromkeys(paths, "")
        asked = [path for path in blobs if path.isprintable() and ".." not in path.split("/")]
        if asked and self._checkout.has_git:
            lines = b"".join(b"HEAD:./%b\n" % os.fsencode(path) for path in asked)
            check = ("cat-file", "--batch-check=%(objectname)")
            answers = self._checkout.git.run(*check, stdin=lines, accept=(0, 128)).split(b"\n")
            for path, answer in zip(asked, answers, strict=False):
                blobs[path] = "" if b" " in answer else answer.decode()
        return blobs

    def changes(self, *revisions: str) -> dict[str, tuple[str, str | None]]:
        """By `git diff`: each changed path's status, and its path before if it had one."""
        options = ("diff", "-z", "--name-status", "--relative", "--no-ext-diff", "-M")
        fields = iter(entries_of(self._checkout.git.run(*options, *revisions, "--")))
        found: dict[str, tuple[str, str | None]] = {}
        for status in fields:
            before = next(fields)
            path = next(fields) if status[0] in "RC" else before
            found[path] = (status[0], None if status[0] in "AC" else before)
        return found

    @cached_property
    def staged_renames(self) -> dict[str | None, str]:
        changes = self.changes("--cached") if self._checkout.has_git else {}
        return {old: path for path, (status, old) in changes.items() if status == "R"}

    def is_hidden(self, path: str) -> bool:
        """Whether a sparse checkout, or a submodule that is not checked out, hides a file."""
        files, submodules = self._hidden
        absent = (top for top in submodules if path.startswith(f"{top}/"))
        return path in files or any(
            not (self._checkout.root / top / ".git").exists() for top in absent
        )

    def introduced(self, text: str, path: str) -> str | None:
        """The last commit that put a text into a file; None if that is where history ends."""
        options = ("log", "-1", "--format=%H", "--no-textconv", f"-S{text}", "--", path)
        found = self._checkout.git.attempt(*options) if self._checkout.has_git else None
        return (found or b"").decode().strip() or None

    @cached_property
    def _hidden(self) -> tuple[set[str], list[str]]:
        if not self._checkout.has_git:
            return set(), []
        entries = entries_of(self._checkout.git.run("ls-files", "-z", "-t", "--stage"))
        return (
            {entry.partition("\t")[2] for entry in entries if entry[0] == "S"},
            [entry.partition("\t")[2] for entry in entries if entry[2:8] == "160000"],
        )

    def _repository_of(self, path: str) -> Path:
        """A submodule's files are in its own history."""
        root = self._checkout.root
        folders = (root / folder for folder in Path(path).parents if folder.parts)
        return next((folder for folder in folders if os.path.exists(folder / ".git")), root)


class _TooLargeError(Exception):
    pass


def _read(git: Git, name: str) -> bytes | None:
    try:
        with git.stream("cat-file", "blob", name) as output:
            data = output.read(limits.FILE_BYTES + 1)
            if len(data) > limits.FILE_BYTES:
                raise _TooLargeError
    except (GitError, _TooLargeError):
        return None
    return data
