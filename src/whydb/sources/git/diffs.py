"""Read the diffs of chosen commits and files, with each file as the commit left it."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.checkout import Checkout

_HUNK = pattern(rb"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_INDEX = pattern(rb"index [0-9a-f]+\.\.([0-9a-f]+)")
_MOST_LINES = 20_000


class Hunk(NamedTuple):
    start: int  # The first added line, counted from 0; with none, the line after the removal.
    added: int
    removed: list[str]


class FileDiff(NamedTuple):
    sha: str
    path: str
    lines: list[str]
    hunks: list[Hunk]

    def lines_before(self) -> tuple[list[str], list[int]]:
        """The file as the commit found it, and where in that each hunk starts."""
        lines: list[str] = []
        starts, offset = [], 0
        for start, added, removed in self.hunks:
            lines += self.lines[offset:start]
            starts.append(len(lines))
            lines += removed
            offset = start + added
        return lines + self.lines[offset:], starts


def diffs(checkout: Checkout, shas: Collection[str], paths: Collection[str]) -> Iterator[FileDiff]:
    """`paths` must hold both names of a file that was renamed."""
    options = (
        *("log", "--stdin", "--no-walk=unsorted", "--format=%x01%H", "--no-notes", "--relative"),
        *("-p", "-U0", "--inter-hunk-context=0", "-M", "--full-index", "--no-prefix"),
        *("--no-ext-diff", "--no-textconv", "--diff-algorithm=myers"),
    )
    asked = "\n".join([*shas, "--", *paths, ""]).encode()
    with checkout.git.blobs() as read, checkout.git.stream(*options, stdin=asked) as output:
        for sha, path, blob, hunks in parse_patch(output):
            text = (read(blob) or b"").decode("utf-8", "replace") if blob.strip("0") else ""
            if (text or not blob.strip("0")) and text.count("\n") < _MOST_LINES:
                yield FileDiff(sha, path, text.split("\n"), hunks)


def parse_patch(output: Iterable[bytes]) -> Iterator[tuple[str, str, str, list[Hunk]]]:
    """Each file's commit, path, new blob and hunks."""
    sha = path = blob = ""
    hunks: list[Hunk] = []
    for line in output:
        if hunks and line[:1] in b"+-":
            if line[:1] == b"-":
                hunks[-1].removed.append(line[1:-1].decode("utf-8", "replace"))
        elif found := _HUNK.match(line):
            added = int(found[3] or 1)
            hunks.append(Hunk(int(found[2]) - bool(added), added, []))
        elif line.startswith((b"diff --git ", b"\x01")):
            if hunks:
                yield sha, path, blob, hunks
            sha = line[1:].decode("ascii", "replace").strip() if line[0] == 1 else sha
            hunks = []
        elif line.startswith((b"--- ", b"+++ ")) and line[4:] != b"/dev/null\n":
            path = line[4:].decode("utf-8", "replace").rstrip("\t\n")
        elif found := _INDEX.match(line):
            blob = found[1].decode()
    if hunks:
        yield sha, path, blob, hunks
