"""Facts about what one commit did to one file. Each is read from git once, and then looked up."""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from whydb.deferred import deferred
from whydb.kinds import ChangeKind
from whydb.query.shared.reader import Reader
from whydb.query.shared.trails import Trails
from whydb.storage.history import FileChange

if TYPE_CHECKING:
    from whydb.lineage import code, differences, edit, repository
else:
    code = deferred("whydb.lineage.code")
    differences = deferred("whydb.lineage.differences")
    edit = deferred("whydb.lineage.edit")
    repository = deferred("whydb.lineage.repository")

T = TypeVar("T")


def changes_meaning(reader: Reader, trails: Trails, change: FileChange) -> bool:
    """Whether it changed more than the file's place, layout and comments, as far as is known."""
    is_code = reader.index.files.language_of(change.path_now) is not None
    if change.status in (ChangeKind.ADDED, ChangeKind.DELETED) or not is_code:
        return True
    return _found(reader, trails, change, _says_something_else) is not False


def words_around(reader: Reader, trails: Trails, change: FileChange) -> list[str]:
    """Those of the changed lines and of the lines that enclose them, such as a function's name."""
    return _found(reader, trails, change, _words_of_heads) or []


def _says_something_else(made: "edit.Edit") -> bool:
    return differences.between(code.File.of(made.old), code.File.of(made.new)) is not None


def _words_of_heads(made: "edit.Edit") -> list[str]:
    return made.words_of_heads()


def _found(
    reader: Reader, trails: Trails, change: FileChange, find: "Callable[[edit.Edit], T]"
) -> T | None:
    """None if the two versions cannot be read."""
    if reader.publication:
        return None
    key = (find.__name__, change.sha, change.path)
    if (stored := reader.index.memos.get(key)) is None:
        try:
            old, new = trails.repository.versions_around(change.sha, change.path, change.old_path)
            stored = json.dumps(find(edit.Edit(old, new)))
        except repository.FAILURES:
            return None
        reader.index.memos.offer(key, stored, outlasts_head=True)
    return cast(T, json.loads(stored))
