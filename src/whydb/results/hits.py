"""A hit: one piece of code, document, note, task or commit in an answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from whydb.results.base import OPTIONAL, Record
from whydb.results.references import DeadReference
from whydb.results.repositories import PublishedAt


class HitKind(StrEnum):
    """What a hit can be, besides a kind of symbol, note or task."""

    FILE = "file"
    DOCUMENT = "document"
    COMMIT = "commit"
    PULL_REQUEST = "pull_request"
    COMMENT = "comment"
    EDGE = "edge"  # The target of a note's edge.
    # What a commit wrote along with some code.
    CHANGELOG = "changelog"
    TEST = "test"
    MANUAL = "manual"


@dataclass(frozen=True)
class Line(Record):
    number: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Hit(Record):
    """`ref` opens it with `get`. A field that does not apply is None, and absent from the JSON."""

    ref: str
    kind: str
    path: str | None
    line: int | None
    end_line: int | None
    title: str
    snippet: str = ""
    score: float = 0.0
    collection: str = "project"
    context: str | None = None
    repository: str | None = field(default=None, metadata=OPTIONAL)  # None for the workspace.
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.

    snippet_line: int | None = field(default=None, metadata=OPTIONAL)
    lines: tuple[Line, ...] | None = field(default=None, metadata=OPTIONAL)
    weak: bool | None = field(default=None, metadata=OPTIONAL)
    missing: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)
    via: str | None = field(default=None, metadata=OPTIONAL)
    phrases: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)
    content: str | None = field(default=None, metadata=OPTIONAL)
    explain: Mapping[str, float] | None = field(default=None, metadata=OPTIONAL)
    signals: Mapping[str, float] | None = field(default=None, metadata=OPTIONAL)

    symbol: str | None = field(default=None, metadata=OPTIONAL)

    source: str | None = field(default=None, metadata=OPTIONAL)
    memory_type: str | None = field(default=None, metadata=OPTIONAL)
    spec_folder: str | None = field(default=None, metadata=OPTIONAL)
    tier: str | None = field(default=None, metadata=OPTIONAL)
    description: str | None = field(default=None, metadata=OPTIONAL)
    sections: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)
    document_type: str | None = field(default=None, metadata=OPTIONAL)
    spec_level: int | str | None = field(default=None, metadata=OPTIONAL)
    status: str | None = field(default=None, metadata=OPTIONAL)
    successor: str | None = field(default=None, metadata=OPTIONAL)
    references: tuple[DeadReference, ...] | None = field(default=None, metadata=OPTIONAL)

    id: str | None = field(default=None, metadata=OPTIONAL)
    state: str | None = field(default=None, metadata=OPTIONAL)
    private: bool | None = field(default=None, metadata=OPTIONAL)
    revision: str | None = field(default=None, metadata=OPTIONAL)

    author: str | None = field(default=None, metadata=OPTIONAL)
    date: str | None = field(default=None, metadata=OPTIONAL)

    change: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)
    before: str | None = field(default=None, metadata=OPTIONAL)
    after: str | None = field(default=None, metadata=OPTIONAL)
    came_from: str | None = field(default=None, metadata=OPTIONAL)
    copies: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)
    reverted_by: str | None = field(default=None, metadata=OPTIONAL)
    links: tuple[str, ...] | None = field(default=None, metadata=OPTIONAL)

    def to_dict(self) -> dict[str, Any]:
        """A document has each of its fields, null or not."""
        always = ["spec_folder"] if self.kind == HitKind.DOCUMENT else []
        always += ["spec_level"] if self.source == "spec" else []
        return super().to_dict() | {name: getattr(self, name) for name in always}


def amended(hit: Hit, **changes: Any) -> Hit:
    """As `dataclasses.replace`, which takes ten times as long over so many fields."""
    copy = object.__new__(Hit)
    vars(copy).update(vars(hit), **changes)
    return copy
