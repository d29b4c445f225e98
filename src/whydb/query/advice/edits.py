"""Tell an agent which passages of documents its edit may have made false."""

import time
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.query.shared.reader import Reader
from whydb.sources.git.command import entries_of

if TYPE_CHECKING:
    from whydb.query.advice import hits
    from whydb.query.references.passages import outdated
else:
    hits = deferred("whydb.query.advice.hits")
    outdated = deferred("whydb.query.references.passages.outdated")

_JUST_NOW = 60  # Seconds.
_MOST_FILES = 20  # Reading more would take the hook's whole time.


def after_edit(reader: Reader, *, paths: Sequence[str] | None) -> "list[hits.Advice]":
    """`paths` is None after a command, which may have written to any file."""
    head = reader.index.history.head()
    if head is None or not reader.index.documents.count_by_source():
        return []
    options = ("-z", "--name-only", "--relative", "--no-renames", "--diff-filter=MD")
    changed = entries_of(reader.checkout.git.attempt("diff", *options, head, "--"))
    if paths is None:
        edited = [path for path in changed if _was_just_written(reader, path)]
    else:
        on_disk = (str(reader.cwd / path) for path in paths if path.isprintable())
        named = {spelt for path in on_disk for spelt in reader.spellings(path)}
        edited = [path for path in changed if path in named]
    if not edited:
        return []
    found = outdated.outdated_by(reader, head, edited[:_MOST_FILES])
    topic = hits.Topic.OUTDATED if len(edited) <= _MOST_FILES else hits.Topic.PARTLY_OUTDATED
    return [hits.Advice(topic, found)] if found else []


def _was_just_written(reader: Reader, path: str) -> bool:
    """A deleted file counts from the time of the nearest folder that is left."""
    file = reader.checkout.root / path
    for entry in (file, *file.parents):
        with suppress(OSError):
            return entry.lstat().st_mtime > time.time() - _JUST_NOW
    return False
