"""The uses of a symbol or a field."""

from dataclasses import dataclass, field

from whydb.query.calls.result import Unlisted
from whydb.results.base import OPTIONAL, Record, Result
from whydb.results.repositories import Dependent, PublishedAt


@dataclass(frozen=True, kw_only=True)
class Use(Record):
    """`symbol` is the one that the use lies in, or None outside any. `ref` opens it."""

    ref: str
    path: str
    line: int
    symbol: str | None
    access: str  # write, call, read, value, type or import.
    confidence: str  # resolved or possible.
    text: str  # The line of the use.
    through: str | None = field(default=None, metadata=OPTIONAL)  # As for a call.
    repository: str | None = field(default=None, metadata=OPTIONAL)  # None for the workspace.
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)  # If it is from the hub.


@dataclass(frozen=True, kw_only=True)
class Uses(Result):
    """`unresolved` counts the lines of code whose use of that name could not be traced."""

    ref: str
    uses: tuple[Use, ...]
    unresolved: int
    unlisted: Unlisted
    dependents: tuple[Dependent, ...] | None = field(default=None, metadata=OPTIONAL)
