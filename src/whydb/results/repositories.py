"""What an answer says of the other repositories in it."""

from dataclasses import dataclass, field

from whydb.results.base import OPTIONAL, Record


@dataclass(frozen=True, kw_only=True)
class PublishedAt(Record):
    """The commit at which the hub has a repository. `age` is in words, as in `3 days`."""

    commit: str
    date: str
    age: str


@dataclass(frozen=True, kw_only=True)
class Dependent(Record):
    """A repository that uses this one.

    Its manifest at `ref` asks for `version` of `package`. An empty version is any, and all three
    are None if it imports the code without asking for it. `files` counts those in it that the
    answer found, and is None if it was not looked into.
    """

    repository: str
    package: str | None
    version: str | None
    ref: str | None
    files: int | None
    published: PublishedAt | None = field(default=None, metadata=OPTIONAL)
