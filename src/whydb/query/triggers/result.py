"""The result of `triggers`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.hits import Hit


@dataclass(frozen=True, kw_only=True)
class Triggered(Result):
    matches: tuple[Hit, ...]
