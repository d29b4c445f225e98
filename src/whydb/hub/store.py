"""Published repositories as a `Store` of a joined index."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from whydb.hub import layout
from whydb.hub.client import Json
from whydb.hub.facts import facts_of
from whydb.hub.hub import Hub
from whydb.hub.layout import KEYED_COLUMNS, TABLES_OF, UnitKind
from whydb.hub.text import HubText
from whydb.storage import ids
from whydb.storage.fulltext import Corpus
from whydb.storage.joined.mounts import Mount
from whydb.storage.joined.stores import Wanted
from whydb.storage.joined.tables import TABLES, Holds, Row

_KIND_OF_TABLE = {table: kind for kind, tables in TABLES_OF.items() for table in tables}
_LOOKUPS_BEFORE_ALL = 12  # Resolving imports asks for hundreds of paths and declarations.
_NAMESAKES = 60  # Files. A name that more of several repositories define points at none of them.
_MOST_VALUES = 20_000  # In one query.

Parts = tuple[str, ...]  # Fields of a unit. Only a file's unit is so large that some are left out.
_ALL_ROWS, _FOR_FACTS = ("rows",), ("text", "rows.spans")
_TEXT = ("text", "rows.sections")  # A hit in a document needs both.

Units = dict[Mount, list[Json]]


class HubStore(HubText):
    """For a search of many repositories, it `skips_common_names` of symbols."""

    def __init__(
        self,
        hub: Hub,
        mounts: Sequence[Mount],
        warn: Callable[[str], None],
        *,
        skips_common_names: bool = False,
    ) -> None:
        super().__init__(hub, mounts)
        self.mounts = mounts
        self._warn, self._skips_common_names = warn, skips_common_names
        self._all: dict[tuple[Mount, UnitKind], list[Json]] = {}
        self._lookups: Counter[Mount] = Counter()
        self._indexed: dict[tuple[Mount, str, str], dict[Any, list[Row]]] = {}
        self._file_ids: dict[tuple[Mount, str], int] = {}

    def rows(self, wanted: Wanted) -> Iterable[tuple[Mount, list[Row]]]:
        if wanted.table == "facts":
            return self._facts(wanted)
        if wanted.table == "used_names":
            return self._used_names(wanted)
        if wanted.column == "retired":  # The text of retired documents is not published.
            return []
        if wanted.column == "latest":
            return [(mount, self._latest(mount, max(x))) for mount, x in wanted.values.items()]
        kind = _KIND_OF_TABLE[wanted.table]
        if wanted.column is None:
            units = self._every_unit(kind, wanted.values)
            return [(mount, _rows_in(own, wanted.table)) for mount, own in units.items()]
        if wanted.column in KEYED_COLUMNS.get(wanted.table, ()):
            return self._by_key(kind, wanted)
        owners = {mount: _owners(wanted, mount) for mount in wanted.values}
        units = self._of_owners(kind, owners, _parts_for(wanted.table))
        return [(mount, _matching(own, wanted, mount)) for mount, own in units.items()]

    def text(self, mount: Mount, path: str) -> str | None:
        if (mount, path) not in self._file_ids:
            self.rows(Wanted("files", "path", {mount: [path]}))
        if file_id := self._file_ids.get((mount, path)):
            for unit in self._of_owners(UnitKind.FILE, {mount: [file_id]}, _TEXT)[mount]:
                return str(unit["text"])
        return None

    def terms_starting(self, corpus: Corpus, start: str) -> list[str]:
        """Empty: the hub lists no terms."""
        return []

    def _by_key(self, kind: UnitKind, wanted: Wanted) -> list[tuple[Mount, list[Row]]]:
        table, column = wanted.table, wanted.column or ""
        if kind is UnitKind.ENTRY and len(self.mounts) <= _LOOKUPS_BEFORE_ALL:
            self._lookups.update(wanted.values.keys())
            often = [mount for mount in wanted.values if self._lookups[mount] > _LOOKUPS_BEFORE_ALL]
            self._every_unit(kind, often)
        at_hand = [x for x in wanted.values if (x, kind) in self._all and column != "sha"]
        found = [(x, self._among_all(x, table, column, wanted.values[x])) for x in at_hand]
        asked = {mount: values for mount, values in wanted.values.items() if mount not in at_hand}
        keys = sorted({layout.key(table, column, x) for values in asked.values() for x in values})
        most = _NAMESAKES + 1 if column == "short" and self._skips_common_names else None
        for start in range(0, len(keys), _MOST_VALUES):
            some = keys[start : start + _MOST_VALUES]
            tests = [{"prefix": {"keys": x}} for x in some] if column == "sha" else []
            has_key = {"bool": {"should": tests}} if tests else {"terms": {"keys": some}}
            units = self._search([_in_any(asked), has_key], _parts_for(table), most=most)
            if sum(map(len, units.values())) != most:
                found += [(mount, _matching(own, wanted, mount)) for mount, own in units.items()]
        return found

    def _latest(self, mount: Mount, count: int) -> list[Row]:
        tests = [_in_any([mount]), {"term": {"kind": UnitKind.COMMIT}}]
        return _rows_in(self._search(tests, _ALL_ROWS, most=count)[mount], "commits")

    def _among_all(self, mount: Mount, table: str, column: str, values: Iterable[Any]) -> list[Row]:
        by_value = self._indexed.setdefault((mount, table, column), {})
        if not by_value:
            for row in _rows_in(self._all[mount, _KIND_OF_TABLE[table]], table):
                by_value.setdefault(_value_of(row, table, column), []).append(row)
        return [row for x in values for row in by_value.get(_comparable(x, column), ())]

    def _every_unit(self, kind: UnitKind, mounts: Collection[Mount]) -> Units:
        if new := [mount for mount in mounts if (mount, kind) not in self._all]:
            units = self._search([_in_any(new), {"term": {"kind": kind}}], _ALL_ROWS)
            self._all.update({(mount, kind): units[mount] for mount in new})
        return {mount: self._all[mount, kind] for mount in mounts}

    def _of_owners(
        self, kind: UnitKind, owners: Mapping[Mount, Collection[int]], parts: Parts
    ) -> Units:
        known, tests = self._hub.units, []
        for mount, own in owners.items():
            new = [x for x in own if (mount.name, kind, x, parts) not in known]
            known.update(dict.fromkeys((mount.name, kind, x, parts) for x in new))
            for start in range(0, len(new), _MOST_VALUES):
                is_owner = {"terms": {"owner": new[start : start + _MOST_VALUES]}}
                tests.append({"bool": {"filter": [_in_any([mount]), is_owner]}})
        if tests:
            self._search([{"term": {"kind": kind}}, {"bool": {"should": tests}}], parts)
        units = {
            x: [known[x.name, kind, owner, parts] for owner in own] for x, own in owners.items()
        }
        return {mount: self._noted(mount, filter(None, own)) for mount, own in units.items()}

    def _search(self, tests: list[Json], parts: Parts, *, most: int | None = None) -> Units:
        """With `most`, those whose owners were published last."""
        client, index = self._hub.client, self._hub.indexes.units
        body = {
            "query": {"bool": {"filter": tests}},
            "_source": ["kind", "name", "owner", *parts],
            "docvalue_fields": ["address"],
        }
        if most is None:
            hits = list(client.scan(index, body, order=["address"]))
        else:
            hits = client.search(index, body | {"size": most, "sort": {"owner": "desc"}})["hits"]
        units: Units = defaultdict(list)
        for address, hit in self._hub.counting(hits):
            mount, unit = self._mounts[address.repository], hit["_source"]
            units[mount] += self._noted(mount, [unit])
            self._hub.units[mount.name, unit["kind"], unit["owner"], parts] = unit
        return units

    def _noted(self, mount: Mount, units: Iterable[Json]) -> list[Json]:
        """It remembers the ids of the files among them."""
        listed = list(units)
        of_files = (each for each in listed if each["kind"] in (UnitKind.FILE, UnitKind.ENTRY))
        self._file_ids.update({(mount, each["name"]): each["owner"] for each in of_files})
        return listed

    def _used_names(self, wanted: Wanted) -> Iterator[tuple[Mount, list[Row]]]:
        for checksum in sorted({each for values in wanted.values.values() for each in values}):
            uses_it = {"term": {"keys": layout.key("used_names", "checksum", checksum)}}
            body = {
                "query": {"bool": {"filter": [_in_any(wanted.values), uses_it]}},
                "stored_fields": "_none_",
                "docvalue_fields": ["address"],
            }
            hits = list(self._hub.client.scan(self._hub.indexes.units, body, order=["address"]))
            for address, _ in self._hub.counting(hits):
                yield self._mounts[address.repository], [(address.row, checksum)]

    def _facts(self, wanted: Wanted) -> Iterator[tuple[Mount, list[Row]]]:
        for mount, units in self._of_owners(UnitKind.FILE, dict(wanted.values), _FOR_FACTS).items():
            languages = self._hub.settings_of(mount.name)["languages"]
            rows = (facts_of(unit, mount, languages, self._warn) for unit in units)
            yield mount, list(filter(None, rows))


def _parts_for(table: str) -> Parts:
    if table == "sections":
        return _TEXT
    return (f"rows.{table}",) if _KIND_OF_TABLE[table] is UnitKind.FILE else _ALL_ROWS


def _in_any(mounts: Iterable[Mount]) -> Json:
    return {"terms": {"repository": [mount.name for mount in mounts]}}


def _owners(wanted: Wanted, mount: Mount) -> set[int]:
    is_part = TABLES[wanted.table].holds.get(wanted.column or "") is Holds.PART
    return set(map(ids.file_of, wanted.values[mount]) if is_part else wanted.values[mount])


def _rows_in(units: Iterable[Json], table: str) -> list[Row]:
    return [tuple(row) for unit in units for row in unit.get("rows", {}).get(table, ())]


def _matching(units: list[Json], wanted: Wanted, mount: Mount) -> list[Row]:
    table, column = wanted.table, wanted.column or ""
    rows = _rows_in(units, table)
    if column == "sha" or column not in TABLES[table].columns:  # All rows of the units match.
        return rows
    values = {_comparable(value, column) for value in wanted.values[mount]}
    return [row for row in rows if _value_of(row, table, column) in values]


def _value_of(row: Row, table: str, column: str) -> Any:
    return _comparable(row[TABLES[table].columns.index(column)], column)


def _comparable(value: Any, column: str) -> Any:
    return value.lower() if column == "short" else value
