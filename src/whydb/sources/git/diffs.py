"""Read the lines that chosen commits removed from chosen files, and those that they added."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from whydb.patterns import pattern
from whydb.sources.git.command import Git

_INDEX = pattern(r"index (?P<old>[0-9a-f]+)\.\.(?P<new>[0-9a-f]+)")
_COMMIT_MARK = "\x01"  # What `--format` prints before each commit's hash.
_NO_FILE = "/dev/null"
_LOG_ARGUMENTS = (
    "log",
    "--stdin",
    "--no-walk=unsorted",
    "--format=%x01%H",
    "--relative",
    "-p",
    "-U0",
    "--inter-hunk-context=0",
    "-M",
    "--full-index",
    "--no-prefix",
)


@dataclass
class FileDiff:
    """A blob is None where there is no such file."""

    sha: str
    path: str = ""  # After the commit, unless that deleted the file.
    old_path: str = ""  # Empty for a new file.
    old_blob: str | None = None
    blob: str | None = None
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


def diffs(git: Git, paths_by_commit: Mapping[str, set[str]]) -> Iterator[list[FileDiff]]:
    """Those of one commit at a time. Give both paths of a file that was renamed."""
    paths = {path for own in paths_by_commit.values() for path in own if _is_read_as_written(path)}
    if not paths:
        return
    request = "\n".join([*paths_by_commit, "--", *paths, ""]).encode()
    with git.stream(*_LOG_ARGUMENTS, stdin=request) as output:
        lines = (line.decode("utf-8", "replace") for line in output)
        wanted = (diff for diff in parse_patch(lines) if diff.path in paths_by_commit[diff.sha])
        for _, of_commit in groupby(wanted, key=lambda diff: diff.sha):
            yield list(of_commit)


def parse_patch(lines: Iterable[str]) -> Iterator[FileDiff]:
    """The files whose lines differ, from the output of `git log -p`."""
    diff, is_in_hunks = FileDiff(sha=""), False
    for line in lines:
        if is_in_hunks and line.startswith("-"):
            diff.removed.append(line[1:])
        elif is_in_hunks and line.startswith("+"):
            diff.added.append(line[1:])
        elif line.startswith("@@ "):
            is_in_hunks = True
        elif line.startswith(("diff --git ", _COMMIT_MARK)):
            if diff.removed or diff.added:
                yield diff
            sha = line[1:].strip() if line.startswith(_COMMIT_MARK) else diff.sha
            diff, is_in_hunks = FileDiff(sha), False
        elif line.startswith("--- "):
            diff.old_path = _path_in(line)
        elif line.startswith("+++ "):
            diff.path = _path_in(line) or diff.old_path
        elif blobs := _INDEX.match(line):
            diff.old_blob, diff.blob = _blob(blobs["old"]), _blob(blobs["new"])
    if diff.removed or diff.added:
        yield diff


def _is_read_as_written(path: str) -> bool:
    """Git takes paths one a line, and unquotes one that starts with a quote."""
    return path.isprintable() and not path.startswith('"')


def _path_in(header: str) -> str:
    path = header.partition(" ")[2].rstrip("\t\n")
    return "" if path == _NO_FILE else path


def _blob(written: str) -> str | None:
    return written if written.strip("0") else None
