"""The brief of a change: what it touches, and what it may have left behind."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb import refs
from whydb.caps import Totals, cap, only, some
from whydb.drift import touched
from whydb.drift.alignment import Alignment
from whydb.kinds import FileKind, Role, worst_first
from whydb.query.brief.code import companions
from whydb.query.brief.result import About, Brief
from whydb.query.calls import mentions
from whydb.query.calls.sites import calls_to
from whydb.query.drift.since import ChangeSince
from whydb.query.impact.kinds import is_library
from whydb.query.impact.signals import Signal
from whydb.query.impact.testing.ranking import ChangedText, tests_to_run
from whydb.query.impact.weighing import affected_by
from whydb.query.shared.attached import attached
from whydb.query.shared.history import commits_of_symbols
from whydb.query.shared.hits import note_hit, span_hit
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit
from whydb.results.related import Related

_MOST_FILES = 100
_MOST_TOUCHED = 60
_MOST_REMOVED = 300
# A symbol's past is slow to follow, and a few steps of a few symbols choose tests as well as all.
_SYMBOLS_WITH_PAST, _LATEST_STEPS = 3, 6


class _Symbols(NamedTuple):
    touched: list[Location]
    removed: list[Location]


def brief(reader: Reader, since: str, *, limit: int, private: bool) -> Brief:
    change, totals = ChangeSince(reader, since), Totals()
    paths = sorted(p for p in change.files if p.isprintable() and not p.startswith(".whydb/"))
    indexed = {file.path for file in reader.index.files.at_paths(paths)}
    looked_into = cap(paths, _MOST_FILES, only("changed files are looked into", reader.warn))
    symbols = _symbols_of(reader, change, looked_into)
    files = [file.location for file in reader.index.files.at_paths(looked_into)]
    with_symbols = {symbol.path for symbol in symbols.touched}
    subjects = symbols.touched + [file for file in files if file.path not in with_symbols]
    followed = cap(
        subjects, _MOST_TOUCHED, only("touched symbols and files are followed up", reader.warn)
    )
    by_files = affected_by(reader, files, private=private)
    by_symbols = affected_by(
        reader, followed, private=private, own_commits=_latest_commits(reader, followed)
    )
    tied = attached(reader, subjects, by_symbols.links, private)

    stale = _made_stale(reader, change, private)
    notes = stale + [hit for hit in tied.notes if all(hit.ref != each.ref for each in stale)]
    tests = tests_to_run(
        reader,
        followed,
        [by_symbols, by_files],
        edit=_edit(reader, change, looked_into),
        limit=limit,
        totals=totals,
    )
    listed = {*paths, *(test.path for test in tests)}
    tied_by_edges = [
        file
        for file in by_symbols.files
        if file.state or by_symbols.evidence[file.path].has(Signal.EDGE)
        if file.path not in listed
    ]
    blast = [
        *_users_of_removed(reader, symbols.removed),
        *tied_by_edges,
        *_untouched_callers(reader, followed),
    ]
    changed = [related(path, [] if path in indexed else [Reason(Why.GONE)]) for path in paths]
    return Brief(
        about=About.DIFF.value,
        summary=_summary(change.base, len(paths), symbols),
        rules=totals.cut("rules", tied.rules, limit),
        tasks=totals.cut("tasks", tied.tasks, limit),
        notes=totals.cut("notes", notes, limit),
        changed=totals.cut("changed", changed, limit),
        symbols=tuple(
            span_hit(reader, reader.index.symbols.definitions(symbol)[0])
            for symbol in totals.cut("symbols", symbols.touched, limit)
        ),
        blast=totals.cut("blast", blast, limit),
        companions=totals.cut(
            "companions", [f for f in companions(by_files) if f.path not in paths], limit
        ),
        tests=tests,
        totals=totals,
    )


def _symbols_of(reader: Reader, change: ChangeSince, paths: Sequence[str]) -> _Symbols:
    found, renamed_away = _Symbols([], []), set(change.old_paths.values())
    for path in paths:
        old = change.before(change.old_paths.get(path, path))
        new = change.tree.source(path)
        if new:
            written = (
                reader.index.symbols.find(path, each.name) for each in touched.symbols(old, new)
            )
            found.touched.extend(filter(None, written))
        if old and path not in renamed_away:
            lost = (name for name in old.definitions if not (new and name in new.definitions))
            found.removed.extend(Location(RefKind.SYMBOL, path, name) for name in lost)
    return found


def _latest_commits(reader: Reader, subjects: Sequence[Location]) -> dict[Location, set[int]]:
    files = reader.index.files.at_paths({subject.path for subject in subjects})
    tests = {file.path for file in files if file.role is Role.TEST}
    symbols = [each for each in subjects if each.symbol and each.path not in tests]
    return commits_of_symbols(reader, symbols[:_SYMBOLS_WITH_PAST], _LATEST_STEPS)


def _edit(reader: Reader, change: ChangeSince, paths: Sequence[str]) -> ChangedText:
    """Only the product's code gives words: a changed test would only find itself."""
    text: list[str] = []
    lines: dict[str, list[int]] = {path: [] for path in paths}
    for file in reader.index.files.at_paths(paths):
        if file.kind is FileKind.CODE:
            source = change.before(change.old_paths.get(file.path, file.path))
            old, new = source.lines if source else [], reader.lines(file.path)
            for step in (step for step in Alignment(old, new).steps if not step.is_equal):
                start, stop = step.new.start, step.new.stop
                lines[file.path] += range(start + 1, stop + 1) or [max(start, 1)]
                if file.role is not Role.TEST:
                    text += old[step.old.start : step.old.stop]
                    text += new[start:stop]
    return ChangedText("\n".join(text), lines)


