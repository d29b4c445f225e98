"""Follow some code from commit to commit, along every line of descent."""

import heapq
import textwrap
from collections.abc import Callable, Set
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import NamedTuple

from whydb.lineage import bounds, matching, merges
from whydb.lineage.code import Code
from whydb.lineage.descents import INTRODUCED, Descent
from whydb.lineage.files import OtherFiles
from whydb.lineage.repository import FAILURES, FileLog, Repository, UnreadableError
from whydb.lineage.trail import Change, Ending, Step, Trail
from whydb.lineage.version import Version
from whydb.sources.git.versions import BlobChange, Revision

_KEPT_LINES = 40  # Of each side of a change.
_KEPT_CHARACTERS = 300  # Of each line.


class Landmarks(NamedTuple):
    """The commits that a walk treats in a way of their own."""

    head: str
    boundary: Set[str]  # The oldest commits of a shallow clone.
    ignored: Set[str]  # Those that `.git-blame-ignore-revs` lists.
    reverted_by: Callable[[str], str | None]  # The commit that one says it reverts.
    deleted_near: Callable[[str], dict[str, list[str]]]  # See `History.deleted_near`.


@dataclass(order=True)
class _Stop:
    """A revision that is still to be looked at. The newest sorts first."""

    negated_time: int
    serial: int
    revision: Revision = field(compare=False)
    log: FileLog = field(compare=False)
    code: Code = field(compare=False)  # As the revision left it.


def committed(
    code: Code, repository: Repository, head: str, read: Callable[[str], str | None]
) -> Descent:
    """What code in the work tree is at `head`. `read` gives the work tree's other files."""
    path = code.version.path
    others = OtherFiles(
        repository,
        path,
        changes=partial(repository.uncommitted_changes, head),
        version_after=lambda change: Version(change.path, read(change.path), repository.languages),
    )
    return matching.descent(code, repository.version_at(head, path), others)


def trail_of(code: Code, repository: Repository, landmarks: Landmarks, *, most_steps: int) -> Trail:
    """`code` is in the version that its file has at HEAD. Mere moves do not count as steps."""
    repository.stop_logs()
    return _Walk(repository, landmarks).run(code, most_steps)


