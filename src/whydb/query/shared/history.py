"""The commits that best explain some code."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from whydb import limits
from whydb.caps import some
from whydb.kinds import ChangeKind
from whydb.lineage.trail import Ending
from whydb.patterns import pattern
from whydb.policy import fading, is_sweeping
from whydb.query.shared import file_edits, reverts
from whydb.query.shared.entries import Entry, entries_of, warn_of_early_ends
from whydb.query.shared.hits import commit_hit
from whydb.query.shared.lineages import lineage_of
from whydb.query.shared.reader import Reader
from whydb.query.shared.trails import Trails, open_trails
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit
from whydb.sources.git import messages
from whydb.storage.history import Commit, FileChange
from whydb.storage.memos import digest

_HALF_LIFE_YEARS = 10
_NO_PROSE = pattern(r"(?m)^[\w-]+:.*|\S+://\S+")  # A rough test, since it runs on every commit.
_SNIPPET = 160
_LATEST_STEPS = 2
_FURTHER_STEPS = 8  # Where the latest only moved the code, or changed many files.
_FILES_OF_A_FOCUSED_CHANGE = 8
_FILES_OF_A_NARROW_CHANGE = 20  # A commit to more seldom speaks of any one function.


class Explaining(NamedTuple):
    hits: list[Hit]
    total: int
    reverted: list[Hit]


class _Candidate(NamedTuple):
    commit: Commit
    worth: float
    entry: Entry | None = None  # What it did to a part of a file.
    counts: Callable[[], bool] = lambda: True  # To be asked last, since it may take a parse.


def explaining(reader: Reader, subjects: Sequence[Location], limit: int) -> Explaining:
    """Of the commits that changed what the code says, the focused ones that give a reason."""
    candidates: list[_Candidate] = []
    reverted: list[Hit] = []
    with open_trails(reader) as trails:
        for subject in subjects:
            if subject.kind is RefKind.FILE:
                candidates += _of_file(reader, trails, subject.path)
                reverted += _reverted_in_file(reader, subject.path)
            else:
                lineage = lineage_of(reader, trails, subject)
                candidates += (
                    _of_entry(reader, each) for each in lineage.standing + lineage.renamings
                )
                reverted += lineage.reverted
        chosen: list[_Candidate] = []
        distinct = _best_of_each_change(candidates)
        total = len(distinct)
        for candidate in distinct:
            if len(chosen) == limit:
                break
            if candidate.counts():
                chosen.append(candidate)
            else:
                total -= 1
    hits = [_hit(reader, candidate) for candidate in chosen]
    return Explaining(hits, total, list({hit.ref: hit for hit in reverted}.values()))


def behind_each(reader: Reader, symbols: Sequence[Location]) -> list[Hit | None]:
    """For each symbol, the most telling of the last few commits that changed what it says.

    A commit to many files is taken only for want of another, and what was taken back never.
    """
    hits = []
    unexplained: list[str] = []
    with open_trails(reader) as trails:
        for symbol in symbols:
            own = trails.of(symbol, most_steps=_LATEST_STEPS)
            if not any(map(_is_focused_change, _standing(reader, entries_of(reader, own)))):
                own = trails.of(symbol, most_steps=_FURTHER_STEPS)
            lost = [trail for trail in own if trail.ending is not Ending.LIMIT and not trail.steps]
            unexplained += [symbol.name] if any(trail.ending for trail in lost) else []
            entries = _standing(reader, entries_of(reader, own))
            narrow = [entry for entry in entries if entry.commit.size <= _FILES_OF_A_NARROW_CHANGE]
            candidates = [_of_entry(reader, entry) for entry in narrow or entries]
            best = max(candidates, key=lambda candidate: candidate.worth, default=None)
            hits.append(best and _hit(reader, best))
    if unexplained:
        reader.warn(f"The history of {some(unexplained, 3)} ends early. `why` says where.")
    return hits


def commits_of_symbols(
    reader: Reader, symbols: Sequence[Location], latest: int | None = None
) -> dict[Location, set[int]]:
    """For each symbol, the ids of the commits that changed it; of only the `latest`, if given."""
    found = {}
    with open_trails(reader) as trails:
        for symbol in symbols:
            own = trails.of(symbol, most_steps=latest or limits.TRAIL_COMMITS)
            if not latest:
                warn_of_early_ends(reader, symbol.ref, own)
            found[symbol] = {entry.commit.id for entry in entries_of(reader, own)}
    return found


def _standing(reader: Reader, entries: list[Entry]) -> list[Entry]:
    """Those that changed what the code says, without reverts and what those took back."""
    steps = {entry.commit.sha: entry.step for entry in entries}
    found = reverts.among(reader, [entry.commit for entry in entries], steps)
    undone = {commit.sha for each in found for commit in (*each.attempts, each.revert)}
    return [
        entry
        for entry in entries
        if entry.gave_meaning
        and entry.commit.sha not in undone
        and not messages.reverts(entry.commit.subject, entry.commit.body)
    ]


def _is_focused_change(entry: Entry) -> bool:
    return entry.commit.size <= _FILES_OF_A_FOCUSED_CHANGE


def _of_entry(reader: Reader, entry: Entry) -> _Candidate:
    worth = _worth(reader, entry.commit, wrote_it=entry.step.is_origin)
    return _Candidate(entry.commit, worth * math.log(2 + min(entry.step.lines, 40)), entry)


def _of_file(reader: Reader, trails: Trails, path: str) -> Iterator[_Candidate]:
    """A file may have thousands of commits, so only the best are compared with their parents."""
    changes = {change.commit_id: change for change in reader.index.history.changes_of(path)}
    for commit in reader.index.history.with_ids(changes):
        change = changes[commit.id]
        wrote_it = change.status is ChangeKind.ADDED
        if (wrote_it or not is_sweeping(commit.size)) and commit.sha not in trails.ignored:
            worth = _worth(reader, commit, wrote_it=wrote_it)
            yield _Candidate(
                commit, worth, counts=partial(file_edits.changes_meaning, reader, trails, change)
            )


def _reverted_in_file(reader: Reader, path: str) -> list[Hit]:
    """Finding them reads the message of every commit to the file, so they are remembered."""
    changes = reader.index.history.changes_of(path)
    key = ("reverted", path, digest(" ".join(change.sha for change in changes)))
    if (stored := reader.index.memos.get(key)) is None:
        has_reverts = bool(reverts.changes_to(reader, path))
        found = _find_reverted(reader, changes) if has_reverts else []
        stored = json.dumps([(each.attempts[-1].sha, each.revert.sha) for each in found])
        # A revert may name a merge, and which merge brought a commit depends on HEAD.
        reader.index.memos.offer(key, stored, outlasts_head=not has_reverts)
    pairs = (map(reader.index.history.with_sha, shas) for shas in json.loads(stored))
    return [
        reverts.hit_of(reader, reverts.Reverted([attempt], revert), {})
        for attempt, revert in pairs
        if attempt and revert
    ]


def _find_reverted(reader: Reader, changes: list[FileChange]) -> list[reverts.Reverted]:
    commits = reader.index.history.with_ids([change.commit_id for change in changes])
    commits.sort(key=lambda commit: -commit.depth)
    return reverts.among(reader, commits, {})


def _best_of_each_change(candidates: list[_Candidate]) -> list[_Candidate]:
    """The best first. A backport repeats the subject and the author's date."""
    best: dict[tuple[str, int | str], _Candidate] = {}
    for each in sorted(candidates, key=lambda each: (-each.worth, each.commit.depth)):
        commit = each.commit
        subject = messages.without_backport_marks(commit.subject)
        best.setdefault((subject, commit.sha if each.entry else commit.time), each)
    return list(best.values())


def _worth(reader: Reader, commit: Commit, *, wrote_it: bool) -> float:
    body_words = _NO_PROSE.sub("", commit.body[:600]).split() if commit.body else []
    words = len(commit.subject.split()) + len(body_words) / 2
    worth = math.log1p(min(words, 40)) * (2 if wrote_it else 1) / math.pow(commit.size + 2, 0.4)
    return worth * fading(reader.once(_now) - commit.time, _HALF_LIFE_YEARS)


def _now(reader: Reader) -> int:
    return reader.index.history.time_of_head()


def _hit(reader: Reader, candidate: _Candidate) -> Hit:
    score = round(candidate.worth, 3)
    if candidate.entry is None:
        return commit_hit(reader, candidate.commit, score=score)
    snippet = candidate.entry.excerpt(_SNIPPET)
    return commit_hit(reader, candidate.commit, score=score, snippet=snippet)
