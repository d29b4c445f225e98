"""The indexed files as a dialect sees them, with a record of every question asked."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar, cast

from whydb.index.linking import keys
from whydb.index.linking.units import Unit
from whydb.index.store import Db
from whydb.sources.code.facts import unpack_facts
from whydb.sources.files.disk import read_text

T = TypeVar("T")

_INSIDE = "kind != 'skipped' AND path NOT LIKE 'whydb://%'"


class IndexedProject:
    """A `dialect.Project`, good for as long as the index does not change."""

    def __init__(self, db: Db, root: Path) -> None:
        self.asked: set[str] = set()
        self._db, self._root = db, root
        self._ids: dict[str, int | None] = {}
        self._declaring: dict[str, list[str]] = {}
        self._cache: dict[Hashable, tuple[Any, set[str]]] = {}

    def file_id(self, path: str) -> int | None:
        if path not in self._ids:
            sql = f"SELECT id FROM files WHERE path = ? AND {_INSIDE}"
            self._ids[path] = self._db.value(sql, _storable(path))
        return self._ids[path]

    def unit(self, file_id: int) -> Unit | None:
        sql = "SELECT path, language, packed FROM facts JOIN files ON id = file_id WHERE id = ?"
        row = self._db.row(sql, file_id)
        return Unit(file_id, row[0], row[1], unpack_facts(row[2])) if row else None

    def exists(self, path: str) -> bool:
        self.asked.add(keys.presence(path))
        return self.file_id(path) is not None

    def read(self, path: str) -> str | None:
        if not self.exists(path):
            return None
        self.asked.add(keys.content(path))
        return read_text(self._root, path)

    def named(self, name: str) -> list[str]:
        self.asked.add(keys.namesakes(name))
        sql = f"SELECT path FROM files WHERE name = ? AND {_INSIDE} ORDER BY path"
        return self._db.column(sql, _storable(name))

    def declaring(self, family: str, package: str, name: str) -> list[str]:
        return self.declarers(keys.member(family, package, name))

    def declarers(self, key: str) -> list[str]:
        self.asked.add(key)
        if key not in self._declaring:
            sql = (
                "SELECT path FROM declarations JOIN files ON id = file_id WHERE key = ? ORDER BY 1"
            )
            self._declaring[key] = self._db.column(sql, _storable(key))
        return self._declaring[key]

    def has_package(self, family: str, package: str) -> bool:
        key = keys.package(family, package)
        self.asked.add(key)
        sql = "SELECT 1 FROM declarations WHERE key = ? LIMIT 1"
        return bool(self._db.value(sql, _storable(key)))

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = (function, arguments)
        if key not in self._cache:
            outer, self.asked = self.asked, set()
            self._cache[key] = (function(self, *arguments), self.asked)
            self.asked = outer
        answer, asked = self._cache[key]
        self.asked |= asked
        return cast(T, answer)


def _storable(text: str) -> str:
    """A manifest can spell half a surrogate pair, which SQLite refuses."""
    return text if text.isascii() else text.encode(errors="replace").decode()
