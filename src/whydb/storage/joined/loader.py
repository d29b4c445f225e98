"""Copy rows from the stores into the joined index, each once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from whydb import refs
from whydb.storage import database, ids
from whydb.storage.joined import mounts
from whydb.storage.joined.mounts import ROOT, Mount
from whydb.storage.joined.stores import Store, Wanted
from whydb.storage.joined.tables import TABLES, Holds, Row

_ID_KINDS = (Holds.FILE, Holds.PART, Holds.NOTE, Holds.COMMIT)
_PATH_ID = "(SELECT id FROM paths WHERE path = ?)"
_INSERT_CHANGE = f"""INSERT OR IGNORE INTO changes (commit_id, status, path_id, old_id, now_id)
                     VALUES (?, ?, {_PATH_ID}, {_PATH_ID}, {_PATH_ID})"""


class Loader:
    def __init__(self, stores: Sequence[Store]) -> None:
        self.db = database.blank()
        self.stores = stores
        self.mounts = {mount.slot: mount for store in stores for mount in store.mounts}
        self._stores = {mount: store for store in stores for mount in store.mounts}
        self._by_name = {x.name: x for x in self.mounts.values() if x.slot != ROOT}
        self._asked: dict[tuple[str, str], set[Any]] = defaultdict(set)
        self._whole: set[tuple[str, Mount]] = set()
        self._inserted: set[tuple[str, Row]] = set()  # Of the tables without a key.

    def mount_of(self, path: str) -> Mount | None:
        address = refs.split_address(path)
        return self._by_name.get(address[0]) if address else self.mounts.get(ROOT)

    def text(self, path: str) -> str | None:
        """This makes it a `Content`."""
        mount = self.mount_of(path)
        return mount and self._stores[mount].text(mount, mount.own(Holds.PATH, path))

    def load(
        self, table: str, column: str, values: Iterable[Any], *, only: Mount | None = None
    ) -> None:
        """The rows with one of these values, which are as the joined index has them."""
        new = set(values)
        if only is None:
            new -= self._asked[table, column]
            self._asked[table, column] |= new
        holds = Holds.FILE if column == "file_id" else TABLES[table].holds.get(column)
        by_mount: dict[Mount, list[Any]] = defaultdict(list)
        for value in sorted(new):
            for mount in [only] if only else self._homes(holds, value):
                if (own := mount.own(holds, value)) is not None:
                    by_mount[mount].append(own)
        self._fetch(Wanted(table, column, by_mount))

    def load_all(self, table: str, of: Iterable[Mount | None] | None = None) -> None:
        """Of some repositories; or of all."""
        chosen = self.mounts.values() if of is None else filter(None, of)
        wanted = dict.fromkeys(chosen, ())
        self._fetch(Wanted(table, None, wanted))
        self._whole.update((table, mount) for mount in wanted)

    def load_root(self, *tables: str) -> None:
        for table in tables:
            self.load_all(table, of=[self.mounts.get(ROOT)])

    def load_in_root(self, table: str, column: str, values: Iterable[Any]) -> None:
        if root := self.mounts.get(ROOT):
            self.load(table, column, values, only=root)

    def insert(self, table: str, rows: Collection[Row]) -> None:
        """With the files that the rows speak of."""
        spec = TABLES[table]
        if not spec.has_key:
            rows = [row for row in rows if (table, row) not in self._inserted]
            self._inserted.update((table, row) for row in rows)
        with self.db:
            self._write(table, rows)
        if table == "files":  # Either of these finds no other row.
            for column in ("id", "path"):
                self._asked[table, column].update(row[spec.columns.index(column)] for row in rows)
            return
        for column, holds in spec.holds.items():
            values = {row[spec.columns.index(column)] for row in rows}
            if holds is Holds.FILE:
                self.load("files", "id", values)
            elif holds is Holds.PART:
                self.load("files", "id", map(ids.file_of, values))

    def _homes(self, holds: Holds | None, value: Any) -> Iterable[Mount]:
        """The repositories that may have a value."""
        if holds in _ID_KINDS:
            return filter(None, [self.mounts.get(mounts.slot_of(holds, value))])
        if holds is Holds.PATH:
            return filter(None, [self.mount_of(value)])
        return self.mounts.values()

    def _fetch(self, wanted: Wanted) -> None:
        by_store: dict[Store, dict[Mount, Collection[Any]]] = defaultdict(dict)
        for mount, values in wanted.values.items():
            if (wanted.table, mount) not in self._whole:
                by_store[self._stores[mount]][mount] = values
        table = TABLES[wanted.table]
        rows = [
            mount.joined_row(table, row)
            for store, values in by_store.items()
            for mount, own_rows in store.rows(wanted._replace(values=values))
            for row in own_rows
        ]
        if rows:
            self.insert(wanted.table, rows)

    def _write(self, table: str, rows: Collection[Row]) -> None:
        if table == "file_changes":  # It is a view.
            paths = {(path,) for row in rows for path in row[2:] if path}
            self.db.many("INSERT OR IGNORE INTO paths (path) VALUES (?)", paths)
            self.db.many(_INSERT_CHANGE, rows)
            return
        columns = ", ".join(TABLES[table].columns)
        marks = ", ".join("?" * len(TABLES[table].columns))
        if table == "files":  # Only the writer reads a file's plan.
            columns, marks = f"{columns}, plan", f"{marks}, ''"
        self.db.many(f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({marks})", rows)
