"""Notice change without running git: compare each path's `stat` with the one last seen.

A folder's time changes when an entry comes or goes, so watching folders finds new files. A path
whose time is not older than the start of its refresh may be written again within the same tick;
it is stored as unsure, and read again by the next refresh.
"""

import os
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from whydb.config.settings import Settings
from whydb.deferred import deferred
from whydb.lookups import LookupKind
from whydb.sources.checkout import Checkout
from whydb.storage.connection import Db

if TYPE_CHECKING:
    from whydb.sources.files import disk
else:
    disk = deferred("whydb.sources.files.disk")

UNSURE = 0
_MISSING = 1

Signatures = dict[str, int]


def rules_of(checkout: Checkout, settings: Settings) -> str:
    """All that decides what is indexed, apart from the files themselves."""
    return repr((str(checkout.root), str(checkout.git_dir), checkout.has_git, settings.index_key))


def is_quiet(db: Db, checkout: Checkout, settings: Settings) -> bool:
    """Whether the rules and every watched path are as the last refresh saw them."""
    if db.meta("rules") != rules_of(checkout, settings):
        return False
    # A verdict may rest on a file that is not indexed, and so is not watched.
    on_disk = "SELECT DISTINCT subject, answer FROM lookups WHERE kind = ?"
    for path, entry in db.rows(on_disk, LookupKind.ON_DISK):
        if disk.entry_at(checkout.root, path) != entry:
            return False
    parts = db.rows("SELECT paths, packed FROM watched JOIN signatures USING (part)")
    return all(
        array("q", _signatures(checkout.root, paths.split(b"\0")[:-1])).tobytes() == packed
        for paths, packed in parts
    )


def has_untouched_file(db: Db, root: Path) -> bool:
    """Whether any indexed file inside `root` is the very one that the last refresh saw."""
    before = load(db, "files")
    inside = [path for path in before if not os.path.isabs(path) and not path.startswith("..")]
    return any(now == before[path] != _MISSING for path, now in look(root, inside).items())


def look(root: Path, paths: Iterable[str]) -> Signatures:
    listed = list(paths)
    return dict(zip(listed, _signatures(root, _encoded(listed).split(b"\0")[:-1]), strict=True))


def settled(root: Path, seen: Signatures, before: Signatures, started: int) -> Signatures:
    """`seen`, with each path that changed at or after `started` marked as unsure."""
    sure = dict(seen)
    for path, signature in seen.items():
        if signature not in (before.get(path), UNSURE):
            try:
                facts = os.lstat(os.path.join(root, path))
            except OSError:
                continue
            # A modification time may lie in the future; a change time cannot be set.
            if (facts.st_mtime_ns if os.name == "nt" else facts.st_ctime_ns) >= started:
                sure[path] = UNSURE
    return sure


def load(db: Db, part: str) -> Signatures:
    sql = "SELECT paths, packed FROM watched JOIN signatures USING (part) WHERE part = ?"
    signatures: Signatures = {}
    for paths, packed in db.rows(sql, part):
        names = paths.decode("utf-8", "surrogateescape").split("\0")[:-1]
        signatures.update(zip(names, array("q", packed), strict=True))
    return signatures


def save(db: Db, part: str, seen: Signatures, before: Signatures) -> None:
    if list(seen) != list(before) or not before:
        db.run("INSERT OR REPLACE INTO watched VALUES (?, ?)", part, _encoded(seen))
    packed = array("q", seen.values()).tobytes()
    db.run("INSERT OR REPLACE INTO signatures VALUES (?, ?)", part, packed)


def _encoded(paths: Iterable[str]) -> bytes:
    return "\0".join([*paths, ""]).encode("utf-8", "surrogateescape")


def _signatures(root: Path, paths: list[bytes]) -> list[int]:
    folder = None
    if os.stat in os.supports_dir_fd:
        folder = os.open(root, os.O_RDONLY)
    else:
        paths = [os.path.join(os.fsencode(root), path) for path in paths]
    found, lstat = [], os.lstat
    try:
        for path in paths:
            try:
                s = lstat(path, dir_fd=folder)
            except OSError:
                found.append(_MISSING)
            else:
                found.append(hash((s.st_ctime_ns, s.st_mtime_ns, s.st_size, s.st_ino)))
    finally:
        if folder is not None:
            os.close(folder)
    return found
