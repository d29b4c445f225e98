"""The result of `setup`."""

from dataclasses import dataclass

from whydb.results.base import Record, Result


@dataclass(frozen=True)
class FileChange(Record):
    path: str
    action: str  # create, change or remove.
    diff: str


@dataclass(frozen=True, kw_only=True)
class SetUp(Result):
    client: str
    changes: tuple[FileChange, ...]
    written: bool
    next_step: str | None
