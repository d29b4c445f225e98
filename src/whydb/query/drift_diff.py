"""Show what changed in pinned code since it was pinned, and which commits did it."""

import re
import time
from collections.abc import Iterator
from dataclasses import replace
from difflib import unified_diff

from whydb import refs
from whydb.drift.finding import Finder, Match
from whydb.drift.source import Source
from whydb.drift.verdicts import up_to_date
from whydb.index.pins.worktree import WorkTree
from whydb.query.pins import pins_behind
from whydb.query.reader import Reader
from whydb.refs import Location
from whydb.results.hits import Hit
from whydb.results.notes import Note, PinnedDocument, PinState
from whydb.sources.notes.records import Pin

_COMMITS_READ = 40
_LOST = "The old text is lost: git has neither the pinned blob nor a commit with that code."


class Differ:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._tree = reader, WorkTree(reader.db, reader.checkout)

    def explained(self, owner: Note | PinnedDocument) -> tuple[PinState, ...]:
        if owner.state in ("fresh", "unpinned"):
            return owner.pins
        self._tree.carrier = owner.path if isinstance(owner, Note) else owner.ref
        pairs = zip(owner.pins, pins_behind(self._reader, owner), strict=True)
        return tuple(
            self._explain(state, pin) if pin and state.state not in ("fresh", "unknown") else state
            for state, pin in pairs
        )

    def _explain(self, state: PinState, pin: Pin) -> PinState:
        tree = self._tree
        was = tree.spot_of(pin.ref)
        now = tree.spot_of(state.now) if state.now else None
        finder = Finder(up_to_date(pin, was, tree), was, tree)
        commits = tuple(map(self._hit, self._culprits(pin, finder, was, now or was)))
        old = self._old(pin, was, finder, commits)
        if old is None:
            return replace(state, commits=commits, reason=_LOST)
        source = now and tree.source(now.path)
        location = source.find(now) if source and now else None
        new = (
            (source.text_of(location).split("\n"), location) if source and location else ([], None)
        )
        return replace(state, commits=commits, diff=_diff(*old, *new))

    def _old(
        self, pin: Pin, was: Location, finder: Finder, commits: tuple[Hit, ...]
    ) -> tuple[list[str], Location] | None:
        source = self._tree.original(pin, was)
        if source and (location := source.find(was)):
            return source.text_of(location).split("\n"), location
        # Any version that says the same will do, if the very one is lost.
        revisions = ["HEAD", *(f"{hit.ref.removeprefix('commit:')}^" for hit in commits[-1:])]
        for revision in revisions:
            found = _in(self._tree.at(revision, was.path), finder, was.name)
            if found and found.same:
                return found.source.text_of(found.location).split("\n"), found.location
        return None

    def _culprits(self, pin: Pin, finder: Finder, was: Location, now: Location) -> Iterator[str]:
        """Back from HEAD until the code is as it was pinned: the commits that altered it."""
        tree = self._tree
        depth = tree.db.value("SELECT depth FROM commits WHERE sha = ?", pin.commit) or -1
        for sha, path, old_path in tree.commits_of(now.path, _COMMITS_READ, after=depth):
            after = _in(tree.at(sha, path), finder, now.name, was.name)
            if after and after.same:
                return
            before = _in(old_path and tree.at(f"{sha}^", old_path), finder, now.name, was.name)
            if (before and before.digest) != (after and after.digest):
                yield sha
            if before and before.same:
                return

    def _hit(self, sha: str) -> Hit:
        sql = "SELECT subject, author, time FROM commits WHERE sha = ?"
        subject, author, seconds = self._reader.db.row(sql, sha)
        date = time.strftime("%Y-%m-%d", time.gmtime(seconds))
        return self._reader.hit(
            ref=refs.of_commit(sha),
            kind="commit",
            path=None,
            title=subject,
            author=author,
            date=date,
        )


def _in(source: Source | str | None, finder: Finder, *names: str) -> Match | None:
    if not isinstance(source, Source):
        return None
    return next(filter(None, (finder.in_place(source, name) for name in names)), None)


def _diff(old: list[str], was: Location, new: list[str], now: Location | None) -> str:
    """A unified diff whose line numbers count from the top of each file."""

    def from_the_top(found: re.Match[str]) -> str:
        start = int(found[1]) + was.line - 1
        new_start = int(found[3]) + (now.line - 1 if now else 0)
        return f"@@ -{start}{found[2]} +{new_start}{found[4]} @@"

    lines = unified_diff(old, new, was.ref, now.ref if now else "/dev/null", lineterm="")
    hunk = re.compile(r"^@@ -(\d+)(,\d+|) \+(\d+)(,\d+|) @@$")
    return "\n".join(hunk.sub(from_the_top, line) for line in lines)
