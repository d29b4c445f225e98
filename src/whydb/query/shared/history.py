"""The commits behind a file or a symbol."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.kinds import ChangeKind
from whydb.patterns import pattern
from whydb.policy import SPLITTING_COMMIT_FILES, fading, is_sweeping
from whydb.query.shared.hits import commit_hit
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit
from whydb.sources.code.languages import language_of
from whydb.sources.files.disk import read_text
from whydb.storage.history import Commit

_HALF_LIFE_YEARS = 10
_CHORE = pattern(
    r"\b(?:typos?|spelling|grammar|wording|white ?space|(?:re)?format(?:ted|ting)|reformat|lint\w*"
    r"|pep ?8|flake8|ruff|black|isort|mypy|pyright|pylint|pyupgrade|prettier|eslint|clippy|gofmt"
    r"|rustfmt|pre-commit|copyright|licen[sc]e|bump|wip|clean ?ups?|type (?:hint|annotation)s?"
    r"|typing|type_checking|coverage|drop (?:support|python)|dev dependencies"
    r"|annotations|docstrings?|comments?|code style|unused|f-strings?)\b"
    r"|^(?:merge|chore|style|docs?|tests?|ci|build|fixup!|squash!|release|format)\b",
    re.IGNORECASE,
)
_TRAILER = pattern(r"^(?:[\w-]+-by|change-id):.*|https?://\S+", re.IGNORECASE | re.MULTILINE)


class Explaining(NamedTuple):
    hits: list[Hit]
    total: int


class _Contribution(NamedTuple):
    commit: Commit
    wrote_it: bool
    lines: int | None  # That it changed in a symbol; None for a file.


def explaining(reader: Reader, subjects: Sequence[Location], limit: int) -> Explaining:
    """The commits that best explain some code: focused ones whose messages give a reason."""
    now = reader.index.history.time_of_head()
    ignored = read_text(reader.checkout.root, ".git-blame-ignore-revs") or ""
    scores: dict[Commit, float] = {}
    origins = set()
    for subject in subjects:
        for each in _contributions(reader, subject):
            if not is_sweeping(each.commit.size) and each.commit.sha not in ignored:
                score = _worth(each) * fading(now - each.commit.time, _HALF_LIFE_YEARS)
                scores[each.commit] = max(score, scores.get(each.commit, 0))
                if each.wrote_it:
                    origins.add(each.commit)
    by_subject: dict[str, Commit] = {}  # A backport repeats its subject.
    for commit in sorted(scores, key=scores.__getitem__, reverse=True):
        if len(by_subject) < limit and (commit in origins or not _CHORE.search(commit.subject)):
            by_subject.setdefault(commit.subject, commit)
    hits = [commit_hit(reader, c, score=round(scores[c], 3)) for c in by_subject.values()]
    return Explaining(hits, total=len(scores) if len(hits) == limit else len(hits))


def commits_of_symbol(reader: Reader, symbol: Location) -> dict[int, int]:
    """The lines that each commit changed, by its id; also under the symbol's former names."""
    found = _in_file(reader, symbol.path, symbol.name)
    first = min(found, default=0)
    for path in _split_from(reader, symbol.path, first):
        earlier = _in_file(reader, path, symbol.name)
        if first in earlier:
            found |= {commit: lines for commit, lines in earlier.items() if commit < first}
    return found


def _contributions(reader: Reader, subject: Location) -> Iterator[_Contribution]:
    """The oldest first."""
    history, lines = reader.index.history, None
    if subject.kind is RefKind.SYMBOL:
        lines = commits_of_symbol(reader, subject)
        commit_ids, writers = list(lines), {min(lines, default=0)}
    else:
        changes = history.changes_of(subject.path)
        commit_ids = [change.commit_id for change in changes]
        writers = {change.commit_id for change in changes if change.status is ChangeKind.ADDED}
    for commit in sorted(history.with_ids(commit_ids), key=lambda each: (each.depth, each.sha)):
        yield _Contribution(commit, commit.id in writers, lines[commit.id] if lines else None)


def _worth(contribution: _Contribution) -> float:
    commit = contribution.commit
    body_words = _TRAILER.sub("", commit.body[:600]).split() if commit.body else []
    words = len(commit.subject.split()) + len(body_words) / 2
    worth = math.log1p(min(words, 40)) * (2 if contribution.wrote_it else 1)
    worth /= math.pow(commit.size + 2, 0.4)
    if contribution.lines is not None:
        worth *= math.log(2 + min(contribution.lines, 40))
    return worth


def _split_from(reader: Reader, path: str, commit_id: int) -> list[str]:
    """If a commit made this file, the files of its language that it may have been cut from."""
    changes = reader.index.history.changes_in(commit_id)
    added = {change.path_now for change in changes if change.status is ChangeKind.ADDED}
    if path not in added or len(changes) > SPLITTING_COMMIT_FILES:
        return []
    others = (change.path_now for change in changes if change.status is not ChangeKind.ADDED)
    return sorted(other for other in others if language_of(other) == language_of(path))


def _in_file(reader: Reader, path: str, symbol: str) -> dict[int, int]:
    names = {symbol}
    for renaming in reader.index.symbol_history.renamings_in(path):
        new_part = renaming.new.rpartition(".")[2]
        names |= {
            ".".join(renaming.old if part == new_part else part for part in name.split("."))
            for name in names
            if _covers(renaming.new, name)
        }
    found: dict[int, int] = {}
    for change in reader.index.symbol_history.changes_of(path):
        if any(_covers(name, change.name) for name in names):
            found[change.commit_id] = found.get(change.commit_id, 0) + change.lines
    return found


def _covers(outer: str, inner: str) -> bool:
    return f"{inner}.".startswith(f"{outer}.")
