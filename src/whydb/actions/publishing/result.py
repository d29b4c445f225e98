"""The result of `publish`."""

from dataclasses import dataclass

from whydb.results.base import Result


@dataclass(frozen=True, kw_only=True)
class Published(Result):
    """`sent` and `removed` count files, notes and commits. After a removal, `commit` is None."""

    repository: str
    commit: str | None
    sent: int
    removed: int
