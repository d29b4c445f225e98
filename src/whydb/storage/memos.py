"""Read what earlier questions worked out from git, and offer more to be kept."""

import json
import zlib

from whydb.storage.connection import Db
from whydb.storage.gaps import Gaps, Memo


class Memos:
    """A key is a tuple of plain values. A value is any text."""

    def __init__(self, db: Db, gaps: Gaps) -> None:
        self._db, self._gaps = db, gaps

    def get(self, key: tuple[object, ...]) -> str | None:
        written = json.dumps(key)
        if offered := self._gaps.memos.get(written):
            return offered.value
        sql = "SELECT value FROM memos WHERE key = ? AND (head IS NULL OR head = ?)"
        value: str | None = self._db.value(sql, written, self._db.meta("head"))
        return value

    def offer(self, key: tuple[object, ...], value: str, *, outlasts_head: bool = False) -> None:
        """The session stores it after the answer, unless the index is busy."""
        written = json.dumps(key)
        head = None if outlasts_head else self._db.meta("head")
        self._gaps.memos[written] = Memo(written, head, value)


def digest(text: str) -> str:
    """What stands for a long text in a key."""
    data = text.encode(errors="replace")
    return f"{len(data)}.{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
