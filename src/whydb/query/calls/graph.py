"""Find the files that may name a symbol, and hold the resolvers of one read."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from whydb import kept
from whydb.linking.project import IndexedProject
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.resolver import CallResolver
from whydb.query.shared.reader import Reader
from whydb.sources.code import facts as f
from whydb.sources.code.dialect import dialect_of
from whydb.sources.code.facts import Binding
from whydb.storage import ids
from whydb.storage.graph import DeferredFacts

Definitions = list[tuple[Unit, Binding]]

_UNPACKED_TIMES = 40  # How much more memory a unit takes than its packed facts.
_MANY_FILES = 80  # From here on, it may pay to extract their facts in several processes.

_units = kept.shelf("units")


class _ProjectWithKeptUnits(IndexedProject):
    def __init__(self, reader: Reader) -> None:
        super().__init__(reader.index, reader.content)
        self._warn = reader.warn

    def unit(self, file_id: int) -> Unit | None:
        stored = self._index.graph.facts(file_id)
        unit: Unit | None = _units.get((file_id, stored))
        if unit is None and stored and (unit := super().unit(file_id)):
            packed = stored.packed or self._index.graph.offered_facts(file_id) or b""
            _units.keep((file_id, stored), unit, size=_UNPACKED_TIMES * len(packed))
        if unit and unit.facts.is_partial:
            self._warn(f"{unit.path} takes too long to analyse, so its calls are not followed.")
        return unit

    def deferred(self, file_ids: Iterable[int]) -> Iterator[DeferredFacts]:
        """Those of these files whose facts have yet to be extracted."""
        graph = self._index.graph
        for file_id in file_ids:
            stored = graph.facts(file_id)
            is_at_hand = graph.offered_facts(file_id) or _units.get((file_id, stored))
            if stored and stored.source and not is_at_hand:
                yield DeferredFacts(file_id, stored.language, stored.source)


class _Renaming(NamedTuple):
    """A binding that may be another name for something."""

    binding: Binding
    original: str  # The last step of what it is bound to.


class CallGraph:
    """The resolvers of one read, which remember what they have worked out."""

    def __init__(self, reader: Reader) -> None:
        self._index, self._extract_facts = reader.index, reader.extract_facts
        self._project = _ProjectWithKeptUnits(reader)
        self._resolvers: dict[str, CallResolver] = {}
        self._renamings: dict[Unit, list[_Renaming]] = {}

    def open(self, file_id: int) -> tuple[CallResolver, Unit] | None:
        file = self._index.files.with_id(file_id)
        if file is None or file.language is None:
            return None
        dialect = dialect_of(file.language)
        if dialect.family not in self._resolvers:
            self._resolvers[dialect.family] = CallResolver(self._project, dialect)
        resolver = self._resolvers[dialect.family]
        unit = resolver.unit(file_id)
        return (resolver, unit) if unit else None

    def definitions(self, spans: Collection[int]) -> Iterator[tuple[CallResolver, Unit, Binding]]:
        for file_id in sorted({ids.file_of(span) for span in spans}):
            if opened := self.open(file_id):
                resolver, unit = opened
                for binding in unit.facts.bindings:
                    if binding.symbol >= 0 and unit.span(binding.symbol) in spans:
                        yield resolver, unit, binding

    def by_family(self, spans: Collection[int]) -> dict[CallResolver, Definitions]:
        families: dict[CallResolver, Definitions] = {}
        for resolver, unit, binding in self.definitions(spans):
            families.setdefault(resolver, []).append((unit, binding))
        return families

    def using(self, resolver: CallResolver, names: Collection[str]) -> list[Unit]:
        words = {word for name in names for word in resolver.dialect.spellings(name)}
        files = self._index.graph.files_using(words)
        file_ids = [file.id for file in files if resolver.handles(file.language or "")]
        return self.open_all(resolver, file_ids)

    def importing(self, resolver: CallResolver, unit: Unit) -> list[Unit]:
        importers = self._index.graph.importers_of([unit.id])
        return self.open_all(resolver, [each.file_id for each in importers])

    def open_all(self, resolver: CallResolver, file_ids: list[int]) -> list[Unit]:
        self._index.graph.expect_facts(file_ids)
        if len(file_ids) >= _MANY_FILES:
            for file, packed in self._extract_facts(list(self._project.deferred(file_ids))):
                if packed:
                    self._index.graph.offer_facts(file, packed)
        return list(filter(None, map(resolver.unit, file_ids)))

    def naming(
        self, resolver: CallResolver, definitions: Definitions, spans: Collection[int]
    ) -> dict[Unit, set[str]]:
        """The files that may name these symbols, each with the names that it knows them by."""
        names = {binding.name for _, binding in definitions} - {f.DEFAULT}
        found: dict[Unit, set[str]] = {}
        waiting = [*{unit: None for unit, _ in definitions}, *self.using(resolver, names)]
        while waiting:
            unit = waiting.pop()
            if unit in found and names <= found[unit]:
                continue
            aliases = self._aliases(resolver, unit, names, spans)
            if unit not in found and any(b.name == f.DEFAULT for b in aliases):
                waiting += self.importing(resolver, unit)
            shared = {b.name for b in aliases if _is_shared(unit, b)} - names - {f.DEFAULT}
            if shared:
                names |= shared
                waiting += self.using(resolver, shared)
            found[unit] = names | {binding.name for binding in aliases}
        return {unit: found[unit] for unit in sorted(found, key=lambda unit: unit.path)}

    def _aliases(
        self, resolver: CallResolver, unit: Unit, names: set[str], spans: Collection[int]
    ) -> list[Binding]:
        """The bindings by which a file gives one of these symbols another name."""
        if unit not in self._renamings:
            self._renamings[unit] = sorted(_renamings_in(unit), key=lambda each: each.binding.at)
        found: list[Binding] = []
        known = {*names, f.DEFAULT, f.CLASS}
        for binding, original in self._renamings[unit]:
            if original in known and binding.name not in names:
                bound = resolver.values_of(unit, [binding])
                values = [x for each in bound for x in resolver.unwrap_module(each)]
                if not v.spans(values).isdisjoint(spans):
                    found.append(binding)
                    known.add(binding.name)
        return found


def graph_of(reader: Reader) -> CallGraph:
    return reader.once(CallGraph)


def _is_shared(unit: Unit, binding: Binding) -> bool:
    """Whether other files can reach a binding by its name."""
    private = binding.kind == f.IMPORTED and unit.dialect.shared_packages
    return not private and unit.scopes[binding.scope].kind not in f.FUNCTIONS | {f.BLOCK}


def _renamings_in(unit: Unit) -> Iterator[_Renaming]:
    for binding in unit.facts.bindings:
        if binding.kind == f.IMPORTED:
            taken = unit.facts.imports[binding.link]
            is_default = not taken.name and unit.dialect.defaults
            original = f.DEFAULT if is_default else f.imported_name(taken)
        elif binding.name == f.DEFAULT:
            original = f.DEFAULT
        else:
            original = binding.value.rpartition(" ")[2]
        if original and (f.is_name(original) or original == f.CLASS) and f.is_name(binding.name):
            yield _Renaming(binding, original)
