"""The result of `status`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Result
from whydb.results.problem import Problem


@dataclass(frozen=True, kw_only=True)
class Status(Result):
    """`path`, `indexed` and `reason` are set when a path was asked about."""

    root: str
    local_settings: str
    files: int
    symbols: int
    commits: int
    notes: int
    sources: Mapping[str, int]
    languages: Mapping[str, int]
    problems: tuple[Problem, ...]
    embedded: Mapping[str, int] | None = field(default=None, metadata=OPTIONAL)
    path: str | None = field(default=None, metadata=OPTIONAL)
    indexed: bool | None = field(default=None, metadata=OPTIONAL)
    reason: str | None = field(default=None, metadata=OPTIONAL)
