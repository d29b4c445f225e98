"""Notes, and the verdicts on their pins."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record
from whydb.results.hits import Hit
from whydb.results.repositories import PublishedAt


@dataclass(frozen=True, kw_only=True)
class PinState(Record):
    """`ref` is as it was stamped; `now` is where that code is today, None if it is nowhere."""

    ref: str
    now: str | None
    state: str
    path: str
    line: int | None
    end_line: int | None
    reason: str | None = field(default=None, metadata=OPTIONAL)
    diff: str | None = field(default=None, metadata=OPTIONAL)
    commits: tuple[Hit, ...] | None = field(default=None, metadata=OPTIONAL)


@dataclass(frozen=True)
class Edge(Record):
    type: str
    ref: str


@dataclass(frozen=True)
class Check(Record):
    type: str
    text: str
    passes: bool


@dataclass(frozen=True, kw_only=True)
class Note(Record):
    """`path` is None, and `commit` is set, for a note that only a commit message holds."""

    id: str
    ref: str
    kind: str
    title: str
    body: str
    anchors: tuple[str, ...]
    edges: tuple[Edge, ...]
    checks: tuple[Check, ...]
    tier: str
    private: bool
    path: str | None
    author: str | None
    created: str | None
    status: str
    state: str
    pins: tuple[PinState, ...]
    revision: str = ""  # It changes when the note's file or its pinned code does.
    confirmed: str | None = field(default=None, metadata=OPTIONAL)
    successor: str | None = field(default=None, metadata=OPTIONAL)
    commit: str | None = field(default=None, metadata=OPTIONAL)
    repository: str | None = field(default=None, metadata=OPTIONAL)  # None for the workspace.
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.
