"""The result of `get`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.hits import Hit


@dataclass(frozen=True, kw_only=True)
class Items(Result):
    items: tuple[Hit, ...]
