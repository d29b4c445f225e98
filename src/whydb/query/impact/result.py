"""The result of `impact`."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Result
from whydb.results.related import Related
from whydb.results.repositories import Dependent


@dataclass(frozen=True, kw_only=True)
class Impact(Result):
    """`files` may have to change with `refs`, tests among them; `tests` are those to run.

    `guesses` counts, by a symbol's ref, the calls left out because only a common name matches.
    """

    refs: tuple[str, ...]
    files: tuple[Related, ...]
    tests: tuple[Related, ...]
    guesses: Mapping[str, int] | None = field(default=None, metadata=OPTIONAL)
    dependents: tuple[Dependent, ...] | None = field(default=None, metadata=OPTIONAL)
