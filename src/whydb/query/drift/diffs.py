"""Show what changed in pinned code since it was pinned, and which commits did it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import unified_diff
from typing import NamedTuple

from whydb.caps import cap, only
from whydb.drift.finding import Finder, Match
from whydb.drift.source import Source
from whydb.drift.verdicts import up_to_date
from whydb.kinds import State
from whydb.patterns import pattern
from whydb.pins.worktree import WorkTree
from whydb.query.drift.owners import Owner, path_of, pins_behind
from whydb.query.shared.hits import commit_hit
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.results.notes import PinState
from whydb.sources.notes.records import Pin
from whydb.storage.history import Commit

_COMMITS_READ = 40
_LOST = "The old text is lost: git has neither the pinned blob nor a commit with that code."
_HUNK_HEADER = pattern(r"^@@ -(\d+)(,\d+|) \+(\d+)(,\d+|) @@$")


class Code(NamedTuple):
    source: Source
    location: Location

    @property
    def text(self) -> str:
        return self.source.text_of(self.location)


class Differ:
    def __init__(self, reader: Reader) -> None:
        self._reader, self.tree = reader, WorkTree(reader.index, reader.checkout)

    def explained(self, owner: Owner) -> tuple[PinState, ...]:
        if owner.state in (State.FRESH, State.UNPINNED):
            return owner.pins
        self.tree.begin(path_of(owner))
        return tuple(
            self._explain(state, pin)
            if pin and state.state not in (State.FRESH, State.UNKNOWN)
            else state
            for state, pin in zip(owner.pins, pins_behind(self._reader, owner), strict=True)
        )

    def pinned_code(self, pin: Pin) -> Code | None:
        """As it was when it was pinned. None if git has lost it."""
        was = self.tree.resolver.parse(pin.ref)
        finder = Finder(up_to_date(pin, was, self.tree), was, self.tree)
        commits = list(self._commits_that_altered(pin, finder, was, was))
        return self._old_code(pin, was, finder, commits)

    def diff(self, old: Code | None, now: Location | None) -> str:
        return _diff(old, _code_at(self.tree.source(now.path), now) if now else None)

    def _explain(self, state: PinState, pin: Pin) -> PinState:
        if elsewhere := self._reader.clone_at(state.ref):
            return _explained_elsewhere(*elsewhere, state, pin)
        tree = self.tree
        was = tree.resolver.parse(pin.ref)
        now = tree.resolver.parse(state.now) if state.now else None
        finder = Finder(up_to_date(pin, was, tree), was, tree)
        commits = list(self._commits_that_altered(pin, finder, was, now or was))
        hits = tuple(commit_hit(self._reader, commit, snippet="") for commit in commits)
        old = self._old_code(pin, was, finder, commits)
        if old is None:
            return replace(state, commits=hits, reason=_LOST)
        return replace(state, commits=hits, diff=self.diff(old, now))

    def _old_code(
        self, pin: Pin, was: Location, finder: Finder, commits: list[Commit]
    ) -> Code | None:
        if original := _code_at(self.tree.original(pin, was), was):
            return original
        # Any version that says the same will do, if the very one is lost.
        for revision in ["HEAD", *(f"{commit.sha}^" for commit in commits[-1:])]:
            found = _match_in(self.tree.at(revision, was.path), finder, [was.name])
            if found and found.same:
                return Code(found.source, found.location)
        return None

    def _commits_that_altered(
        self, pin: Pin, finder: Finder, was: Location, now: Location
    ) -> Iterator[Commit]:
        """Back from HEAD until the code is as it was pinned."""
        tree, history, names = self.tree, self._reader.index.history, [now.name, was.name]
        pinned_at = history.with_sha(pin.commit)
        changes = [
            c for c in history.changes_of(now.path) if not pinned_at or c.depth > pinned_at.depth
        ]
        unfinished: list[str] = []
        report = only(f"commits of {now.path} were searched for the change", unfinished.append)
        last_seen = ""
        for change in cap(changes, _COMMITS_READ, report):
            source = tree.at(change.sha, change.path)
            parent = tree.at(f"{change.sha}^", change.path_before) if change.path_before else None
            if last_seen and all(each and last_seen in each.text for each in (source, parent)):
                continue  # Most commits change other parts of the file, which need not be parsed.
            after = _match_in(source, finder, names)
            if after and after.same:
                return
            before = _match_in(parent, finder, names)
            if (before and before.digest) != (after and after.digest):
                yield history.get(change.commit_id)
            if before and before.same:
                return
            last_seen = _with_neighbours(before) if before else ""
        self._reader.warnings += unfinished


def _explained_elsewhere(clone: Reader, ref: str, state: PinState, pin: Pin) -> PinState:
    address = state.ref.removesuffix(ref)
    own = replace(state, ref=ref, now=state.now and state.now.removeprefix(address))
    explained = Differ(clone)._explain(own, pin._replace(ref=ref))
    commits = tuple(replace(hit, ref=address + hit.ref) for hit in explained.commits or ())
    return replace(state, commits=commits, diff=explained.diff, reason=explained.reason)


def _code_at(source: Source | None, wanted: Location) -> Code | None:
    location = source.find(wanted) if source else None
    return Code(source, location) if source and location else None


def _match_in(source: Source | None, finder: Finder, names: list[str]) -> Match | None:
    if source is None:
        return None
    return next(filter(None, (finder.in_place(source, name) for name in names)), None)


def _with_neighbours(found: Match) -> str:
    """With a line on each side, so that what was added there shows. Empty at a file's edge."""
    lines = found.source.lines
    above = (n for n in reversed(range(found.location.line - 1)) if lines[n].strip())
    below = (n for n in range(found.location.end_line, len(lines)) if lines[n].strip())
    first, last = next(above, None), next(below, None)
    return "" if first is None or last is None else "\n".join(lines[first : last + 1])


def _diff(old: Code | None, new: Code | None) -> str:
    """A unified diff whose line numbers count from the top of each file."""

    def from_the_top(header: re.Match[str]) -> str:
        start, length, new_start, new_length = header.groups()
        start = int(start) + (old.location.line - 1 if old else 0)
        new_start = int(new_start) + (new.location.line - 1 if new else 0)
        return f"@@ -{start}{length} +{new_start}{new_length} @@"

    lines = unified_diff(
        old.text.split("\n") if old else [],
        new.text.split("\n") if new else [],
        fromfile=old.location.ref if old else "/dev/null",
        tofile=new.location.ref if new else "/dev/null",
        lineterm="",
    )
    return "\n".join(_HUNK_HEADER.sub(from_the_top, line) for line in lines)
