"""Read the diffs of chosen commits and files, with each file as the commit left it."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.checkout import Checkout

_HUNK = pattern(rb"@@ -\d+(?:,\d+)? \+(?P<line>\d+)(?:,(?P<count>\d+))? @@")
_INDEX = pattern(rb"index [0-9a-f]+\.\.([0-9a-f]+)")
_MAX_FILE_LINES = 20_000
_COMMIT_MARK = b"\x01"  # What `--format` prints before each commit's hash.
_LOG_ARGUMENTS = (
    "log",
    "--stdin",
    "--no-walk=unsorted",
    "--format=%x01%H",
    "--no-notes",
    "--relative",
    "-p",
    "-U0",
    "--inter-hunk-context=0",
    "-M",
    "--full-index",
    "--no-prefix",
    "--no-ext-diff",
    "--no-textconv",
    "--diff-algorithm=myers",
)


class Hunk(NamedTuple):
    start: int  # The first added line, or else the line after the removed ones. Counted from 0.
    added: int  # How many lines.
    removed: list[str]


class FileDiff(NamedTuple):
    sha: str
    path: str
    lines: list[str]  # The whole file after the commit.
    hunks: list[Hunk]

    def lines_before(self) -> tuple[list[str], list[int]]:
        """The file's lines before the commit, and the position of each hunk among them."""
        lines: list[str] = []
        starts = []
        offset = 0
        for start, added, removed in self.hunks:
            lines += self.lines[offset:start]
            starts.append(len(lines))
            lines += removed
            offset = start + added
        return lines + self.lines[offset:], starts


def diffs(checkout: Checkout, shas: Collection[str], paths: Collection[str]) -> Iterator[FileDiff]:
    """Each commit's diff of each file. `paths` must hold both names of a file that was renamed."""
    request = "\n".join([*shas, "--", *paths, ""]).encode()
    git = checkout.git
    with git.blobs() as read_blob, git.stream(*_LOG_ARGUMENTS, stdin=request) as output:
        for sha, path, blob, hunks in parse_patch(output):
            text = ""
            was_deleted = not blob.strip("0")
            if not was_deleted:
                text = (read_blob(blob) or b"").decode("utf-8", "replace")
            if (text or was_deleted) and text.count("\n") < _MAX_FILE_LINES:
                yield FileDiff(sha=sha, path=path, lines=text.split("\n"), hunks=hunks)


def parse_patch(output: Iterable[bytes]) -> Iterator[tuple[str, str, str, list[Hunk]]]:
    """For each file in the output of `git log -p`: its commit, path, new blob and hunks."""
    sha = path = blob = ""
    hunks: list[Hunk] = []
    for line in output:
        sign = line[:1]
        if hunks and sign in b"+-":
            if sign == b"-":
                hunks[-1].removed.append(line[1:-1].decode("utf-8", "replace"))
        elif header := _HUNK.match(line):
            hunks.append(_hunk(header))
        elif line.startswith((b"diff --git ", _COMMIT_MARK)):
            if hunks:
                yield sha, path, blob, hunks
            hunks = []
            if line.startswith(_COMMIT_MARK):
                sha = line.removeprefix(_COMMIT_MARK).decode("ascii", "replace").strip()
        elif line.startswith((b"--- ", b"+++ ")):
            _, _, name = line.partition(b" ")
            if name != b"/dev/null\n":
                path = name.decode("utf-8", "replace").rstrip("\t\n")
        elif index_line := _INDEX.match(line):
            blob = index_line[1].decode()
    if hunks:
        yield sha, path, blob, hunks


def _hunk(header: re.Match[bytes]) -> Hunk:
    """A hunk whose removed lines are still to be read."""
    added = int(header["count"] or 1)
    line = int(header["line"])
    # Git counts from 1. If no line is added, it names the line before the removed ones.
    return Hunk(start=line - 1 if added else line, added=added, removed=[])
