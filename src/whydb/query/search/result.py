"""The result of `search`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.candidate import Candidate
from whydb.results.hits import Hit


@dataclass(frozen=True, kw_only=True)
class Found(Result):
    """The tracks of a search, each ranked by itself."""

    rules: tuple[Hit, ...] = ()
    code: tuple[Hit, ...] = ()
    knowledge: tuple[Hit, ...] = ()
    history: tuple[Hit, ...] = ()
    blast: tuple[Hit, ...] = ()
    tasks: tuple[Hit, ...] = ()
    vocabulary: tuple[Candidate, ...] = ()
