"""Keep what questions have worked out, for as long as it holds."""

from collections.abc import Iterable

from whydb.storage.connection import Db
from whydb.storage.gaps import Memo

_MOST_KEPT = 20_000


def store(db: Db, memos: Iterable[Memo]) -> None:
    """It also drops those of another HEAD, and the oldest beyond a number."""
    db.many("INSERT OR REPLACE INTO memos VALUES (?, ?, ?)", memos)
    db.run(
        "DELETE FROM memos WHERE head != ? OR rowid <= (SELECT max(rowid) FROM memos) - ?",
        db.meta("head"),
        _MOST_KEPT,
    )
