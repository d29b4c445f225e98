"""Have private notes follow a workspace that was moved, or came under git.

The index travels with the workspace. Until its next refresh it knows where the notes were, and
whether the files around it are the very ones that it saw, or copies.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import apsw

from whydb.deferred import deferred
from whydb.index import watch
from whydb.patterns import pattern
from whydb.sources.checkout import Checkout
from whydb.storage import database
from whydb.storage.connection import Db

if TYPE_CHECKING:
    import ast

    from whydb.sources import orphans, private_folders
else:
    ast = deferred("ast")
    orphans = deferred("whydb.sources.orphans")
    private_folders = deferred("whydb.sources.private_folders")

_FIRST_STRING = pattern(r"""\(((['"])(?:\\.|[^\\])*?\2)""")


class _PreviousPlace(NamedTuple):
    """Where the workspace was, and the private folder that it had there."""

    root: Path
    private: Path


def follow(db: Db, checkout: Checkout) -> list[str]:
    """Call it under the writer's lock, before the index changes. Returns what to tell the user."""
    try:
        previous = _previous_place(db)
        if previous is None or previous.private == checkout.private:
            return []
        was_moved = _has_same_files(db, checkout.root)
        if folder := private_folders.previous_folder(checkout, previous.root, previous.private):
            return _take_or_leave(checkout, previous.root, folder, was_moved)
        return _restore_backup(checkout, previous.root) if was_moved else []
    except (apsw.SQLError, OSError, ValueError):  # The index may be empty, or any other program's.
        return []


def _take_or_leave(checkout: Checkout, old_root: Path, folder: Path, was_moved: bool) -> list[str]:
    had_notes = bool(private_folders.missing_notes(checkout, folder))
    is_occupied = private_folders.old_root_has_workspace(checkout, old_root)
    is_shared = private_folders.is_used_by_another_work_tree(checkout, folder)
    if was_moved and not (is_occupied or is_shared):
        with suppress(OSError):
            private_folders.take_over(checkout, folder)
    if not had_notes:
        return []
    if not private_folders.missing_notes(checkout, folder):
        return [
            f"The private notes followed the workspace, and are now in {checkout.private_notes}."
        ]
    original = old_root if is_occupied and not was_moved else None
    private_folders.name_owner(folder, old_root)
    private_folders.record_left(checkout, private_folders.LeftFolder(folder, original))
    return [] if original else [orphans.advice_to_move(checkout, folder)]


def _restore_backup(checkout: Checkout, old_root: Path) -> list[str]:
    if checkout.git_dir or private_folders.old_root_has_workspace(checkout, old_root):
        return []
    backup = private_folders.backup_of(checkout, old_root)
    if not backup.is_dir():
        return []
    had_notes = bool(private_folders.missing_notes(checkout, backup))
    private_folders.take_over(checkout, backup)
    notice = "The workspace has no git now. Its private notes are back as they were before git."
    return [notice] if had_notes else []


def _previous_place(db: Db) -> _PreviousPlace | None:
    root, private = db.meta("root"), db.meta("private_folder")
    if isinstance(root, bytes) and isinstance(private, bytes):
        place = _PreviousPlace(root=Path(os.fsdecode(root)), private=Path(os.fsdecode(private)))
    elif released := _place_in_released_index(db):
        place = released
    else:
        return None
    return None if os.pardir in place.private.parts else place


def _place_in_released_index(db: Db) -> _PreviousPlace | None:
    """A released index lacks those keys. Its `rules`, unless blank, start with the root."""
    file = db.value("SELECT file FROM note_files WHERE private ORDER BY length(file) LIMIT 1")
    if not isinstance(file, str):
        return None
    private = next((notes.parent for notes in Path(file).parents if notes.name == "notes"), None)
    if private is None:
        return None
    root = _root_in(db.meta("rules")) or private_folders.inner_root_of(private)
    return _PreviousPlace(root=root, private=private) if root else None


def _root_in(rules: object) -> Path | None:
    quoted = _FIRST_STRING.match(str(rules))
    with suppress(SyntaxError):
        return Path(ast.literal_eval(quoted[1])) if quoted else None
    return None


def _has_same_files(db: Db, root: Path) -> bool:
    """A move keeps a file's inode and change time; a copy or a clone has its own."""
    return database.is_ours(db) or watch.has_untouched_file(db, root)
