"""Open and create the index file, and tell whether it can be trusted."""

import os
import time
import zlib
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import apsw

from whydb.deferred import deferred
from whydb.storage import connection, ids
from whydb.storage.cache_folder import INDEX_NAME
from whydb.storage.connection import BUSY_SECONDS, DAMAGE, Db
from whydb.storage.edition import edition

if TYPE_CHECKING:
    from whydb import meanwhile
else:
    meanwhile = deferred("whydb.meanwhile")

_SCHEMA = Path(__file__).parent / "schema"
_LOG_BYTES = 8 << 20
_BRIEF_WAIT = 200  # Milliseconds.


def connect(folder: Path) -> Db:
    return connection.connect(folder / INDEX_NAME)


def connect_to_read(file: Path, *, is_closed: bool) -> Db:
    """To another index. A closed one is read with no lock, so its folder need not be writable."""
    address = file.as_uri() + ("?immutable=1" if is_closed else "")
    inode = file.stat().st_ino
    db = Db(address, flags=apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI)
    db.inode = inode
    db.set_busy_timeout(_BRIEF_WAIT)
    return db


def is_ours(db: Db) -> bool:
    """Whether this code made this very file. One that came with a clone is never trusted."""
    return bool(db.value("PRAGMA user_version") == identity(db, edition()))


def is_whole(db: Db) -> bool:
    """Whether it is ours, and its first build has ended."""
    return is_ours(db) and bool(db.meta("whole"))


def is_copy_of_whole(copy: Db, original: Db) -> bool:
    """Whether the original was ours, and whole, at the moment of the copy."""
    is_marked = copy.value("PRAGMA user_version") == identity(original, edition())
    return is_marked and bool(copy.meta("whole"))


def has_log(db: Db) -> bool:
    return bool(db.value("PRAGMA journal_mode") == "wal")


def size_of(db: Db) -> int:
    """In bytes, with what is still in the log."""
    return int(db.value("PRAGMA page_count") * db.value("PRAGMA page_size"))


def is_new(db: Db) -> bool:
    """Whether the file has only just been made."""
    return not db.value("PRAGMA user_version")


def is_sound(db: Db) -> bool:
    try:
        return db.column("PRAGMA integrity_check(1)") == ["ok"]
    except DAMAGE:
        return False


def identity(db: Db, version: int) -> int:
    """A number for `user_version` that neither a copy of the file nor another version shares."""
    return zlib.crc32(str(db.inode).encode(), version) & 0x7FFFFFFF or 1


def blank() -> Db:
    """An empty index in memory, for a reader that will not wait for the real one."""
    db = Db(":memory:")
    db.deserialize("main", _blank_image())
    return db


@cache
def _blank_image() -> bytes:
    with closing(Db(":memory:")) as db:
        db.execute(_schema())
        return db.serialize("main")


def tune_for_writing(db: Db) -> None:
    db.run("PRAGMA synchronous = NORMAL")
    db.run("PRAGMA cache_size = -32000")
    db.run(f"PRAGMA journal_size_limit = {_LOG_BYTES}")


def create(db: Db) -> None:
    db.empty()
    try:
        _lay_out(db, "WAL")
    except apsw.IOError:  # Some network file systems have no shared memory for the log.
        db.run("PRAGMA locking_mode = EXCLUSIVE")
        db.run("PRAGMA journal_mode = TRUNCATE")
        db.run("PRAGMA locking_mode = NORMAL")
        _lay_out(db, "TRUNCATE")


def draft_of(original: Db) -> Db:
    """A copy in memory. What does not fit goes to a temporary file that has no name."""
    draft = Db("")
    draft.config(apsw.SQLITE_DBCONFIG_ENABLE_FKEY, 1)
    tune_for_writing(draft)
    _copy(original, draft)
    return draft


def replace(db: Db, draft: Db) -> None:
    """Done in place and in one transaction, so other connections stay valid."""
    draft.run(f"PRAGMA user_version = {identity(db, edition())}")
    db.run("PRAGMA cache_size = -2000")  # The draft has these pages in memory already.
    pages = db.value("PRAGMA wal_autocheckpoint")
    db.run("PRAGMA wal_autocheckpoint = 0")  # That is left to `trim_log`.
    try:
        _copy(draft, db)
    finally:
        tune_for_writing(db)
        db.run(f"PRAGMA wal_autocheckpoint = {pages}")


def copy_to_archive(db: Db, copy: Db) -> None:
    """`copy` is a new file, which is of no use until this has returned."""
    copy.execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF").fetchall()
    copy.run("PRAGMA journal_mode = OFF")
    _copy(db, copy)
    copy.run("PRAGMA journal_mode = OFF")  # The copy has brought the original's mode along.
    copy.run(f"PRAGMA user_version = {identity(copy, edition())}")


def compact_to_archive(db: Db, file: Path) -> None:
    """As `copy_to_archive`, but nothing of a deleted row comes along."""
    db.run("PRAGMA synchronous = OFF")
    db.run("VACUUM INTO ?", str(file))
    with closing(connection.connect(file)) as copy:
        copy.execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF").fetchall()
        copy.run(f"PRAGMA user_version = {identity(copy, edition())}")


def trim_log(db: Db) -> None:
    """Fold a grown write-ahead log into the file. That waits for the disk, so no answer waits."""
    with suppress(OSError, apsw.Error):
        if os.path.getsize(db.filename_wal) > _LOG_BYTES // 2:
            if db.folding:
                db.folding.wait()
            other = Db(db.filename, flags=apsw.SQLITE_OPEN_READWRITE)
            db.folding = meanwhile.Meanwhile(partial(_fold_log, other))


def _fold_log(db: Db) -> None:
    """Only the second step keeps writers out. It fails if a reader still uses the log."""
    with closing(db):
        db.run("PRAGMA wal_checkpoint(PASSIVE)")
        db.set_busy_timeout(_BRIEF_WAIT)
        db.run("PRAGMA wal_checkpoint(TRUNCATE)")


def _copy(source: Db, target: Db) -> None:
    with target.backup("main", source, "main") as backup:
        backup.step()


def _lay_out(db: Db, journal: str) -> None:
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            db.run(f"PRAGMA journal_mode = {journal}")
            break
        except apsw.BusyError:  # The busy timeout does not cover this switch.
            if time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    tune_for_writing(db)
    with db.transaction(write=True):
        db.execute(_schema())
        db.run(f"PRAGMA user_version = {identity(db, edition())}")


def _schema() -> str:
    text = "\n".join(file.read_text(encoding="utf-8") for file in sorted(_SCHEMA.glob("*.sql")))
    return text.replace("$POSITION_BITS", str(ids.POSITION_BITS))
