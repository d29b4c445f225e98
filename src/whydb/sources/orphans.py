"""Find private notes that their workspace left behind, and say where they are."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.patterns import pattern
from whydb.sources import private_folders
from whydb.sources.checkout import Checkout, private_without_git, privates_without_git
from whydb.sources.files.disk import read_bytes
from whydb.sources.files.text import blob_id
from whydb.sources.private_folders import BACKUP, INNER, old_root_has_workspace

if TYPE_CHECKING:
    from whydb.sources.notes import file_format
else:
    file_format = deferred("whydb.sources.notes.file_format")

_END_OF_PATH = pattern(r"::|#|:\d")


class _Orphan(NamedTuple):
    folder: Path
    is_likely_ours: bool  # By its name, or by the record of a move.
    is_nearby: bool  # A plain rename would have led from there to here.


def orphan_warnings(checkout: Checkout, *, everywhere: bool = False) -> list[str]:
    """Only evidence that notes are this workspace's earns the advice to move them.

    Of the others, those that a rename may have left are named, or with `everywhere` all.
    """
    warnings: dict[Path, str] = {}
    for orphan in (*_recorded(checkout), *_outside_git(checkout), *_in_git(checkout)):
        folder = orphan.folder
        if folder == checkout.private or folder in warnings:
            continue
        notes = private_folders.missing_notes(checkout, folder)
        if not notes:
            continue
        if orphan.is_likely_ours or any(_has_fitting_pin(checkout, note) for note in notes):
            warnings[folder] = advice_to_move(checkout, folder)
        elif orphan.is_nearby or everywhere:
            warnings[folder] = (
                f"Private notes of a workspace that whydb cannot find are in {folder / 'notes'}."
            )
    return list(warnings.values())


def advice_to_move(checkout: Checkout, folder: Path) -> str:
    origin = "from before `git init`" if folder.name == BACKUP else "from another place"
    return (
        f"Private notes {origin} are in {folder / 'notes'}. "
        f"If they are this workspace's, move them to {checkout.private_notes}."
    )


def _recorded(checkout: Checkout) -> Iterator[_Orphan]:
    for left in private_folders.recorded_left(checkout):
        if not (left.original and old_root_has_workspace(checkout, left.original)):
            yield _Orphan(left.folder, is_likely_ours=True, is_nearby=True)


def _outside_git(checkout: Checkout) -> Iterator[_Orphan]:
    root, environment = checkout.root, checkout.environment
    for folder in sorted(privates_without_git(environment).glob("*")):
        name = folder.name.rpartition("-")[0]
        owner = private_folders.owner_of(folder)
        if owner is None and folder == private_without_git(root.parent / name, environment):
            owner = root.parent / name
        if owner is None:  # Stored without its owner's path, and perhaps still in use.
            is_likely_ours = name == root.name and not checkout.git_dir
        elif old_root_has_workspace(checkout, owner):
            continue
        else:
            is_likely_ours = name == root.name or Path(os.path.realpath(owner)) == root
        is_nearby = owner is not None and not checkout.git_dir
        yield _Orphan(folder, is_likely_ours, is_nearby)
        yield _Orphan(folder / BACKUP, is_likely_ours, is_nearby)


def _in_git(checkout: Checkout) -> Iterator[_Orphan]:
    if checkout.common_dir is None:
        return
    root, inner = checkout.root, checkout.common_dir.joinpath(*INNER)
    tops = [top for top in (root, *root.parents) if os.path.lexists(top / ".git")]
    is_inner = root not in tops
    for notes in sorted(inner.rglob("notes")):
        path = notes.parent.relative_to(inner)
        is_gone = not any(old_root_has_workspace(checkout, top / path) for top in tops)
        if is_gone and notes != checkout.private and any(notes.glob("*.md")):
            is_namesake = is_inner and path.name == root.name
            yield _Orphan(notes.parent, is_likely_ours=is_namesake, is_nearby=is_inner)


def _has_fitting_pin(checkout: Checkout, file: Path) -> bool:
    """Whether a pinned file is here, unchanged. A path alone, such as README.md, fits anywhere."""
    try:
        text = read_bytes(file.parent, file.name).decode(errors="replace")
    except OSError:
        return False
    note = file_format.parse_note(file.name, text).note
    for pin in note.pins if note else ():
        with suppress(OSError, ValueError):
            content = read_bytes(checkout.root, _END_OF_PATH.split(pin.ref)[0])
            if content and blob_id(content) == pin.blob:
                return True
    return False
