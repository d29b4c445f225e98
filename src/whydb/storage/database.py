"""Open and create the index file, and tell whether it can be trusted."""

import os
import time
import zlib
from contextlib import suppress
from pathlib import Path

import apsw

from whydb.storage import connection, ids
from whydb.storage.cache_folder import INDEX_NAME
from whydb.storage.connection import BUSY_SECONDS, DAMAGE, Db
from whydb.storage.edition import edition

_SCHEMA = Path(__file__).parent / "schema"
_LOG_BYTES = 8 << 20


def connect(folder: Path) -> Db:
    return connection.connect(folder / INDEX_NAME)


def is_ours(db: Db) -> bool:
    """Whether this code made this very file. One that came with a clone is never trusted."""
    return bool(db.value("PRAGMA user_version") == identity(db, edition()))


def is_whole(db: Db) -> bool:
    """Whether it is ours, and its first build has ended."""
    return is_ours(db) and bool(db.meta("whole"))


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
    db.execute(_schema())
    return db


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


def trim_log(db: Db) -> None:
    """Fold a grown write-ahead log into the file, unless a reader is still using it."""
    with suppress(OSError):
        if os.path.getsize(db.filename_wal) > _LOG_BYTES // 2:
            db.set_busy_timeout(200)
            db.run("PRAGMA wal_checkpoint(TRUNCATE)")
            db.set_busy_timeout(BUSY_SECONDS * 1000)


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
