"""Weigh the clues, and list the tests with the functions and the commands to run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from whydb.caps import Totals
from whydb.kinds import EdgeType, FileKind, Role
from whydb.query.impact.kinds import Kind, kind_of
from whydb.query.impact.runners.table import command_for
from whydb.query.impact.runners.target import Function, Target
from whydb.query.impact.testing import data, functions
from whydb.query.impact.testing.clues import Clue, Ties
from whydb.query.impact.testing.crates import Crates
from whydb.query.impact.testing.gathering import Gatherer
from whydb.query.impact.weighing import Affected
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.refs import Location
from whydb.results.related import Related
from whydb.sources.code.dialect import dialect_of

_FLOOR = 0.5  # Of the best test's total. Below it, only a test that calls the code is listed.
_DATA_SHARE = 0.7  # Data comes after the test that reads it.
_HALFWAY = 6.0  # The total that gives a score of one half.
_LINES_OF_A_SYMBOL = 60  # These stand for its words, where no change gives any.
_BY_CHANCE = {Clue.JUST_CHANGED, Clue.OWN_COMMITS}  # One commit is enough for these.
_CHANGED = Reason(Why.CHANGED)


class ChangedText(NamedTuple):
    """A change, as far as it tells which tests to run."""

    text: str  # The lines that it added and removed.
    lines: Mapping[str, Sequence[int]]  # Those that it wrote, for each changed file.


def tests_to_run(
    reader: Reader,
    subjects: Sequence[Location],
    affected: Sequence[Affected],
    *,
    edit: ChangedText | None = None,
    limit: int,
    totals: Totals,
) -> tuple[Related, ...]:
    """First what notes name as guards, then the changed tests, and then the best of the others."""
    changed = [path for path in (edit.lines if edit else ()) if _kind_at(reader, path)]
    if edit:  # A changelog changes along with every test.
        files = reader.index.files.at_paths(edit.lines.keys() - changed)
        product = {file.path for file in files if file.kind is not FileKind.DOCUMENT}
        subjects = [subject for subject in subjects if subject.path in product]
    found = _gather(reader, subjects, affected, edit)
    guards = _guards(affected)
    listed: dict[str, Related] = {}
    for test in (*guards, *_changed(reader, changed), *_ranked(reader, found)):
        listed.setdefault(test.path, test)
    return tuple(
        test if test.state else _with_command(reader, test, guards, found, edit)
        for test in totals.cut("tests", list(listed.values()), limit)
    )


def _gather(
    reader: Reader,
    subjects: Sequence[Location],
    affected: Sequence[Affected],
    edit: ChangedText | None,
) -> Gatherer:
    gatherer = Gatherer(reader, subjects)
    if not subjects:
        return gatherer
    symbols = [subject for subject in subjects if subject.symbol]
    if edit:
        text = edit.text
        gatherer.latest_commits()
    else:
        bodies = (reader.lines(s.path, s.line, s.end_line)[:_LINES_OF_A_SYMBOL] for s in symbols)
        text = "\n".join(line for body in bodies for line in body)
    gatherer.words(" ".join([*(symbol.name for symbol in symbols), text]))
    gatherer.calls()
    gatherer.own_tests()
    for each in affected:
        gatherer.structure(each.evidence)
    gatherer.history({s: ids for each in affected for s, ids in each.own_commits.items()})
    return gatherer


def _guards(affected: Sequence[Affected]) -> list[Related]:
    """What has vanished comes first."""
    guards = [
        related(link.path, [link.reason], ref=link.ref, score=1.0, state=link.state)
        for each in affected
        for link in each.links
        if link.outward and link.type is EdgeType.GUARDED_BY and not link.is_to_note_or_commit
    ]
    return sorted(guards, key=lambda guard: (not guard.state, guard.path))


def _changed(reader: Reader, paths: Sequence[str]) -> Iterator[Related]:
    for path in paths:
        yield from _with_readers(reader, related(path, [_CHANGED], score=1.0))


def _ranked(reader: Reader, found: Gatherer) -> list[Related]:
    candidates = [(path, ties) for path, ties in found.ties.items() if ties.reasons]
    candidates.sort(key=lambda each: (-round(each[1].total(), 9), each[0]))
    listed: list[Related] = []
    best = 0.0
    crates = Crates(reader, found.paths)
    for path, ties in candidates:
        is_inline = path in found.inline
        if ties.total() < _FLOOR * best and not (is_inline or Clue.CALLS in ties.reasons):
            continue
        if crates.cannot_see_code(path) and Clue.FILE_COMMITS not in ties.reasons:
            continue
        if ties.reasons.keys() <= _BY_CHANCE and _is_in_other_language(reader, path, found.paths):
            continue
        kind = Kind.CODE if is_inline else _kind_at(reader, path)
        if kind is Kind.DATA:
            if _DATA_SHARE * ties.total() >= _FLOOR * best:
                listed += _with_readers(reader, _scored(path, ties, _DATA_SHARE))
        elif kind:
            best = best or ties.total()
            listed.append(_scored(path, ties, 1.0))
    return sorted(listed, key=lambda test: -test.score)


def _is_in_other_language(reader: Reader, test: str, paths: Sequence[str]) -> bool:
    """Than all of these files. A shell script tests programs in any language."""
    families = {_family_of(reader, path) for path in paths}
    own = _family_of(reader, test)
    return own not in (None, "shell") and families.isdisjoint({own, None, "sql"})


def _family_of(reader: Reader, path: str) -> str | None:
    file = reader.index.files.at(path)
    return dialect_of(file.language).family if file and file.language else None


def _scored(path: str, ties: Ties, share: float) -> Related:
    total = share * ties.total()
    score = round(total / (total + _HALFWAY), 4)
    return related(path, ties.best_reasons(), score=score, line=min(ties.lines, default=None))


def _with_readers(reader: Reader, test: Related) -> Iterator[Related]:
    """Data is run by way of the tests that read it, so those come before it."""
    if _kind_at(reader, test.path) is not Kind.CODE:
        for path in data.readers_of(reader, test.path):
            yield related(path, [Reason(Why.MAY_READ, path=test.path)], score=test.score)
    yield test


def _kind_at(reader: Reader, path: str) -> Kind | None:
    file = reader.index.files.at(path)
    if file is None:
        return Kind.DATA if data.is_snapshot(reader, path) else None
    return kind_of(reader, file) if file.role is Role.TEST else None


def _functions(
    reader: Reader, path: str, guards: Sequence[Related], found: Gatherer, edit: ChangedText | None
) -> list[Function]:
    """Those that notes name, that the change wrote, and that call the code. None for all."""
    groups = [functions.named(reader, path, guard.ref) for guard in guards if guard.path == path]
    if edit and path in edit.lines and path not in found.inline:
        groups.append(functions.written_at(reader, path, edit.lines[path]))
    if lines := found.ties[path].lines:
        groups.append(functions.at(reader, path, lines))
    return list(dict.fromkeys(chain(*groups))) if all(groups) else []


def _with_command(
    reader: Reader,
    test: Related,
    guards: Sequence[Related],
    found: Gatherer,
    edit: ChangedText | None,
) -> Related:
    """Where the cases are only likely, they are named, and yet the whole file is run."""
    path = test.path
    file = reader.index.files.at(path)
    if file is None or kind_of(reader, file) is not Kind.CODE:
        return test
    chosen = _functions(reader, path, guards, found, edit)
    is_named = any(guard.path == path for guard in guards) or bool(edit and path in edit.lines)
    is_sure = is_named or Clue.CALLS in found.ties[path].reasons
    if not (chosen or is_named or found.ties[path].lines):
        chosen = functions.spelling(reader, path, found.identifiers.get(path, ()))
    cases = tuple(Target(reader, path, chosen).names)
    command = command_for(Target(reader, path, chosen if is_sure else []))
    return replace(test, cases=cases or None, command=command)
