"""What each track is asked, and what it hands back."""

import math
from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from whydb.query.search.filters import Selection
from whydb.query.shared.question import ParsedQuery
from whydb.query.shared.reader import Reader
from whydb.results.hits import Hit
from whydb.storage.fulltext import Relevance

if TYPE_CHECKING:
    from whydb.query.search.meaning import Meaning


class Track(StrEnum):
    CODE = "code"
    KNOWLEDGE = "knowledge"
    HISTORY = "history"
    BLAST = "blast"
    TASKS = "tasks"
    VOCABULARY = "vocabulary"


class Search(NamedTuple):
    """One search, as every track sees it."""

    reader: Reader
    question: ParsedQuery
    selection: Selection
    pool: int  # How many candidates a track weighs in full.
    sections: list[str]
    full: bool
    meaning: "Callable[[], Meaning | None]"  # Loads the model, if one is wanted.


class Ranked(NamedTuple):
    """A candidate with its score. Making its hit reads a file, so that waits until it is chosen."""

    row: int  # In its corpus.
    path: str | None  # The file whose context it inherits.
    order: tuple[Any, ...]  # Breaks ties the same way in every build of the index.
    factors: dict[str, float]  # Their product is the score; `base` is one of them.
    make_hit: Callable[..., Hit]
    signals: dict[str, float] | None = None  # What `base` was blended from.

    @property
    def score(self) -> float:
        return math.prod(self.factors.values())


class Ranking(NamedTuple):
    """A track's candidates, in no order."""

    candidates: list[Ranked]
    relevance: Relevance
    total: int | None = None  # How many match, where `relevance` does not tell.


def best_first(candidates: list[Ranked]) -> list[Ranked]:
    return sorted(candidates, key=lambda candidate: (-round(candidate.score, 9), candidate.order))


def followed_by(first: list[Ranked], more: list[Ranked]) -> list[Ranked]:
    """`first`, and then those of `more` that it lacks, lowered so that no score rises."""
    listed = {candidate.row for candidate in first}
    late = [candidate for candidate in more if candidate.row not in listed]
    if first and late and late[0].score > first[-1].score:
        factor = first[-1].score / late[0].score
        for candidate in late:
            candidate.factors["late"] = factor
    return first + late
