"""Tell an agent which passages of documents its edit may have made false."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.kinds import ChangeKind
from whydb.query.shared.reader import Reader
from whydb.sources.git.command import GitError

if TYPE_CHECKING:
    from whydb.pins import revisions
    from whydb.query.advice import hits
    from whydb.query.references.passages import outdated
else:
    revisions = deferred("whydb.pins.revisions")
    hits = deferred("whydb.query.advice.hits")
    outdated = deferred("whydb.query.references.passages.outdated")

_JUST_NOW = 60  # Seconds.
_MOST_FILES = 20  # Reading more would take the hook's whole time.


def after_edit(reader: Reader, *, paths: Sequence[str] | None) -> "list[hits.Advice]":
    """`paths` is None after a command, which may have written to any file."""
    head = reader.index.history.head()
    if head is None or not reader.index.documents.count_by_source():
        return []
    try:
        changes = revisions.Revisions(reader.checkout).changes(head)
    except GitError:
        return []
    changed = [change.path for change in changes if change.path_before]
    old_paths = {change.path: change.old_path for change in changes if change.old_path}
    if paths is None:
        if any(change.status is ChangeKind.DELETED for change in changes):  # It may have moved.
            changed += reader.checkout.git.untracked()
        edited = [path for path in changed if _was_just_written(reader, path)]
    else:
        on_disk = (str(reader.cwd / path) for path in paths if path.isprintable())
        named = {spelt for path in on_disk for spelt in reader.spellings(path)}
        edited = [path for path in changed if path in named]
    if not edited:
        return []
    found = outdated.outdated_by(reader, head, edited[:_MOST_FILES], old_paths)
    topic = hits.Topic.OUTDATED if len(edited) <= _MOST_FILES else hits.Topic.PARTLY_OUTDATED
    return [hits.Advice(topic, found)] if found else []


def _was_just_written(reader: Reader, path: str) -> bool:
    """A deleted file counts from the time of the nearest folder that is left."""
    file = reader.checkout.root / path
    for entry in (file, *file.parents):
        with suppress(OSError):
            status = entry.lstat()  # A move changes only `st_ctime`.
            return max(status.st_mtime, status.st_ctime) > time.time() - _JUST_NOW
    return False
