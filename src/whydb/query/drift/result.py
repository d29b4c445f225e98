"""The result of `drift`."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record, Result
from whydb.results.notes import Note, PinState
from whydb.results.problem import Problem
from whydb.results.references import DeadReference


@dataclass(frozen=True, kw_only=True)
class PinnedDocument(Record):
    ref: str
    title: str
    state: str
    pins: tuple[PinState, ...]


@dataclass(frozen=True, kw_only=True)
class Drift(Result):
    """Worst first. `passed` and `references` are set only where they were asked for."""

    notes: tuple[Note, ...]
    documents: tuple[PinnedDocument, ...] = ()
    problems: tuple[Problem, ...] = ()
    references: tuple[DeadReference, ...] | None = field(default=None, metadata=OPTIONAL)
    passed: bool | None = field(default=None, metadata=OPTIONAL)
