"""The result of `index`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.problem import Problem


@dataclass(frozen=True, kw_only=True)
class Refreshed(Result):
    """Counts of files."""

    added: int
    updated: int
    removed: int
    unchanged: int
    problems: tuple[Problem, ...]