def _made_stale(reader: Reader, change: ChangeSince, private: bool) -> list[Hit]:
    stale = [note for note in reader.index.notes.stale() if private or not note.private]
    stale.sort(key=lambda note: (worst_first(note.state), note.created or "", note.id))
    return [
        note_hit(reader, note.key, via=str(Reason(Why.MADE_STALE)))
        for note in stale
        if change.made_stale(load_note(reader, note.key))
    ]


def _summary(base: str, files: int, symbols: _Symbols) -> str:
    def count(number: int, noun: str) -> str:
        return f"{number} {noun}" if number == 1 else f"{number} {noun}s"

    removed = [symbol.name for symbol in symbols.removed]
    parents = set(removed)
    outermost = [name for name in removed if name.rpartition(".")[0] not in parents]
    gone = f" Removed: {some(outermost, 5)}." if outermost else ""
    changed = f"{count(files, 'file')} and {count(len(symbols.touched), 'symbol')}"
    return f"{changed} changed since {base[:10]}.{gone}"


def _untouched_callers(reader: Reader, subjects: Sequence[Location]) -> list[Related]:
    index = reader.index
    spans = {span.id: span for subject in subjects for span in index.symbols.definitions(subject)}
    found: dict[str, Related] = {}
    for site in sorted(calls_to(reader, spans).sites, key=lambda site: not site.resolved):
        file = index.files.at(site.path)
        if site.caller in spans or (
            file and file.role is Role.TEST and not is_library(reader, file)
        ):
            continue
        if site.caller is None:
            ref = refs.of_lines(site.path, site.line, site.line)
        else:
            ref = index.symbols.get(site.caller).ref
        why = Why.CALLS if site.resolved else Why.MAY_CALL
        reason = Reason(why, caller="", callee=index.symbols.get(site.callee).name)
        found.setdefault(ref, related(site.path, [reason], ref=ref, line=site.line))
    return list(found.values())


def _users_of_removed(reader: Reader, removed: Sequence[Location]) -> Iterator[Related]:
    """Files that still use the name of a removed symbol.

    Where something else bears that name, only those count that import the file it was in, and no
    file that it may have moved to.
    """
    index = reader.index

    def importers_of(paths: Sequence[str]) -> set[str]:
        file_ids = [file.id for file in index.files.at_paths(paths)]
        return {importer.path for importer in index.graph.importers_of(file_ids)}

    for symbol in cap(removed, _MOST_REMOVED, only("removed symbols are followed up", reader.warn)):
        users = index.graph.files_using([symbol.short])
        why = Why.NAMES_REMOVED
        if namesakes := index.symbols.named(symbol.short, any_case=True):
            moved_to = [span.path for span in namesakes if span.name == symbol.name]
            near = importers_of([symbol.path]) - importers_of(moved_to) - set(moved_to)
            users, why = [file for file in users if file.path in near], Why.MAY_NAME_REMOVED
        for file in users:
            if why is Why.MAY_NAME_REMOVED or mentions.names_removed(reader, file.id, symbol):
                yield related(file.path, [Reason(why, short=symbol.short, name=symbol.name)])
