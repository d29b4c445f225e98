"""Results about contexts and collections."""

from dataclasses import dataclass

from whydb.results.base import Record, Result


@dataclass(frozen=True)
class Context(Record):
    path: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Contexts(Result):
    contexts: tuple[Context, ...]


@dataclass(frozen=True, kw_only=True)
class InheritedContext(Result):
    path: str
    context: str | None


@dataclass(frozen=True)
class Collection(Record):
    name: str
    path: str
    masks: tuple[str, ...]
    ignore: tuple[str, ...]
    default: bool
    local: bool
    files: int


@dataclass(frozen=True, kw_only=True)
class Collections(Result):
    collections: tuple[Collection, ...]
