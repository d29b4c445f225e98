"""The result of `brief`."""

from dataclasses import dataclass
from enum import StrEnum

from whydb.results.base import Result
from whydb.results.hits import Hit
from whydb.results.related import Related


class About(StrEnum):
    REFS = "refs"
    PROJECT = "project"
    DIFF = "diff"


@dataclass(frozen=True, kw_only=True)
class Brief(Result):
    """What to know about `refs`, about the whole project, or about a change: `about` says which.

    `files` are a project's load-bearing files, and `changed` those with changes. In the brief of a
    change, `blast` has the callers that it left untouched, and `companions` the files that usually
    change along but did not. Each of `reverted` was tried on the code and taken back, for the
    reason in its snippet.
    """

    about: str  # refs, project or diff.
    refs: tuple[str, ...] = ()
    summary: str = ""
    rules: tuple[Hit, ...] = ()
    tasks: tuple[Hit, ...] = ()
    notes: tuple[Hit, ...] = ()
    reverted: tuple[Hit, ...] = ()
    history: tuple[Hit, ...] = ()
    files: tuple[Related, ...] = ()
    changed: tuple[Related, ...] = ()
    blast: tuple[Related, ...] = ()
    companions: tuple[Related, ...] = ()
    imports: tuple[Related, ...] = ()
    tests: tuple[Related, ...] = ()
    symbols: tuple[Hit, ...] = ()
    context: str | None = None
