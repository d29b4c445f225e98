"""The result of `brief`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from whydb.results.base import OPTIONAL, Result
from whydb.results.hits import Hit
from whydb.results.related import Related
from whydb.results.repositories import Dependent, PublishedAt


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
    reason in its snippet. `documents` are the passages that name the code, or that a change may
    have made false.

    A project also has its `parts`, its `guides` for contributors, the places where work is
    `active`, and `commands`: each is the place that gives one, with its purpose as the reason.

    A method `overrides` or implements others, and is `overridden_by` others. `guesses` counts, by
    a symbol's ref, the calls left out because only a common name matches.
    """

    about: str  # refs, project or diff.
    refs: tuple[str, ...] = ()
    summary: str = ""
    rules: tuple[Hit, ...] = ()
    tasks: tuple[Hit, ...] = ()
    notes: tuple[Hit, ...] = ()
    documents: tuple[Hit, ...] = ()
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
    parts: tuple[Related, ...] = ()
    commands: tuple[Related, ...] = ()
    guides: tuple[Hit, ...] = ()
    active: tuple[Related, ...] = ()
    overrides: tuple[Related, ...] = ()
    overridden_by: tuple[Related, ...] = ()
    guesses: Mapping[str, int] | None = field(default=None, metadata=OPTIONAL)
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.
    dependents: tuple[Dependent, ...] | None = field(default=None, metadata=OPTIONAL)
