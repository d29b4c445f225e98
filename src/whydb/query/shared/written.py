"""The definitions in which the lines that a commit wrote still stand. No old version is parsed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code.views.choosing import is_notebook
from whydb.sources.git.command import GitError
from whydb.sources.git.diffs import FileDiff, diffs
from whydb.storage.symbols import Span

_SHORTEST_LINE = 12  # Characters. A shorter one may be in today's file by chance.


def spans_written_by(reader: Reader, commit_ids: Collection[int]) -> dict[int, set[Span]]:
    """By the id of each commit that has any. It runs git once, so ask for only a few commits."""
    changes = {
        (change.sha, change.path): change
        for commit_id in commit_ids
        for change in reader.index.history.changes_in(commit_id)
        if (file := reader.index.files.at(change.path_now)) and file.language
        if not is_notebook(file.path)  # Its diff has the lines of its JSON.
    }
    paths: dict[str, set[str]] = defaultdict(set)
    for each in changes.values():
        paths[each.sha].update(filter(None, (each.path, each.old_path)))
    found: dict[int, set[Span]] = {}
    try:
        for files in diffs(reader.checkout.git, paths):
            for diff in files:
                if change := changes.get((diff.sha, diff.path)):
                    for span in _holding(reader, change.path_now, diff):
                        found.setdefault(change.commit_id, set()).add(span)
    except GitError as error:
        reader.warn(f"The diffs of some commits cannot be read: {error}")
    return found


def _holding(reader: Reader, path: str, diff: FileDiff) -> Iterator[Span]:
    """A line counts if today's file has it once, and the commit did not just indent or move it."""
    written = set(map(str.strip, diff.added)).difference(map(str.strip, diff.removed))
    lines = [line.strip() for line in reader.lines(path)]
    counts = Counter(lines)
    for number, line in enumerate(lines, 1):
        if line in written and counts[line] == 1 and len(line) >= _SHORTEST_LINE:
            place = Location(RefKind.LINES, path, line=number, end_line=number)
            if span := reader.index.symbols.around(place):
                yield span
