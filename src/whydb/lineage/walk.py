"""Follow some code from commit to commit, along every line of descent."""

import heapq
import textwrap
import zlib
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from whydb.lineage import matching
from whydb.lineage.code import Code
from whydb.lineage.files import OtherFiles
from whydb.lineage.matching import Descent
from whydb.lineage.repository import FileLog, Repository, UnreadableError
from whydb.lineage.trail import Change, Ending, Step, Trail
from whydb.lineage.version import Version
from whydb.sources.code.syntax import TooSlowError
from whydb.sources.git.command import GitError
from whydb.sources.git.versions import Revision

_KEPT_LINES = 40  # Of each side of a change.
_FAILURES = (GitError, UnreadableError, TooSlowError)


class Ground(NamedTuple):
    """What a walk must know of the history, besides what git tells it."""

    head: str
    boundary: Set[str]  # The oldest commits of a shallow clone.
    ignored: Set[str]  # The commits that `.git-blame-ignore-revs` lists.
    working_text: Callable[[str], str]  # Of a path; empty if there is no such file.


@dataclass(order=True)
class _Stop:
    """A revision that is still to be looked at. The newest sorts first."""

    negated_time: int
    serial: int
    revision: Revision = field(compare=False)
    log: FileLog = field(compare=False)
    code: Code = field(compare=False)  # As the revision left it.


def trail_of(code: Code, repository: Repository, ground: Ground, *, most_steps: int) -> Trail:
    """`code` is in the work tree's version of its file."""
    return _Walk(repository, ground).run(code, most_steps)


class _Walk:
    def __init__(self, repository: Repository, ground: Ground) -> None:
        self._repository = repository
        self._ground = ground
        self._waiting: list[_Stop] = []
        self._serials = count()
        self._visited: set[tuple[str, str]] = set()
        self._steps: list[Step] = []
        self._trail = Trail()

    def run(self, code: Code, most_steps: int) -> Trail:
        try:
            self._leave_work_tree(code)
        except _FAILURES:
            self._end_early(Ending.UNREADABLE, self._ground.head)
        while self._waiting:
            stop = heapq.heappop(self._waiting)
            if len(self._steps) >= most_steps:
                self._end_early(Ending.LIMIT, stop.revision.sha)
                break
            try:
                self._visit(stop)
            except _FAILURES:
                self._end_early(Ending.UNREADABLE, stop.revision.sha)
        return self._trail._replace(steps=tuple(self._steps))

    def _leave_work_tree(self, code: Code) -> None:
        repository, head, path = self._repository, self._ground.head, code.version.path
        newest = repository.log(head, path).newest()
        others = OtherFiles(
            repository,
            path,
            changes=partial(repository.uncommitted_changes, head),
            version_after=lambda change: Version(
                change.path, self._ground.working_text(change.path)
            ),
        )
        committed = repository.version(path, newest.change.blob if newest else None)
        descent = matching.descent(code, committed, others)
        self._trail = Trail(uncommitted=descent.changes)
        if descent.earlier:
            self._go_on_from(head, descent.earlier)

    def _visit(self, stop: _Stop) -> None:
        revision, code = stop.revision, stop.code
        if revision.sha in self._ground.boundary:
            self._end_early(Ending.SHALLOW, revision.sha)
            return
        descents = self._descents(revision, code)
        unchanged = {n: each for n, each in descents.items() if each.earlier and not each.changes}
        found = unchanged or {n: each for n, each in descents.items() if each.earlier}
        if not found:
            self._record(revision, code, descents.get(0, Descent(None, (Change.INTRODUCED,))))
        elif not unchanged and self._counts(revision, list(found.values())):
            self._record(revision, code, next(iter(found.values())))
        for position, descent in found.items():
            assert descent.earlier
            blob = revision.change.old_blobs[position]
            if blob and descent.earlier.version.path == revision.change.path:
                self._wait_for(stop.log.that_made(blob, before=revision), stop.log, descent.earlier)
            else:
                self._go_on_from(revision.parents[position], descent.earlier)

    def _descents(self, revision: Revision, code: Code) -> dict[int, Descent]:
        """By the position of each parent."""
        repository, path = self._repository, revision.change.path
        olds = [repository.version(path, blob) for blob in revision.change.old_blobs]
        if len(revision.parents) > 1:
            kept = {n: matching.kept(code, old) for n, old in enumerate(olds)}
            if any(kept.values()):
                return {position: Descent(each) for position, each in kept.items() if each}
        descents = {}
        for position, parent in enumerate(revision.parents):
            others = OtherFiles(
                repository,
                path,
                changes=partial(repository.changes, parent, revision.sha),
                version_after=lambda change: repository.version(change.path, change.blob),
            )
            is_ignored = revision.sha in self._ground.ignored
            descents[position] = matching.descent(
                code, olds[position], others, by_position=is_ignored
            )
        return descents

    def _counts(self, revision: Revision, descents: list[Descent]) -> bool:
        """A merge counts only if it wrote words that it took from none of its parents."""
        if revision.sha in self._ground.ignored:
            return False
        if len(revision.parents) == 1:
            return True
        gained = [each.difference.gained_words if each.difference else set() for each in descents]
        return bool(set(gained[0]).intersection(*gained[1:]))

    def _go_on_from(self, sha: str, code: Code) -> None:
        log = self._repository.log(sha, code.version.path)
        self._wait_for(log.newest(), log, code)

    def _wait_for(self, revision: Revision | None, log: FileLog, code: Code) -> None:
        if revision is None:
            raise UnreadableError(code.version.path)
        if (key := (revision.sha, revision.change.path)) not in self._visited:
            self._visited.add(key)
            stop = _Stop(-revision.time, next(self._serials), revision, log, code)
            heapq.heappush(self._waiting, stop)

    def _record(self, revision: Revision, code: Code, descent: Descent) -> None:
        earlier, difference = descent.earlier, descent.difference
        old_lines = difference.old_lines if difference else []
        new_lines = difference.new_lines if difference else []
        if not earlier:
            new_lines = list(range(code.line, code.end_line + 1))
        step = Step(
            sha=revision.sha,
            changes=descent.changes,
            is_origin=earlier is None,
            source=descent.source,
            before=_lines(earlier.version, old_lines) if earlier else "",
            after=_lines(code.version, new_lines),
            lines=max(len(old_lines), len(new_lines)),
            old_state=_state(earlier) if earlier else "",
            new_state=_state(code),
        )
        self._steps.append(step)

    def _end_early(self, ending: Ending, sha: str) -> None:
        if not self._trail.ending:
            self._trail = self._trail._replace(ending=ending, ends_at=sha)


def _lines(version: Version, numbers: list[int]) -> str:
    return textwrap.dedent("\n".join(version.lines[n - 1] for n in numbers[:_KEPT_LINES]))


def _state(code: Code) -> str:
    return f"{zlib.crc32(''.join(code.text.split()).encode(errors='replace')):08x}"
