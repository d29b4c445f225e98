"""Change all of a client's files or none, in a way that can be undone byte for byte.

A *receipt* keeps a file's text from before and after setup. If the file has not been edited since,
removing whydb restores the text from before.
"""

import json
import os
import shutil
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import Any, NamedTuple

from whydb.errors import InputError
from whydb.setup.clients import CLIENTS
from whydb.setup.edits import edits_of
from whydb.setup.result import FileChange, SetUp
from whydb.sources import checkout as checkouts
from whydb.sources.files.disk import replace
from whydb.sources.files.text import Decoded, decode

_EMPTY = Decoded(text="", encoding="utf-8", newline="\n", guessed=False)
_OWNER_ONLY = 0o600
_DIFF_HEADER_LINES = 2


class _EditedFile(NamedTuple):
    file: Path
    old: Decoded
    new_text: str | None  # None if the file is to be deleted.


def install(folder: str, client: str, dry_run: bool, remove: bool) -> SetUp:
    checkout = checkouts.find(checkouts.existing_folder(folder), os.environ)
    root = checkout.root
    receipts_file = checkout.private / "setup.json"
    receipts = _read_receipts(receipts_file)

    edited_files = []
    changes = []
    for file, old, edited_text in _apply_edits(root, client, remove):
        path = file.relative_to(root).as_posix()
        if remove:
            new_text = _text_after_removal(old.text, edited_text, receipts.pop(path, {}))
        else:
            new_text = edited_text
            receipts[path] = {"before": old.text if file.exists() else None, "after": new_text}
        edited = _EditedFile(file, old, new_text)
        edited_files.append(edited)
        changes.append(_describe(path, edited))

    written = bool(changes) and not dry_run
    if written:
        for edited in edited_files:
            _write(root, edited)
        _write_receipts(receipts_file, receipts)

    warnings = []
    if not remove and not shutil.which("whydb"):
        warnings.append("`whydb` is not on the PATH, where the client will look for it.")
    return SetUp(
        client=client,
        changes=tuple(changes),
        written=written,
        next_step=None if remove or dry_run else CLIENTS[client].next_step,
        warnings=tuple(warnings),
    )


def _apply_edits(root: Path, client: str, remove: bool) -> list[tuple[Path, Decoded, str]]:
    """Edit in memory. Return each file that changes, with its old content and its new text."""
    before: dict[Path, Decoded] = {}
    after: dict[Path, str] = {}
    for path, edit in edits_of(client):
        file = _resolve(root, path)
        if remove and _is_shared(root, client, file):
            continue
        old = before.setdefault(file, _read(file, path))
        try:
            after[file] = edit(after.get(file, old.text), not remove)  # A file may get two edits.
        except InputError as error:
            raise InputError(f"{path} is left as it is, and so is all else. {error}") from None
    return [(file, before[file], text) for file, text in after.items() if text != before[file].text]


def _text_after_removal(current: str, without_entries: str, receipt: dict[str, Any]) -> str | None:
    """The text from before setup if it can be restored, or else `without_entries`.

    None means that the file is to be deleted.
    """
    if receipt.get("after") == current and "whydb" not in (receipt.get("before") or ""):
        original: str | None = receipt["before"]
        return original
    is_empty = not without_entries.strip("{} \n")
    return None if is_empty else without_entries


def _describe(path: str, edited: _EditedFile) -> FileChange:
    if edited.new_text is None:
        action = "remove"
    elif edited.file.exists():
        action = "change"
    else:
        action = "create"
    old_lines = edited.old.text.splitlines()
    new_lines = (edited.new_text or "").splitlines()
    diff = list(unified_diff(old_lines, new_lines, n=1, lineterm=""))
    return FileChange(path, action, "\n".join(diff[_DIFF_HEADER_LINES:]))


def _resolve(root: Path, path: str) -> Path:
    """The file to edit, with links resolved. It must lie inside the project."""
    if path == "opencode.json" and (root / "opencode.jsonc").exists():
        path = "opencode.jsonc"
    file = Path(os.path.realpath(root / path))
    if not file.is_relative_to(root) or ".git" in file.relative_to(root).parts:
        raise InputError(f"{path} is a link to a place outside the project. Nothing is changed.")
    return file


def _read(file: Path, path: str) -> Decoded:
    if not file.exists():
        return _EMPTY
    data = file.read_bytes()
    decoded = decode(data)
    if decoded is None or _encoded(decoded.text, decoded) != data:
        raise InputError(f"{path} has an encoding or mixed line ends that cannot be kept.")
    return decoded


def _encoded(text: str, like: Decoded) -> bytes:
    return text.replace("\n", like.newline).encode(like.encoding, "replace")


def _write(root: Path, edited: _EditedFile) -> None:
    file = edited.file
    if edited.new_text is not None:
        replace(file, _encoded(edited.new_text, like=edited.old))
        return
    file.unlink()
    with suppress(OSError):
        if file.parent != root:
            file.parent.rmdir()


def _is_shared(root: Path, client: str, file: Path) -> bool:
    """Whether another client that is set up reads the same instructions."""
    for name, other in CLIENTS.items():
        with suppress(InputError):
            if name != client and _resolve(root, other.instructions) == file:
                path, edit_servers = next(edits_of(name))
                text = _read(_resolve(root, path), path).text
                is_set_up = edit_servers(text, False) != text
                if is_set_up:
                    return True
    return False


def _read_receipts(file: Path) -> dict[str, Any]:
    """The receipts by path. If they are lost, whydb's entries are cut out one by one."""
    with suppress(OSError, ValueError):
        return dict(json.loads(file.read_bytes()))
    return {}


def _write_receipts(file: Path, receipts: dict[str, Any]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(_OWNER_ONLY)  # Receipts hold copies of the user's files, which may hold keys.
    replace(file, json.dumps(receipts).encode())
