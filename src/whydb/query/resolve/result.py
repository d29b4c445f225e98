"""The result of `resolve`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.candidate import Candidate


@dataclass(frozen=True, kw_only=True)
class Resolved(Result):
    """`exact` says that the guess is a real name; its definitions then come first."""

    exact: bool
    candidates: tuple[Candidate, ...]
