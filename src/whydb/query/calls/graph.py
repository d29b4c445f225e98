"""Find the files that may name a symbol, and hold the resolvers of one read."""

from collections.abc import Collection, Iterator
from weakref import WeakKeyDictionary

from whydb.index.linking import keys
from whydb.index.linking.project import IndexedProject
from whydb.index.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.resolver import Resolver
from whydb.query.reader import Reader
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.facts import Binding

Definitions = list[tuple[Unit, Binding]]
AMONG = "IN (SELECT value FROM json_each(?))"


class Graph:
    """The resolvers of one read, which remember what they have worked out."""

    def __init__(self, reader: Reader) -> None:
        self.db = reader.db
        self._project = IndexedProject(reader.db, reader.checkout.root)
        self._resolvers: dict[str, Resolver] = {}

    def open(self, file_id: int) -> tuple[Resolver, Unit] | None:
        language = self.db.value("SELECT language FROM files WHERE id = ?", file_id)
        if language is None:
            return None
        dialect = dialect_of(language)
        if dialect.family not in self._resolvers:
            self._resolvers[dialect.family] = Resolver(self._project, dialect)
        resolver = self._resolvers[dialect.family]
        unit = resolver.unit(file_id)
        return (resolver, unit) if unit else None

    def definitions(self, spans: Collection[int]) -> Iterator[tuple[Resolver, Unit, Binding]]:
        for file_id in sorted({span >> 16 for span in spans}):
            if opened := self.open(file_id):
                resolver, unit = opened
                for binding in unit.facts.bindings:
                    if binding.symbol >= 0 and unit.span(binding.symbol) in spans:
                        yield resolver, unit, binding

    def by_family(self, spans: Collection[int]) -> dict[Resolver, Definitions]:
        families: dict[Resolver, Definitions] = {}
        for resolver, unit, binding in self.definitions(spans):
            families.setdefault(resolver, []).append((unit, binding))
        return families

    def using(self, resolver: Resolver, names: Collection[str]) -> list[Unit]:
        sql = f"""SELECT DISTINCT id, language, path FROM used_names JOIN files ON id = file_id
                  WHERE checksum {AMONG} ORDER BY path"""
        rows = self.db.rows(sql, [keys.checksum(name) for name in names])
        ids = [file_id for file_id, language, _ in rows if resolver.speaks(language)]
        return list(filter(None, map(resolver.unit, ids)))

    def importing(self, resolver: Resolver, unit: Unit) -> list[Unit]:
        ids = self.db.column("SELECT file_id FROM imports WHERE target_id = ?", unit.id)
        return list(filter(None, map(resolver.unit, ids)))

    def naming(
        self, resolver: Resolver, definitions: Definitions, spans: Collection[int]
    ) -> dict[Unit, set[str]]:
        """The files that may name these symbols, each with the names that it knows them by."""
        names = {binding.name for _, binding in definitions} - {f.DEFAULT}
        found: dict[Unit, set[str]] = {}
        waiting = [*{unit: None for unit, _ in definitions}, *self.using(resolver, names)]
        while waiting:
            unit = waiting.pop()
            if unit in found and names <= found[unit]:
                continue
            aliases = _aliases(resolver, unit, names, spans)
            if unit not in found and any(b.name == f.DEFAULT for b in aliases):
                waiting += self.importing(resolver, unit)
            shared = {b.name for b in aliases if _is_shared(unit, b)} - names - {f.DEFAULT}
            if shared:
                names |= shared
                waiting += self.using(resolver, shared)
            found[unit] = names | {binding.name for binding in aliases}
        return dict(sorted(found.items(), key=lambda item: item[0].path))


_GRAPHS: WeakKeyDictionary[Reader, Graph] = WeakKeyDictionary()


def graph_of(reader: Reader) -> Graph:
    if reader not in _GRAPHS:
        _GRAPHS[reader] = Graph(reader)
    return _GRAPHS[reader]


def _is_shared(unit: Unit, binding: Binding) -> bool:
    """Whether other files can reach a binding by its name."""
    private = binding.kind == f.IMPORTED and unit.dialect.shared_packages
    return not private and unit.scopes[binding.scope].kind not in f.FUNCTIONS | {f.BLOCK}


def _aliases(
    resolver: Resolver, unit: Unit, names: set[str], spans: Collection[int]
) -> list[Binding]:
    """The bindings by which a file gives one of these symbols another name."""
    found: list[Binding] = []
    known = {*names, f.DEFAULT, f.CLASS}
    for binding in sorted(unit.facts.bindings, key=lambda each: each.at):
        if binding.name in names or not f.is_name(binding.name):
            continue
        if binding.kind == f.IMPORTED:
            taken = unit.facts.imports[binding.link]
            likely = f.imported_name(taken) in known or (not taken.name and unit.dialect.defaults)
        elif binding.kind == f.DEFINED:
            likely = binding.name == f.DEFAULT
        else:
            likely = binding.value.rpartition(" ")[2] in known or binding.name == f.DEFAULT
        if likely:
            values = [x for each in resolver.meaning(unit, [binding]) for x in resolver.whole(each)]
            if not v.spans(values).isdisjoint(spans):
                found.append(binding)
                known.add(binding.name)
    return found
