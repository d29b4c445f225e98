"""Find what one occurrence of a name means. It is judged as `uses` judges it, so the two agree."""

from collections.abc import Iterator
from typing import NamedTuple

from whydb.kinds import Access, SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.graph import graph_of
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.sites import calls_from
from whydb.query.calls.tracing.fields import assigned_fields
from whydb.query.calls.tracing.meaning import judge
from whydb.query.calls.tracing.subject import Subject
from whydb.query.calls.tracing.verdicts import Verdict
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code import facts as f
from whydb.sources.code.occurrences.reading import occurrences
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.syntax import TooSlowError
from whydb.storage.files import IndexedFile
from whydb.storage.symbols import Span

_MOST_JUDGED = 60  # Further namesakes stay possible.
_LAST_STEPS = {Access.CALL: f.CALL, Access.TYPE: f.INSTANCE}


class Meant(NamedTuple):
    locations: list[Location]
    is_certain: bool


def definitions_at(reader: Reader, file: IndexedFile, *, line: int, word: str, nth: int) -> Meant:
    """Where evidence runs out, the answer is the symbols of that name that it could be."""

    def likeliest_first(span: Span) -> tuple[bool, bool, float]:
        return span.path != file.path, span.kind is SymbolKind.PROTOTYPE, -span.importance

    namesakes = sorted(reader.index.symbols.named(word), key=likeliest_first)
    view, opened = reader.view(file.path), graph_of(reader).open(file.id)
    try:
        found = occurrences(view.language, view.parsable, [word]) if view and view.language else []
    except TooSlowError:
        found = []
    on_line = [each for each in found if each.line == line]
    if not (opened and on_line):
        return Meant(_symbols(reader, namesakes), is_certain=False)
    occurrence = on_line[min(nth, len(on_line) - 1)]
    place = _Place(reader, *opened, occurrence)
    if occurrence.form is Form.DECLARATION:
        return Meant(place.declared(namesakes, found), is_certain=True)
    if not occurrence.chains:
        return place.called() or Meant(_symbols(reader, namesakes), is_certain=False)
    return place.meant(namesakes, {x.end for x in found if x.access is Access.WRITE})


class _Place:
    def __init__(
        self, reader: Reader, resolver: CallResolver, unit: Unit, occurrence: Occurrence
    ) -> None:
        self._reader, self._resolver = reader, resolver
        self._unit, self._occurrence = unit, occurrence
        self._scope = unit.scope_at(occurrence.start)

    def declared(self, namesakes: list[Span], in_file: list[Occurrence]) -> list[Location]:
        """The symbol whose definition first spells its name here; else a module, or a local."""
        line = self._occurrence.line
        for span in namesakes:
            inside = (x.line for x in in_file if x.form is Form.DECLARATION and x.line >= span.line)
            if span.path == self._unit.path and next(inside, None) == line <= span.end_line:
                return _symbols(self._reader, [span])
        return [self._line(line)]

    def meant(self, namesakes: list[Span], writes: set[int]) -> Meant:
        values = list(self._values())
        spans = self._reader.index.symbols.with_ids(v.spans(values))
        own_family = [x for x in namesakes if self._resolver.handles(x.language or "")]
        possible: list[Location] = []
        meant = self._first_meant(_symbols(self._reader, spans + own_family), writes, possible)
        if meant is None and self._is_member():
            meant = self._first_meant(self._fields(), writes, possible)
        certain = [meant] if meant else _modules(values) or self._local()
        if certain:
            return Meant(certain, is_certain=True)
        return self.called() or Meant(possible, is_certain=False)

    def called(self) -> Meant | None:
        """The code map reads some calls by rules of its own, such as those in macros."""
        sites = calls_from(self._reader, self._line(self._occurrence.line)).sites
        spans = self._reader.index.symbols.with_ids({x.callee for x in sites if x.resolved})
        named = [span for span in spans if span.short == self._occurrence.word]
        is_call = self._occurrence.access is Access.CALL or not self._occurrence.chains
        return Meant(_symbols(self._reader, named), is_certain=True) if named and is_call else None

    def _first_meant(
        self, candidates: list[Location], writes: set[int], possible: list[Location]
    ) -> Location | None:
        """On the way, it adds those that cannot be ruled out to `possible`."""
        for candidate in candidates[:_MOST_JUDGED]:
            subject = Subject(self._reader, candidate)
            verdict = judge(subject, self._unit, self._occurrence, writes).verdict
            if verdict is Verdict.MEANT:
                return candidate
            if verdict is not Verdict.OTHER:
                possible.append(candidate)
        possible += candidates[_MOST_JUDGED:] if possible else []
        return None

    def _values(self) -> Iterator[v.Value]:
        unit, occurrence = self._unit, self._occurrence
        if occurrence.form is Form.IMPORT:
            for binding in unit.facts.bindings:
                if binding.kind == f.IMPORTED and occurrence.start <= binding.at < occurrence.end:
                    original = f.imported_name(unit.facts.imports[binding.link])
                    if occurrence.word in (binding.name, original):
                        yield from self._resolver.values_of(unit, [binding])
            return
        for chain in occurrence.chains:
            steps = [*chain, _LAST_STEPS.get(occurrence.access, f.CLASS)]
            yield from self._resolver.prefix(unit, steps, len(chain), self._scope, occurrence.end)

    def _is_member(self) -> bool:
        return any(len(chain) > 1 for chain in self._occurrence.chains)

    def _fields(self) -> list[Location]:
        """Those without a symbol, by the name as the language spells it, such as `@count`."""
        names = dict.fromkeys(chain[-1] for chain in self._occurrence.chains)
        fields = [field for name in names for field in assigned_fields(self._reader, name)]
        return sorted(fields, key=lambda field: field.path != self._unit.path)

    def _local(self) -> list[Location]:
        """The line that first binds a bare name in a function or a block around it."""
        view = self._reader.view(self._unit.path)
        if view is None or self._is_member() or self._occurrence.form is not Form.NAME:
            return []
        for scope in self._unit.outward(self._scope):
            bindings = self._unit.bound(scope, self._occurrence.chains[0][0])
            if bindings and bindings[0].kind != f.IMPORTED:
                source = view.parsable.encode(errors="replace")
                start = self._unit.scopes[scope].start
                word = self._occurrence.word.encode()
                at = source.rfind(word, start, bindings[0].at + len(word))
                at = at if at >= 0 else source.find(word, start)
                return [self._line(source.count(b"\n", 0, at) + 1)]
        return []

    def _line(self, line: int) -> Location:
        return Location(RefKind.LINES, self._unit.path, line=line, end_line=line)


def _symbols(reader: Reader, spans: list[Span]) -> list[Location]:
    """Each once, with all its definitions."""
    names = dict.fromkeys((span.path, span.name) for span in spans)
    return list(filter(None, (reader.index.symbols.find(path, name) for path, name in names)))


def _modules(values: list[v.Value]) -> list[Location]:
    paths = (x.unit.path for x in values if x.unit and x.scope_kind() == f.FILE and not x.wraps)
    return [Location(RefKind.FILE, path, line=1, end_line=1) for path in dict.fromkeys(paths)]
