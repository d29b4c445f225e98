"""Read which commits touched and renamed which symbols."""

from typing import NamedTuple

from whydb import terms
from whydb.storage.connection import Db
from whydb.storage.gaps import Gaps

_WITH_FILE = "JOIN changes USING (commit_id, path_id) JOIN paths ON paths.id = now_id"
_RENAMINGS = f"FROM former_names {_WITH_FILE} JOIN commits ON commits.id = commit_id"


class SymbolChange(NamedTuple):
    commit_id: int
    path: str  # At HEAD.
    name: str  # Dotted, as it was in that commit.
    lines: int


class Renaming(NamedTuple):
    commit_id: int
    sha: str
    path: str  # At HEAD, of the file that got the new name.
    old: str  # The last part of the old name.
    new: str  # Dotted.


class SymbolHistory:
    def __init__(self, db: Db, gaps: Gaps) -> None:
        self._db, self._gaps = db, gaps

    def is_kept_up(self) -> bool:
        """Whether it is read for all files, and not only for those that were asked about."""
        return bool(self._db.meta("deep"))

    def changes_of(self, path: str) -> list[SymbolChange]:
        unread = "FROM paths JOIN changes ON now_id = id WHERE path = ? AND NOT is_read"
        if self._db.exists(unread, path):
            self._gaps.symbol_history.add(path)
        return self._db.select(
            SymbolChange, f"FROM symbol_changes {_WITH_FILE} WHERE path = ?", path
        )

    def changes_in(self, commit_id: int) -> list[SymbolChange]:
        rest = f"FROM symbol_changes {_WITH_FILE} WHERE commit_id = ?"
        return self._db.select(SymbolChange, rest, commit_id)

    def renamings_in(self, path: str) -> list[Renaming]:
        """The newest first."""
        return self._db.select(
            Renaming, f"{_RENAMINGS} WHERE path = ? ORDER BY commit_id DESC", path
        )

    def renamings_of(self, old: str, after_commit: int = 0) -> list[Renaming]:
        """The newest first. The old name may be spelt in any style."""
        rest = (
            f"{_RENAMINGS} WHERE folded = ? AND commit_id > ? ORDER BY depth DESC, sha, path, new"
        )
        return self._db.select(Renaming, rest, terms.whole(old), after_commit)
