"""Read a part of the index, and keep the rows for later questions that see the same state of it."""

from collections.abc import Callable, Collection, Hashable
from functools import partial
from typing import Any

from whydb import kept
from whydb.storage.connection import LISTS, Db, Queries, Record, among
from whydb.storage.stamps import Part

_LONGEST_LIST = 12  # A statement with a longer one among its parameters is unlikely to come again.
_UNKNOWN: Any = object()


class KeptRows(Queries):
    """Outside the read transaction in which it was made, it reads the index and keeps nothing."""

    def __init__(self, db: Db, part: Part) -> None:
        self._db, self._part = db, part
        self._reading = db.reading
        sql = "SELECT stamp FROM stamps WHERE part = ?"
        self.stamp: bytes | None = db.value(sql, part) if db.reading else None
        self._shelves: dict[Hashable, kept.Shelf] = {}

    def shelf(self, name: Hashable) -> kept.Shelf | None:
        """For what depends on nothing but this part. None where nothing can be kept."""
        if self.stamp is None or self._db.reading is not self._reading:
            return None
        if name not in self._shelves:
            self._shelves[name] = kept.shelf((self._db.filename, self._part, name), self.stamp)
        return self._shelves[name]

    def rows(self, sql: str, /, *positional: Any, **named: Any) -> list[Any]:
        return self._kept(sql, positional, named, partial(self._db.rows, sql))

    def column(self, sql: str, /, *positional: Any, **named: Any) -> list[Any]:
        return self._kept(("column", sql), positional, named, partial(self._db.column, sql))

    def select(
        self, record: type[Record], rest: str, /, *positional: Any, **named: Any
    ) -> list[Record]:
        read = partial(self._db.select, record, rest)
        return self._kept((record, rest), positional, named, read)

    def meta(self, key: str) -> Any:
        return self._db.meta(key)

    def select_each(
        self, record: type[Record], source: str, field: str, wanted: Collection[Any]
    ) -> list[Record]:
        """The records whose unique `field` is one of `wanted`, in that order. Each is kept alone.

        `source` is what follows FROM.
        """
        shelf = self.shelf((record, source, field))
        known = {} if shelf is None else shelf
        found = {key: known.get(key, _UNKNOWN) for key in wanted}
        if unknown := [key for key, each in found.items() if each is _UNKNOWN]:
            rest = f"FROM {source} WHERE {field} {among()}"
            read: dict[Any, Record | None] = {
                getattr(each, field): each for each in self._db.select(record, rest, unknown)
            }
            read |= dict.fromkeys(key for key in unknown if key not in read)
            found |= read
            if shelf is not None:
                shelf.keep_all(read)
        return list(filter(None, found.values()))

    def _kept(
        self,
        statement: Hashable,
        positional: tuple[Any, ...],
        named: dict[str, Any],
        read: Callable[..., list[Any]],
    ) -> list[Any]:
        """A copy, which the caller may change. A shelf for each statement lets the fullest go."""
        shelf = self.shelf(statement)
        if shelf is None or (key := _key(positional, named)) is None:
            return read(*positional, **named)
        if (found := shelf.get(key)) is None:
            found = shelf.keep(key, read(*positional, **named))
        return list(found)


def _key(positional: tuple[Any, ...], named: dict[str, Any]) -> Hashable:
    """None for a statement that is not worth keeping."""
    key: list[Hashable] = [*named]
    for value in (*positional, *named.values()):
        if not isinstance(value, LISTS):
            key.append(value)
        elif len(value) <= _LONGEST_LIST:
            key.append(tuple(value))
        else:
            return None
    return tuple(key)
