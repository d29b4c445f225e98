"""The result of `report`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.related import Related


@dataclass(frozen=True, kw_only=True)
class ReportedNote(Related):
    """`says` is the note's title, and `state` its own. `others` are the notes paired with it.

    `path` is empty for a note that only a commit holds.
    """

    says: str
    findings: tuple[str, ...]
    others: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    """Candidates for a closer look, not verdicts."""

    kind: str
    items: tuple[Related, ...]
