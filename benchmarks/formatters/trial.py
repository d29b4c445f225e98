"""A scratch repository with a sample of a clone's files, and a note on each of some symbols."""

import random
import re
import subprocess
from collections import Counter
from typing import NamedTuple

import whydb
from benchmarks.corpora import git
from benchmarks.formatters.changes import possible_changes
from benchmarks.formatters.styles import reformat

_FILES = 200
_LARGEST_FILE = 200_000


class Target(NamedTuple):
    """What a note is pinned to."""

    ref: str
    path: str
    line: int
    end_line: int
    own_names: frozenset[str] = frozenset()
    shares_first_line: bool = False  # With other code, as in `int a, b`.

    def is_altered_by(self, change):
        first_own_line = self.line + 1 if self.shares_first_line else self.line
        is_rename = change.old.strip("?#") in self.own_names
        return first_own_line <= change.line <= self.end_line and not is_rename


class Outcome(NamedTuple):
    states: Counter
    tried: int  # The pins whose text was really altered.
    wrong: list[str]


def sample_files(clone, language, seed):
    """The text of some files at HEAD, by path."""
    listed = git(clone, "ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0")
    paths = [path for path in listed if path.endswith(language.suffixes)]
    random.Random(seed).shuffle(paths)
    texts = {}
    for path in paths[:_FILES]:
        shown = subprocess.run(["git", "-C", clone, "show", f"HEAD:{path}"], capture_output=True)
        if 0 < len(shown.stdout) < _LARGEST_FILE:
            text = shown.stdout.decode("utf-8-sig", "replace").replace("\r\n", "\n")
            texts[path] = language.before_pinning(text) if language.before_pinning else text
    return texts


def write_files(folder, texts):
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())


class Trial:
    def __init__(self, memory, folder, texts, seed):
        self._memory = memory
        self._folder = folder
        self._texts = texts
        self._chance = random.Random(seed)
        self.pinned = []

    def pin(self, kind, count):
        paths = [path for path in self._texts if self._memory.status(path).indexed]
        targets = {each.ref: each for path in paths for each in self._targets(path, kind)}
        for target in self._chance.sample(list(targets.values()), len(targets)):
            if len(self.pinned) == count:
                break
            try:
                self._memory.stamp(target.ref, pins=[target.ref], allow_secret=True)
                self.pinned.append(target)
            except whydb.InputError:
                print(f"    cannot be pinned: {target.ref}")

    def reformatted(self, style):
        """Every pin should stay fresh."""
        paths = sorted({target.path for target in self.pinned})
        reformat(self._folder, paths, style)
        states = self._states()
        now = {path: (self._folder / path).read_bytes().decode() for path in paths}
        write_files(self._folder, {path: self._texts[path] for path in paths})
        return Outcome(
            states=Counter(states.values()),
            tried=sum(self._text_of(target) not in now[target.path] for target in self.pinned),
            wrong=[f"{state} {ref}" for ref, state in states.items() if state != "fresh"],
        )

    def changed(self):
        """No pin should stay fresh. A file has one change at a time, so none hides another."""
        waiting = self._planned_changes()
        seen, missed = Counter(), []
        while waiting:
            batch = {path: changes.pop() for path, changes in waiting.items()}
            waiting = {path: changes for path, changes in waiting.items() if changes}
            for path, (_, change) in batch.items():
                write_files(self._folder, {path: change.applied_to(self._texts[path])})
            states = self._states()
            write_files(self._folder, {path: self._texts[path] for path in batch})
            for target, change in batch.values():
                seen[states[target.ref]] += 1
                if states[target.ref] == "fresh":
                    missed.append(f"missed {target.ref}: {change}")
        return Outcome(states=seen, tried=seen.total(), wrong=missed)

    def _planned_changes(self):
        planned = {}
        for path in sorted({target.path for target in self.pinned}):
            changes = possible_changes(path, self._texts[path])
            for target in (each for each in self.pinned if each.path == path):
                inside = [change for change in changes if target.is_altered_by(change)]
                if inside:
                    planned.setdefault(path, []).append((target, self._chance.choice(inside)))
        return planned

    def _targets(self, path, kind):
        if kind == "files":
            return [Target(path, path, line=1, end_line=self._texts[path].count("\n") + 1)]
        if kind == "sections":
            (document,) = self._memory.get(path).items
            refs = [f"{path}#{name}" for name in document.sections or ()]
            hits = [self._memory.get(ref).items[0] for ref in refs]
            return [Target(hit.ref, path, hit.line, hit.end_line) for hit in hits]
        hits = self._memory.brief(path, limit=1000).symbols
        starts = Counter(hit.line for hit in hits)
        lines = self._texts[path].split("\n")
        targets = []
        for hit in hits:
            names = re.findall(r"\w+", hit.ref.partition("::")[2])
            before_name = lines[hit.line - 1].partition(names[-1])[0] if names else ""
            targets.append(
                Target(
                    ref=hit.ref,
                    path=path,
                    line=hit.line,
                    end_line=hit.end_line,
                    own_names=frozenset(names),
                    shares_first_line=starts[hit.line] > 1 or "{" in before_name,
                )
            )
        return targets

    def _states(self):
        return {note.title: note.state for note in self._memory.drift().notes}

    def _text_of(self, target):
        return "\n".join(self._texts[target.path].split("\n")[target.line - 1 : target.end_line])
