"""The list of repositories."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record, Result
from whydb.results.repositories import PublishedAt


@dataclass(frozen=True, kw_only=True)
class Repository(Record):
    """`state` is linked, published or missing. `path` is None unless local settings give one."""

    name: str
    path: str | None
    remote: str | None
    state: str
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)


@dataclass(frozen=True, kw_only=True)
class Repositories(Result):
    repositories: tuple[Repository, ...]
