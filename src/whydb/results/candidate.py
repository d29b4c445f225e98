"""A real symbol that a guessed name may mean."""

from dataclasses import dataclass

from whydb.results.base import Record


@dataclass(frozen=True, kw_only=True)
class Candidate(Record):
    ref: str
    symbol: str
    kind: str
    path: str
    line: int
    reason: str
    score: float
