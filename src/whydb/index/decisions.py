"""Link each superseded decision record to its successor, whichever of the two says so."""

from whydb.patterns import pattern
from whydb.sources.documents.statuses import NOT_ADOPTED
from whydb.storage.connection import Db

_NUMBER = pattern(r"\d{1,9}")


def link(db: Db) -> None:
    claims = db.rows(
        """SELECT path, other, other_is_newer, status FROM successions
           JOIN documents USING (file_id) JOIN files ON id = file_id ORDER BY path, other"""
    )
    if not claims and not db.meta("successions"):
        return
    records = dict(
        db.rows(
            "SELECT path, id FROM documents JOIN files ON id = file_id WHERE source = 'decision'"
        )
    )
    numbered = {_number_key(path, path.rpartition("/")[2]): path for path in sorted(records)}
    db.run("UPDATE documents SET successor = NULL WHERE successor IS NOT NULL")
    for path, other, other_is_newer, status in claims:
        named = numbered.get(_number_key(path, other)) if other.isdecimal() else other
        adopted = other_is_newer or status not in NOT_ADOPTED
        if named in records and named != path and adopted:
            older, newer = (path, named) if other_is_newer else (named, path)
            db.run("UPDATE documents SET successor = ? WHERE file_id = ?", newer, records[older])
    db.set_meta("successions", bool(claims))


def _number_key(path: str, text: str) -> tuple[str, int]:
    """Records are numbered within their folder."""
    number = _NUMBER.search(text)
    return path.rpartition("/")[0], int(number[0]) if number else -1
