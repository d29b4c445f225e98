"""Move a workspace's private folder after it, and find those that were left behind.

Outside git, and for a workspace inside a repository, that folder is named after the workspace's
path. That of a repository's root lies in `.git`, and moves with it.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.sources.checkout import Checkout, private_without_git, privates_without_git

if TYPE_CHECKING:
    import shutil
else:
    shutil = deferred("shutil")

_INNER = ("whydb", "folders")  # Under git's own folder.
_OWNER = "workspace"  # A file that holds the path of the workspace.


def abandoned(checkout: Checkout, old_root: Path, old_private: Path) -> Path | None:
    """Where the private folder of an earlier place is now, unless another work tree uses it."""
    if old_private == private_without_git(old_root, checkout.environment):
        return old_private if old_private.is_dir() else None
    parts = old_private.parts
    start = next((n for n in range(len(parts)) if parts[n : n + 2] == _INNER), None)
    if start is None:
        return None
    inner_path = Path(*parts[start + len(_INNER) :])
    for common_dir in filter(None, (Path(*parts[:start]), checkout.common_dir)):
        folder = common_dir.joinpath(*_INNER, inner_path)
        if folder.is_dir() and folder != checkout.private:
            return None if _is_in_use(checkout, common_dir, inner_path) else folder
    return None


def is_taken(checkout: Checkout, old_root: Path) -> bool:
    """Whether the earlier place has a workspace: the original of a copy, or a newcomer."""
    return old_root != checkout.root and _is_workspace(old_root)


def take_over(checkout: Checkout, folder: Path) -> None:
    """Move all but the folders of workspaces further in. Nothing is written over."""
    notes = [file for file in (folder / "notes").rglob("*") if not file.is_dir()]
    others = [file for file in folder.iterdir() if file.is_file() and file.name != _OWNER]
    for file in (*notes, *others):
        target = checkout.private / file.relative_to(folder)
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(file, target)
    record_owner(checkout)


def record_owner(checkout: Checkout) -> None:
    """Outside git, a folder's name is a digest, which does not tell whose it is."""
    if checkout.private == private_without_git(checkout.root, checkout.environment):
        name_owner(checkout.private, checkout.root)


def name_owner(folder: Path, root: Path) -> None:
    with suppress(OSError):  # It only serves a hint.
        (folder / _OWNER).write_bytes(os.fsencode(root))


def left_behind(checkout: Checkout) -> list[str]:
    """A warning for each folder of private notes that may have been this workspace's."""
    folders = (*_left_outside_git(checkout), *_left_in_git(checkout))
    return [describe(checkout, folder) for folder in folders if folder != checkout.private]


def describe(checkout: Checkout, folder: Path) -> str:
    return (
        f"Private notes from another place are in {folder / 'notes'}. "
        f"If they are this workspace's, move them to {checkout.private_notes}."
    )


def has_notes(folder: Path) -> bool:
    return any((folder / "notes").rglob("*.md"))


def _left_outside_git(checkout: Checkout) -> Iterator[Path]:
    root, environment = checkout.root, checkout.environment
    for folder in sorted(privates_without_git(environment).glob("*")):
        name = folder.name.rpartition("-")[0]
        if checkout.git_dir and name != root.name:
            continue
        owner = _owner(folder)
        if owner is None and folder == private_without_git(root.parent / name, environment):
            owner = root.parent / name
        if folder == private_without_git(root, environment):
            is_likely = True
        elif owner is None:  # Stored without its owner's path.
            is_likely = name == root.name and not checkout.git_dir
        else:
            is_likely = not _is_workspace(owner)
        if is_likely and has_notes(folder):
            yield folder


def _left_in_git(checkout: Checkout) -> Iterator[Path]:
    if checkout.common_dir is None:
        return
    inner = checkout.common_dir.joinpath(*_INNER)
    for notes in sorted(inner.rglob("notes")):
        path = notes.parent.relative_to(inner)
        is_gone = not any(_is_workspace(top / path) for top in _tops_above(checkout.root))
        if is_gone and notes != checkout.private and any(notes.glob("*.md")):
            yield notes.parent


def _owner(folder: Path) -> Path | None:
    try:
        return Path(os.fsdecode((folder / _OWNER).read_bytes()))
    except OSError:
        return None


def _is_workspace(root: Path) -> bool:
    """When git moves a workspace, the ignored cache stays behind."""
    try:
        return any(name != "cache" for name in os.listdir(root / ".whydb"))
    except (OSError, ValueError):
        return False


def _tops_above(root: Path) -> list[Path]:
    return [top for top in (root, *root.parents) if os.path.lexists(top / ".git")]


def _is_in_use(checkout: Checkout, common_dir: Path, inner_path: Path) -> bool:
    """Whether another work tree of a repository still has a workspace at that path."""
    tops = [common_dir.parent]
    for link in common_dir.glob("worktrees/*/gitdir"):
        tops.append((link.parent / os.fsdecode(link.read_bytes()).strip()).parent)
    roots = (Path(os.path.realpath(top / inner_path)) for top in tops)
    return any(root != checkout.root and _is_workspace(root) for root in roots)
