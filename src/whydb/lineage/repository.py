"""The versions of files that one question reads from git."""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from typing import cast

from whydb.lineage.version import Version
from whydb.sources.files.text import decode
from whydb.sources.git import versions
from whydb.sources.git.command import Git
from whydb.sources.git.versions import FileChange, Revision

_VERSIONS_KEPT = 600


class UnreadableError(Exception):
    """A version is missing from the clone, too large, or no text."""


class FileLog:
    """The revisions of one path from some commit backwards, read as far as they are asked for."""

    def __init__(self, revisions: Iterator[Revision]) -> None:
        self._unread = revisions
        self._read: list[Revision] = []

    def newest(self) -> Revision | None:
        return self._read[0] if self._read or self._read_one() else None

    def that_made(self, blob: str, *, before: Revision) -> Revision | None:
        """The nearest earlier revision that gave the file this content."""
        position = self._read.index(before) + 1
        while position < len(self._read) or self._read_one():
            if self._read[position].change.blob == blob:
                return self._read[position]
            position += 1
        # Where a clock was wrong, git lists a commit before one of its children.
        return next((each for each in self._read if each.change.blob == blob), None)

    def _read_one(self) -> bool:
        revision = next(self._unread, None)
        self._read += [revision] if revision else []
        return revision is not None


class Repository:
    """Paths count from the top of the repository. Any method may raise `GitError`."""

    def __init__(self, git: Git, processes: ExitStack, may_read: Callable[[str], bool]) -> None:
        self.may_read = may_read
        self._git = git
        self._processes = processes
        self._read_blob = processes.enter_context(git.blobs())
        self._logs: dict[tuple[str, str], FileLog] = {}
        self._changes: dict[tuple[str, str], list[FileChange]] = {}
        self.version = lru_cache(_VERSIONS_KEPT)(self._version)

    def log(self, start: str, path: str) -> FileLog:
        if (start, path) not in self._logs:
            stream = cast(
                Generator[Revision, None, None], versions.revisions(self._git, start, path)
            )
            self._logs[start, path] = FileLog(self._processes.enter_context(closing(stream)))
        return self._logs[start, path]

    def changes(self, parent: str, sha: str) -> list[FileChange]:
        if (parent, sha) not in self._changes:
            self._changes[parent, sha] = versions.changes_between(self._git, parent, sha)
        return self._changes[parent, sha]

    def uncommitted_changes(self, head: str) -> list[FileChange]:
        return versions.changes_since(self._git, head)

    def content(self, blob: str) -> bytes | None:
        return self._read_blob(blob)

    def _version(self, path: str, blob: str | None) -> Version:
        if blob is None:
            return Version(path, "")
        data = self._read_blob(blob)
        if data is None or (decoded := decode(data)) is None:
            raise UnreadableError(path)
        return Version(path, decoded.text)


@contextmanager
def opened(git: Git, may_read: Callable[[str], bool]) -> Iterator[Repository]:
    with ExitStack() as processes:
        yield Repository(git, processes, may_read)
