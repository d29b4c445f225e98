"""The calls to or from a symbol."""

from dataclasses import dataclass, field
from enum import StrEnum

from whydb.results.base import OPTIONAL, Record, Result
from whydb.results.repositories import Dependent, PublishedAt


class Confidence(StrEnum):
    RESOLVED = "resolved"  # On evidence.
    POSSIBLE = "possible"


@dataclass(frozen=True, kw_only=True)
class CallSite(Record):
    """`path` and `line` tell where the called name is written.

    `symbol` is the other end: the caller in a list of callers (None outside any symbol), and the
    callee in a list of callees. `ref` opens it. A possible call has `through` if it is written on
    an interface or a base: that is the ref of its method, or else of the type.
    """

    ref: str
    path: str
    line: int
    symbol: str | None
    depth: int
    confidence: str  # resolved or possible.
    via: str  # The ref of the nearer end: the subject, or what was found one level before.
    text: str  # The line of the call.
    through: str | None = field(default=None, metadata=OPTIONAL)
    repository: str | None = field(default=None, metadata=OPTIONAL)  # None for the workspace.
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.


@dataclass(frozen=True, kw_only=True)
class UnlistedFile(Record):
    """A file that has the name. docs/uses.md lists the reasons."""

    path: str
    reason: str
    line: int | None = field(default=None, metadata=OPTIONAL)  # The first that is not understood.
    detail: str | None = field(default=None, metadata=OPTIONAL)  # Why it is not indexed.


@dataclass(frozen=True, kw_only=True)
class Unlisted(Record):
    """Where else the name is written. The answer's `totals` has the full length of each list."""

    not_understood: tuple[UnlistedFile, ...]  # A file is here once for each reason.
    ruled_out: tuple[UnlistedFile, ...]


@dataclass(frozen=True, kw_only=True)
class Callers(Result):
    """`unresolved` counts the calls of that name which could not be traced to a definition."""

    ref: str
    callers: tuple[CallSite, ...]
    unresolved: int
    unlisted: Unlisted | None = field(default=None, metadata=OPTIONAL)  # None for a file.
    dependents: tuple[Dependent, ...] | None = field(default=None, metadata=OPTIONAL)


@dataclass(frozen=True, kw_only=True)
class Callees(Result):
    """`unresolved` counts the calls in it which could not be traced to a definition."""

    ref: str
    callees: tuple[CallSite, ...]
    unresolved: int
