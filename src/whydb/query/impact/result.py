"""The result of `impact`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.related import Related


@dataclass(frozen=True, kw_only=True)
class Impact(Result):
    """`files` may have to change with `refs`, tests among them; `tests` are those to run."""

    refs: tuple[str, ...]
    files: tuple[Related, ...]
    tests: tuple[Related, ...]
