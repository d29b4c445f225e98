"""A file, or a place in one, that is listed for some reasons."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record
from whydb.results.repositories import PublishedAt


@dataclass(frozen=True, kw_only=True)
class Related(Record):
    """`score` runs from 0 to 1.

    `state` is set, to `gone`, only where a note's edge leads to something that has vanished.
    `via` is set for a file that depends on the subject through another: it is that one's path.
    `through` is the ref of the interface's or base's method by which it may call the subject.
    A test has `cases` where only those of its functions bear on the subject. Its `command` runs
    them, or else the file, from the workspace's root in a POSIX shell.
    """

    ref: str
    path: str
    score: float = 0.0
    reasons: tuple[str, ...] = ()
    line: int | None = field(default=None, metadata=OPTIONAL)
    state: str | None = field(default=None, metadata=OPTIONAL)
    via: str | None = field(default=None, metadata=OPTIONAL)
    through: str | None = field(default=None, metadata=OPTIONAL)
    cases: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)
    command: str | None = field(default=None, metadata=OPTIONAL)
    repository: str | None = field(default=None, metadata=OPTIONAL)  # None for the workspace.
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.
