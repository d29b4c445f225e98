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

    from whydb.sources import private_folders
else:
    ast = deferred("ast")
    private_folders = deferred("whydb.sources.private_folders")

_FIRST_STRING = pattern(r"""\(((['"])(?:\\.|[^\\])*?\2)""")


class _Left(NamedTuple):
    """Where the workspace was, and the private folder that it had there."""

    root: Path
    folder: Path


def follow(db: Db, checkout: Checkout) -> list[str]:
    """Call it under the writer's lock, before the index changes. Returns what to tell the user."""
    try:
        left = _left_folder(db, checkout)
        if left is None:
            return []
        was_moved = _has_same_files(db, checkout.root)
    except (apsw.SQLError, OSError, ValueError):  # The index may be empty, or any other program's.
        return []
    is_taken = private_folders.is_taken(checkout, left.root)
    if is_taken and not was_moved:
        return []
    if was_moved and not is_taken:
        with suppress(OSError):
            private_folders.take_over(checkout, left.folder)
    if private_folders.has_notes(left.folder):
        private_folders.name_owner(left.folder, left.root)
        return [private_folders.describe(checkout, left.folder)]
    return [f"The private notes followed the workspace, and are now in {checkout.private_notes}."]


def _left_folder(db: Db, checkout: Checkout) -> _Left | None:
    file = db.value("SELECT file FROM note_files WHERE private ORDER BY length(file) LIMIT 1")
    if not isinstance(file, str) or file.startswith(os.path.join(checkout.private_notes, "")):
        return None
    notes = next((folder for folder in Path(file).parents if folder.name == "notes"), None)
    root = _root_in(db.meta("rules"))
    if notes is None or root is None or os.pardir in notes.parts:
        return None
    folder = private_folders.abandoned(checkout, old_root=root, old_private=notes.parent)
    if folder is None or not private_folders.has_notes(folder):
        return None
    return _Left(root=root, folder=folder)


def _root_in(rules: object) -> Path | None:
    """`watch.rules_of` starts with it."""
    quoted = _FIRST_STRING.match(str(rules))
    with suppress(SyntaxError):
        return Path(ast.literal_eval(quoted[1])) if quoted else None
    return None


def _has_same_files(db: Db, root: Path) -> bool:
    """A move keeps a file's inode and change time; a copy or a clone has its own."""
    return database.is_ours(db) or watch.has_untouched_file(db, root)
