"""Change a client's files: all of them or none, and so that it can be undone to the byte."""

import json
import os
import shutil
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import Any

from whydb.errors import InputError
from whydb.setup.clients import CLIENTS
from whydb.setup.edits import edits_of
from whydb.setup.result import FileChange, SetUp
from whydb.sources import checkout as checkouts
from whydb.sources.files.disk import replace
from whydb.sources.files.text import Decoded, decode

_EMPTY = Decoded("", "utf-8", "\n", False)


def install(folder: str, client: str, dry_run: bool, remove: bool) -> SetUp:
    checkout = checkouts.find(checkouts.existing_folder(folder), os.environ)
    root, receipt_file = checkout.root, checkout.private / "setup.json"
    receipts = _receipts(receipt_file)
    before: dict[Path, Decoded] = {}
    after: dict[Path, str] = {}
    for path, edit in edits_of(client):
        file = _real(root, path)
        if remove and _is_shared(root, client, file):
            continue
        old = before.setdefault(file, _read(file, path))
        try:
            after[file] = edit(after.get(file, old.text), not remove)
        except InputError as error:
            raise InputError(f"{path} is left as it is, and so is all else. {error}") from None
    changes = []
    for file in (file for file in after if after[file] != before[file].text):
        path, old = file.relative_to(root).as_posix(), before[file]
        text: str | None = after[file]
        if not remove:
            receipts[path] = {"before": old.text if file.exists() else None, "after": text}
        elif (receipt := receipts.pop(path, {})).get("after") == old.text and _is_clean(receipt):
            text = receipt["before"]
        elif not after[file].strip("{} \n"):
            text = None
        was, now = old.text.splitlines(), (text or "").splitlines()
        diff = "\n".join(list(unified_diff(was, now, n=1, lineterm=""))[2:])
        action = "remove" if text is None else "change" if file.exists() else "create"
        changes.append((file, text, FileChange(path, action, diff)))
    for file, text, _ in () if dry_run else changes:
        _write(root, file, text, before[file])
    if changes and not dry_run:
        # It holds copies of the user's files, which may hold keys.
        receipt_file.parent.mkdir(parents=True, exist_ok=True)
        receipt_file.touch(0o600)
        replace(receipt_file, json.dumps(receipts).encode())
    missing = not remove and not shutil.which("whydb")
    return SetUp(
        client=client,
        changes=tuple(change for _, _, change in changes),
        written=bool(changes) and not dry_run,
        next_step=None if remove or dry_run else CLIENTS[client].next_step,
        warnings=("`whydb` is not on the PATH, where the client will look for it.",) * missing,
    )


def _real(root: Path, path: str) -> Path:
    if path == "opencode.json" and (root / f"{path}c").exists():
        path += "c"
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


def _write(root: Path, file: Path, text: str | None, like: Decoded) -> None:
    if text is not None:
        replace(file, _encoded(text, like))
        return
    file.unlink()
    with suppress(OSError):
        if file.parent != root:
            file.parent.rmdir()


def _is_shared(root: Path, client: str, file: Path) -> bool:
    """Whether another client that is set up reads the same instructions."""
    for name, other in CLIENTS.items():
        with suppress(InputError):
            if name != client and _real(root, other.instructions) == file:
                path, edit = next(edits_of(name))
                text = _read(_real(root, path), path).text
                if edit(text, False) != text:
                    return True
    return False


def _is_clean(receipt: dict[str, Any]) -> bool:
    return "whydb" not in (receipt.get("before") or "")


def _receipts(file: Path) -> dict[str, Any]:
    """What each file was before it was changed. Without them, entries are cut out one by one."""
    with suppress(OSError, ValueError):
        return dict(json.loads(file.read_bytes()))
    return {}
