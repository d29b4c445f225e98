"""The brief of files and symbols."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from whydb.caps import Totals
from whydb.deferred import deferred
from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS, EdgeType, SymbolKind
from whydb.query.brief.result import About, Brief
from whydb.query.impact.gathering import warn_of_doubts
from whydb.query.impact.signals import Evidence, Signal
from whydb.query.impact.testing.ranking import tests_to_run
from whydb.query.impact.weighing import Affected, affected_by
from whydb.query.references.passages.naming import documents_naming
from whydb.query.shared.attached import attached
from whydb.query.shared.edges import Link
from whydb.query.shared.history import explaining
from whydb.query.shared.hits import span_hit
from whydb.query.shared.locating import file_of, locate, locate_subjects
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Why, related
from whydb.query.shared.trails import obstacle
from whydb.refs import Location, RefKind, is_outside
from whydb.results.related import Related
from whydb.storage.symbols import Span

if TYPE_CHECKING:
    from whydb.query.across import dependencies, merging
    from whydb.query.brief import across
    from whydb.query.calls import overrides, sites
    from whydb.query.impact import across as blast_across
else:
    across = deferred("whydb.query.brief.across")
    blast_across = deferred("whydb.query.impact.across")
    dependencies = deferred("whydb.query.across.dependencies")
    merging = deferred("whydb.query.across.merging")
    overrides = deferred("whydb.query.calls.overrides")
    sites = deferred("whydb.query.calls.sites")

_DEPENDING = (
    Signal.EDGE,
    Signal.CALLS_IT,
    Signal.WRITES_IT,
    Signal.READS_IT,
    Signal.DISPATCHES_TO_IT,
    Signal.IMPORTS_IT,
    Signal.NAMES_IT,
    Signal.MAY_CALL_IT,
)
_MINOR_KINDS = VALUE_KINDS | {SymbolKind.PROPERTY}
_MANY_SYMBOLS = 400  # In a larger file, the symbols' users are not counted.
_MANY_USERS = 30


def brief(reader: Reader, refs: Sequence[str], *, limit: int, private: bool) -> Brief:
    subjects, totals = locate_subjects(reader, refs), Totals()
    affected = affected_by(reader, subjects, private=private)
    tied = attached(reader, subjects, affected.links, private)
    history = explaining(reader, _places_with_history(reader, refs), limit)
    symbols = [span for subject in subjects for span in _main_symbols(reader, subject)]
    contexts = (reader.contexts.of(subject.path) or "" for subject in subjects)
    paragraphs = dict.fromkeys(p for context in contexts for p in context.split("\n\n") if p)
    imports = [*_stated_needs(affected.links), *_leans_on(reader, subjects)]
    spans = [span.id for each in subjects for span in reader.index.symbols.definitions(each)]
    above = overrides.overridden(reader, spans) if spans else []
    below = overrides.overriding(reader, spans) if spans else []
    if not (dependents := _dependents(affected)):
        warn_of_doubts(reader, subjects)
    totals["guesses"] = sum(affected.guesses.values())
    if reader.others:
        tied, in_libraries = across.about(reader, subjects, tied, private=private)
        imports += in_libraries
        dependents = merging.own_and_others(dependents, blast_across.affected(reader, subjects, 1))
    named = documents_naming(reader, subjects, limit)
    return Brief(
        about=About.REFS.value,
        refs=tuple(subject.ref for subject in subjects),
        summary=_summary(reader, subjects[0]) if len(subjects) == 1 else "",
        context="\n\n".join(paragraphs) or None,
        rules=totals.cut("rules", tied.rules, limit),
        tasks=totals.cut("tasks", tied.tasks, limit),
        notes=totals.cut("notes", tied.notes, limit),
        documents=totals.cut("documents", named.hits, limit, total=named.total),
        reverted=totals.cut("reverted", history.reverted, limit),
        history=totals.cut(
            "history", tied.commits + history.hits, limit, total=len(tied.commits) + history.total
        ),
        overrides=totals.cut("overrides", _places(above), limit),
        overridden_by=totals.cut("overridden_by", _places(below), limit),
        guesses=affected.guesses or None,
        blast=totals.cut("blast", dependents, limit),
        companions=totals.cut("companions", companions(affected), limit),
        imports=totals.cut("imports", imports, limit),
        tests=tests_to_run(reader, subjects, [affected], limit=limit, totals=totals),
        symbols=tuple(span_hit(reader, span) for span in totals.cut("symbols", symbols, limit)),
        dependents=dependencies.users_of(reader).records() if reader.others else None,
        totals=totals,
    )


def _places_with_history(reader: Reader, refs: Sequence[str]) -> list[Location]:
    """A published copy has only that of whole files."""
    places = [locate(reader, ref) for ref in refs]
    if reader.publication:
        parts = [each for each in places if each.kind is not RefKind.FILE]
        reader.warnings += filter(None, (obstacle(reader, each.path) for each in parts))
        places = [file_of(reader, each).location for each in places]
    return list(dict.fromkeys(places))


def companions(affected: Affected) -> list[Related]:
    """The files that usually change along."""
    return list(_with_reasons_of(affected, [Signal.COCHANGE_USUALLY]))


def _places(spans: Sequence[Span]) -> list[Related]:
    return [related(span.path, ref=span.ref, line=span.line) for span in spans]


def _dependents(affected: Affected) -> list[Related]:
    """The files with evidence in the code or in a note. Tests have a list of their own."""
    unindexed = [file for file in affected.files if file.state or _is_only_named(affected, file)]
    depending = _with_reasons_of(affected, _DEPENDING)
    files = [f for f in depending if not affected.evidence[f.path].has(Signal.IS_TEST)]
    return unindexed + sorted(files, key=lambda file: _only_overrides(affected.evidence[file.path]))


def _is_only_named(affected: Affected, file: Related) -> bool:
    """Whether it lies in another repository, and only an edge leads there."""
    return is_outside(file.path) and not affected.evidence[file.path].strengths


def _only_overrides(evidence: Evidence) -> bool:
    """Such a file comes last, since the overrides have a list of their own."""
    whys = {evidence.reasons[signal].why for signal in _DEPENDING if signal in evidence.reasons}
    return whys == {Why.OVERRIDES_IT}


def _with_reasons_of(affected: Affected, signals: Sequence[Signal]) -> Iterator[Related]:
    """The files that have one of these signals, each with only those reasons."""
    for file in affected.files:
        known = affected.evidence[file.path].reasons
        reasons = [known[signal] for signal in signals if signal in known]
        if reasons and not file.state:
            yield related(file.path, reasons, ref=file.ref, score=file.score, line=file.line)


def _stated_needs(links: Sequence[Link]) -> Iterator[Related]:
    for link in links:
        if link.outward and link.type is EdgeType.DEPENDS_ON and not link.is_to_note_or_commit:
            yield related(link.path, [link.reason], ref=link.ref, state=link.state)


def _leans_on(reader: Reader, subjects: Sequence[Location]) -> list[Related]:
    """For a file, what it imports; for a symbol, what it calls."""
    found: dict[str, Related] = {}
    for subject in subjects:
        if subject.kind is RefKind.SYMBOL:
            called = (
                site.callee for site in sites.calls_from(reader, subject).sites if site.resolved
            )
            spans = map(reader.index.symbols.get, called)
            needs = [related(span.path, ref=span.ref, score=span.importance) for span in spans]
        else:
            files = reader.index.graph.imported_by(file_of(reader, subject).id)
            needs = [related(file.path, score=file.importance) for file in files]
        for need in needs:
            if not f"{need.ref}.".startswith(f"{subject.ref}."):
                found.setdefault(need.ref, need)
    return list(found.values())


def _main_symbols(reader: Reader, subject: Location) -> list[Span]:
    """What lies directly inside, the public and much used first."""
    definitions: dict[str, list[Span]] = {}
    for span in reader.index.symbols.inside(subject):
        definitions.setdefault(span.name, []).append(span)
    firsts = [spans[0] for spans in definitions.values()]
    functions = {span.name for span in firsts if span.kind in CALLABLE_KINDS}
    prefix = f"{subject.name}." if subject.symbol else ""

    def order(span: Span) -> tuple[bool, int, float]:
        users = 0
        if len(firsts) < _MANY_SYMBOLS:
            users = reader.index.graph.count_users(span.short, at_most=_MANY_USERS)
        length = max(each.end_line - each.line for each in definitions[span.name])
        is_minor = span.kind in _MINOR_KINDS or span.short.startswith("_")
        return is_minor, span.name.count("."), -(1 + users) * (length + 3) ** 0.5

    inside = [
        span for span in firsts if span.name.startswith(prefix) and span.parent not in functions
    ]
    return sorted(inside, key=order)


def _summary(reader: Reader, subject: Location) -> str:
    if definitions := reader.index.symbols.definitions(subject):
        last = definitions[-1]
        parts = [f"L{last.line}-{last.end_line}", last.signature or last.name, last.summary]
    elif subject.symbol:  # A field that is only assigned.
        parts = [
            f"L{subject.line}",
            reader.excerpt(subject.path, subject.line, subject.line).strip(),
        ]
    else:
        document = reader.index.documents.at(subject.path)
        parts = [
            f"{subject.end_line - subject.line + 1} lines",
            document.description if document else "",
        ]
    return "  ".join(filter(None, parts))
