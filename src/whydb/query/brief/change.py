"""The brief of a change: what it touches, and what it may have left behind."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from whydb.caps import Totals, cap, only, some
from whydb.deferred import deferred
from whydb.drift import touched
from whydb.drift.alignment import Alignment
from whydb.kinds import FileKind, Role, worst_first
from whydb.query.brief import untouched
from whydb.query.brief.code import companions
from whydb.query.brief.result import About, Brief
from whydb.query.calls.enclosing import functions_around
from whydb.query.drift.since import ChangeSince
from whydb.query.impact.signals import Signal
from whydb.query.impact.testing.ranking import ChangedText, tests_to_run
from whydb.query.impact.weighing import affected_by
from whydb.query.references.passages.outdated import outdated_by
from whydb.query.shared.attached import attached
from whydb.query.shared.history import commits_of_symbols
from whydb.query.shared.hits import note_hit, span_hit
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.query.shared.visibility import withheld_paths
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit
from whydb.results.related import Related

if TYPE_CHECKING:
    from whydb.query.across import dependencies, merging
    from whydb.query.brief import across, lost_names
    from whydb.query.impact import across as blast_across
else:
    across = deferred("whydb.query.brief.across")
    lost_names = deferred("whydb.query.brief.lost_names")
    blast_across = deferred("whydb.query.impact.across")
    dependencies = deferred("whydb.query.across.dependencies")
    merging = deferred("whydb.query.across.merging")

_MOST_FILES = 100
_MOST_TOUCHED = 60
# A symbol's past is slow to follow, and a few steps of a few symbols choose tests as well as all.
_SYMBOLS_WITH_PAST, _LATEST_STEPS = 3, 6


class _Symbols(NamedTuple):
    touched: list[Location]
    removed: list[Location]  # From their files.
    moved: set[Location]  # Those of the removed whose names another file has gained.
    redeclared: list[Location]  # Those of the touched whose signatures changed.


def brief(reader: Reader, since: str, *, limit: int, private: bool) -> Brief:
    change, totals = ChangeSince(reader, since), Totals()
    withheld = withheld_paths(reader, private=private)
    shown = (path for path in change.files if path not in withheld)
    paths = sorted(p for p in shown if p.isprintable() and not p.startswith(".whydb/"))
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
    broken = list(untouched.users_of_removed(reader, symbols.removed, symbols.moved))
    at_risk = [
        *untouched.overriding(reader, [x for x in symbols.redeclared if x in followed], subjects),
        *tied_by_edges,
        *untouched.callers(reader, followed),
    ]
    if reader.others:
        tied, _ = across.about(reader, followed, tied, private=private)
    if reader.others and dependencies.users_of(reader).traced:
        lost = lost_names.lost_by(reader, change, [*looked_into, *change.old_paths.values()])
        broken_elsewhere = blast_across.in_users(reader, partial(_broken_in, symbols, lost))
        broken = merging.own_and_others(broken, broken_elsewhere)
        at_risk_elsewhere = blast_across.in_users(reader, partial(_at_risk_in, symbols, followed))
        at_risk = merging.own_and_others(at_risk, at_risk_elsewhere)
    notes = stale + [hit for hit in tied.notes if all(hit.ref != each.ref for each in stale)]
    changed = [related(path, [] if path in indexed else [Reason(Why.GONE)]) for path in paths]
    outermost = _by_outermost_function(reader, symbols.touched)
    passages = outdated_by(reader, change.base, looked_into, change.old_paths)
    outdated = [hit for hit in passages if hit.path not in withheld]
    totals["guesses"] = sum(by_symbols.guesses.values())
    return Brief(
        about=About.DIFF.value,
        summary=_summary(change.base, len(paths), len(outermost), symbols),
        rules=totals.cut("rules", tied.rules, limit),
        tasks=totals.cut("tasks", tied.tasks, limit),
        notes=totals.cut("notes", notes, limit),
        documents=totals.cut("documents", outdated, limit),
        changed=totals.cut("changed", changed, limit),
        symbols=tuple(
            _touched_hit(reader, symbol, outermost[symbol])
            for symbol in totals.cut("symbols", list(outermost), limit)
        ),
        blast=totals.cut("blast", broken + at_risk, limit),
        companions=totals.cut(
            "companions", [f for f in companions(by_files) if f.path not in paths], limit
        ),
        tests=tests,
        guesses=by_symbols.guesses or None,
        dependents=dependencies.users_of(reader).records() if reader.others else None,
        totals=totals,
    )


def _broken_in(symbols: _Symbols, lost: Sequence[Location], view: Reader) -> list[Related]:
    """What still has a removed name, in a repository that uses this one."""
    members = [each for each in symbols.removed if each.name != each.short]
    return [
        *dict.fromkeys(lost_names.still_named(view, lost)),  # Several files may have lost one name.
        *untouched.users_of_removed(view, members, symbols.moved),
    ]


def _at_risk_in(symbols: _Symbols, followed: Sequence[Location], view: Reader) -> list[Related]:
    """What depends on the changed symbols there, its tests included."""
    changed = [each for each in followed if each.symbol]
    found = [
        *untouched.overriding(view, [x for x in symbols.redeclared if x in followed], changed),
        *untouched.callers(view, changed),
    ]
    listed = {each.path for each in found}
    return found + [x for x in blast_across.weighed_in(view, changed, 1) if x.path not in listed]


def _symbols_of(reader: Reader, change: ChangeSince, paths: Sequence[str]) -> _Symbols:
    found = _Symbols(touched=[], removed=[], moved=set(), redeclared=[])
    renamed_away = set(change.old_paths.values())
    gained: set[str] = set()
    for path in paths:
        old = change.before(change.old_paths.get(path, path))
        new = change.tree.source(path)
        if new:
            gained.update(name for name in new.definitions if not (old and name in old.definitions))
            for each in touched.symbols(old, new):
                if symbol := reader.index.symbols.find(path, each.name):
                    found.touched.append(symbol)
                    if touched.has_new_signature(symbol.name, old, new):
                        found.redeclared.append(symbol)
        if old and path not in renamed_away:
            lost = (name for name in old.definitions if not (new and name in new.definitions))
            found.removed.extend(Location(RefKind.SYMBOL, path, name) for name in lost)
    found.moved.update(symbol for symbol in found.removed if symbol.name in gained)
    return found


def _by_outermost_function(
    reader: Reader, symbols: Sequence[Location]
) -> dict[Location, list[str]]:
    """A change inside a function is a change to that function. Each has the names inside it."""
    found: dict[Location, list[str]] = {}
    for symbol in symbols:
        if around := functions_around(reader, symbol):
            found.setdefault(around[-1], []).append(symbol.name.removeprefix(f"{around[-1].name}."))
        else:
            found.setdefault(symbol, [])
    return found


def _touched_hit(reader: Reader, symbol: Location, inside: Sequence[str]) -> Hit:
    via = str(Reason(Why.CHANGED_INSIDE, names=some(inside, 3))) if inside else None
    return span_hit(reader, reader.index.symbols.definitions(symbol)[0], via=via)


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


def _summary(base: str, files: int, changed_symbols: int, symbols: _Symbols) -> str:
    def count(number: int, noun: str) -> str:
        return f"{number} {noun}" if number == 1 else f"{number} {noun}s"

    def sentence(label: str, names: list[str]) -> str:
        parents = set(names)
        outermost = [name for name in names if name.rpartition(".")[0] not in parents]
        return f" {label}: {some(outermost, 5)}." if outermost else ""

    gone = sentence("Removed", [x.name for x in symbols.removed if x not in symbols.moved])
    moved = sentence("Moved", [x.name for x in symbols.removed if x in symbols.moved])
    changed = f"{count(files, 'file')} and {count(changed_symbols, 'symbol')}"
    return f"{changed} changed since {base[:10]}.{gone}{moved}"
