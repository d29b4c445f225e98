"""The result of `report`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.related import Related


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """Candidates for a closer look, not verdicts."""

    kind: str
    items: tuple[Related, ...]
