"""Link each superseded decision record to its successor, whichever of the two says so."""

import posixpath
from collections.abc import Iterable

from whydb.patterns import pattern
from whydb.sources.documents.statuses import DecisionStatus, was_adopted
from whydb.storage.connection import Db

_NUMBER = pattern(r"\d{1,9}")


def link(db: Db) -> None:
    claims = db.rows(
        """SELECT path, other, other_is_newer FROM successions
           JOIN files ON id = file_id ORDER BY path, other"""
    )
    if not claims and not db.meta("successions"):
        return
    statuses = dict(
        db.rows(
            """SELECT path, status FROM documents JOIN files ON id = file_id
               WHERE source = 'decision'"""
        )
    )
    records = _Records(statuses)
    db.run("UPDATE documents SET successor = NULL WHERE successor IS NOT NULL")
    for path, other, other_is_newer in claims:
        named = records.named(other, by=path)
        if named is None or named == path:
            continue
        older, newer = (path, named) if other_is_newer else (named, path)
        holds_in_part = statuses[older] == DecisionStatus.PARTLY_SUPERSEDED
        if other_is_newer or (was_adopted(statuses[newer]) and not holds_in_part):
            db.run(
                """UPDATE documents SET successor = ?
                   WHERE file_id = (SELECT id FROM files WHERE path = ?)""",
                newer,
                older,
            )
    db.set_meta("successions", bool(claims))


class _Records:
    """Finds a record by its path, with or without the suffix, or by its number in its folder."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path: dict[str, str] = {}
        self._by_number: dict[tuple[str, int], list[str]] = {}
        for path in sorted(paths):
            self._by_path[path] = self._by_path[_stem(path)] = path
            folder, name = posixpath.split(_stem(path))
            if number := _NUMBER.search(name):
                self._by_number.setdefault((folder, int(number[0])), []).append(path)

    def named(self, other: str, by: str) -> str | None:
        """A number that two records have names neither."""
        if not other.isdecimal():
            return self._by_path.get(other)
        numbered = self._by_number.get((posixpath.dirname(_stem(by)), int(other)), [])
        return numbered[0] if len(numbered) == 1 else None


def _stem(path: str) -> str:
    """A record that is a folder's README goes by that folder's path."""
    stem = posixpath.splitext(path)[0]
    folder, name = posixpath.split(stem)
    return folder if name.lower() in ("readme", "index") else stem
