"""The result of `drift`."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record, Result
from whydb.results.notes import Note, PinState
from whydb.results.problem import Problem


@dataclass(frozen=True, kw_only=True)
class PinnedDocument(Record):
    ref: str
    title: str
    state: str
    pins: tuple[PinState, ...]


@dataclass(frozen=True, kw_only=True)
class Drift(Result):
    """Worst first. `passed` is set only where a check was asked for."""

    notes: tuple[Note, ...]
    documents: tuple[PinnedDocument, ...] = ()
    problems: tuple[Problem, ...] = ()
    passed: bool | None = field(default=None, metadata=OPTIONAL)