class _Walk:
    def __init__(self, repository: Repository, landmarks: Landmarks) -> None:
        self._repository = repository
        self._landmarks = landmarks
        self._waiting: list[_Stop] = []
        self._serials = count()
        self._visited: set[tuple[str, str]] = set()  # Commits, each with a path.
        self._steps: list[Step] = []
        self._trail = Trail()

    def run(self, code: Code, most_steps: int) -> Trail:
        self._go_on_from(self._landmarks.head, code)
        last = self._landmarks.head
        while self._waiting:
            stop = heapq.heappop(self._waiting)
            last = stop.revision.sha
            if sum(Change.CHANGED in step.changes for step in self._steps) >= most_steps:
                self._end_early(Ending.LIMIT, last)
                break
            try:
                self._visit(stop)
            except FAILURES:
                self._end_early(Ending.UNREADABLE, last)
        if not any(step.is_origin for step in self._steps):
            self._end_early(Ending.LOST, last)
        return self._trail._replace(steps=tuple(self._steps))

    def _visit(self, stop: _Stop) -> None:
        revision, code = stop.revision, stop.code
        if revision.sha in self._landmarks.boundary:
            self._end_early(Ending.SHALLOW, revision.sha)
            return
        descents = self._descents(revision, code)
        unchanged = {n: each for n, each in descents.items() if each.earlier and not each.changes}
        found = unchanged or {n: each for n, each in descents.items() if each.earlier}
        if not found:
            self._find_origin(revision, code, descents.get(0, INTRODUCED))
        elif not unchanged and self._counts(revision, list(found.values())):
            self._steps.append(_step(revision.sha, code, next(iter(found.values()))))
        for position, descent in found.items():
            assert descent.earlier
            blob = revision.change.old_blobs[position]
            is_same_file = descent.earlier.version.path == revision.change.path
            if blob and is_same_file and (maker := stop.log.that_made(blob, before=revision)):
                self._wait_for(maker, stop.log, descent.earlier)
            else:
                self._go_on_from(revision.parents[position], descent.earlier)

    def _descents(self, revision: Revision, code: Code) -> dict[int, Descent]:
        """By the position of each parent."""
        repository, path = self._repository, revision.change.path
        olds = [repository.version(path, blob) for blob in revision.change.old_blobs]
        if len(revision.parents) > 1:  # Mostly a merge took the code as it was from one side.
            kept = {position: bounds.kept(code, old) for position, old in enumerate(olds)}
            if any(kept.values()):
                return {position: Descent(each) for position, each in kept.items() if each}
        return {
            position: matching.descent(
                code,
                olds[position],
                self._other_files(path, partial(repository.changes, parent, revision.sha)),
                by_position=revision.sha in self._landmarks.ignored,
            )
            for position, parent in enumerate(revision.parents)
        }

    def _other_files(self, path: str, changes: Callable[[], list[BlobChange]]) -> OtherFiles:
        version = self._repository.version
        return OtherFiles(self._repository, path, changes, lambda new: version(new.path, new.blob))

    def _counts(self, revision: Revision, descents: list[Descent]) -> bool:
        if revision.sha in self._landmarks.ignored:
            return False
        return len(revision.parents) == 1 or merges.wrote_something(descents)

    def _find_origin(self, revision: Revision, code: Code, descent: Descent) -> None:
        """No parent has the code. So the commit wrote it, unless it moved or restored it."""
        if revision.parents and self._follows_a_slow_move(revision, code):
            return
        step = _step(revision.sha, code, descent)
        reverted = self._landmarks.reverted_by(revision.sha)
        earlier = self._before(reverted, code) if reverted else None
        if reverted and earlier:
            restoring = step._replace(changes=(Change.CHANGED,), is_origin=False, came_from=None)
            self._steps += [
                restoring,
                restoring._replace(sha=reverted, before=step.after, after=""),
            ]
            self._go_on_from(f"{reverted}^", earlier)
        else:
            self._steps.append(step)
            if descent.is_in_doubt:
                self._end_early(Ending.DOUBT, revision.sha)

    def _follows_a_slow_move(self, revision: Revision, code: Code) -> bool:
        """A move may take two commits: one makes the new file, and another deletes the old."""
        if any(revision.change.old_blobs):
            return False
        path = code.version.path
        for earlier, paths in self._landmarks.deleted_near(revision.sha).items():
            deletions = partial(self._repository.deletions, f"{earlier}^", paths)
            descent = matching.descent(
                code, Version(path, None), self._other_files(path, deletions)
            )
            if descent.earlier:
                self._steps.append(_step(revision.sha, code, descent))
                self._go_on_from(f"{earlier}^", descent.earlier)
                return True
        return False

    def _before(self, sha: str, code: Code) -> Code | None:
        """The code as it stood in its file before a commit, if it did."""
        path = code.version.path
        try:
            old = self._repository.version_at(f"{sha}^", path)
        except FAILURES:  # The commit may have no parent.
            return None
        return matching.descent(code, old, self._other_files(path, changes=list)).earlier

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

    def _end_early(self, ending: Ending, sha: str) -> None:
        if not self._trail.ending:
            self._trail = Trail(ending=ending, ends_at=sha)


def _step(sha: str, code: Code, descent: Descent) -> Step:
    earlier, difference = descent.earlier, descent.difference
    old_lines = sorted({token.line for token in difference.old}) if difference else []
    new_lines = sorted({token.line for token in difference.new}) if difference else []
    if not earlier:
        new_lines = list(range(code.line, code.end_line + 1))
    return Step(
        sha=sha,
        changes=descent.changes,
        is_origin=earlier is None,
        came_from=descent.came_from,
        before=_lines(earlier.version, old_lines) if earlier else "",
        after=_lines(code.version, new_lines),
        lines=max(len(old_lines), len(new_lines)),
    )


def _lines(version: Version, numbers: list[int]) -> str:
    """Where something is left out, "…" stands."""
    lines = [version.lines[number - 1] for number in numbers[:_KEPT_LINES]]
    lines = [
        line if len(line) <= _KEPT_CHARACTERS else f"{line[:_KEPT_CHARACTERS]}…"
        for line in textwrap.dedent("\n".join(lines)).split("\n")
    ]
    return "\n".join([*lines, "…"] if len(numbers) > _KEPT_LINES else lines)
