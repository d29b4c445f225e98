"""A real symbol that a guessed name may mean."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record
from whydb.results.repositories import PublishedAt


@dataclass(frozen=True, kw_only=True)
class Candidate(Record):
    ref: str
    symbol: str
    kind: str
    path: str
    line: int
    reason: str
    score: float
    repository: str | None = field(default=None, metadata=OPTIONAL)  # None for the workspace.
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.
