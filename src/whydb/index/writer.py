"""Store and remove the rows of files."""

from collections import defaultdict
from typing import Any

from whydb.index import linking
from whydb.index.fulltext import delete_terms, insert_terms
from whydb.index.rows import Job, Outcome, text_rows, unpack
from whydb.index.store import Db
from whydb.sources.code.languages import language_of
from whydb.sources.files.text import Flaw

_FILE, _PART = "?1", "?1 << 16 | ?2"
_INSERTS = {
    "spans": f"INSERT INTO spans VALUES ({_PART}, ?, ?, ?, ?, ?, ?, ?)",
    "passages": f"INSERT INTO passages VALUES ({_PART}, ?, ?, ?, ?, ?)",
    "mentions": f"INSERT OR IGNORE INTO mentions VALUES (?3, {_PART})",
    "documents": f"INSERT INTO documents VALUES ({_FILE}, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL)",
    "successions": f"INSERT INTO successions VALUES ({_FILE}, ?, ?)",
    "sections": f"INSERT INTO sections VALUES ({_FILE}, ?, ?, ?, ?)",
    "document_refs": f"INSERT OR IGNORE INTO document_refs VALUES ({_FILE}, ?, ?)",
    "triggers": f"INSERT OR IGNORE INTO triggers VALUES (?2, {_FILE}, ?3)",
}
_MOST_FLAWS = 20


class Writer:
    """Full-text rows wait for `flush`: FTS5 starts a new segment whenever other writes cut in."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._new: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._old: dict[str, list[tuple[Any, ...]]] = defaultdict(list)

    def store(self, job: Job, outcome: Outcome) -> None:
        db, rows, plan = self._db, outcome.rows, job.plan
        known = db.row("SELECT id, importance FROM files WHERE path = ?", job.path)
        file_id, importance = known or (None, 0)
        importers = db.rows("SELECT * FROM imports WHERE target_id = ?1 AND file_id != ?1", file_id)
        if known:
            self.remove(job.path)
        language = language_of(job.inner) if rows and plan.kind == "code" else None
        file_id = db.value(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(file_id, job.path, job.path.rpartition("/")[2], plan.kind if rows else "skipped"),
            *(language and language.name, plan.role, plan.collection, plan_key(job.plan)),
            *(outcome.reason or None, outcome.blob, outcome.lines, importance if rows else 0),
        )
        if rows is None:
            self.report(job.path, [Flaw(None, outcome.reason)] if outcome.notable else [])
            return
        if importers:
            db.many(f"INSERT INTO imports VALUES ({_marks(importers[0])})", importers)
        for table, sql in _INSERTS.items():
            if table in rows.tables:
                db.many(sql, [(file_id, *row) for row in rows.tables[table]])
        db.run("INSERT INTO file_terms VALUES (?, ?)", file_id, outcome.packed)
        for table, row in text_rows(file_id, rows.terms):
            self._new[table].append(row)
        if rows.code:
            linking.store(db, file_id, rows.code)
        self.report(job.path, rows.flaws)

    def keep_unreadable(self, path: str, reason: str) -> None:
        """What was read before stays searchable, and the file is read again when it changes."""
        self._db.run("UPDATE files SET blob = '' WHERE path = ?", path)
        self._forget_problems(path)
        self.report(path, [Flaw(None, reason)])

    def remove(self, path: str) -> None:
        db = self._db
        file_id = db.value("SELECT id FROM files WHERE path = ?", path)
        if packed := db.value("SELECT packed FROM file_terms WHERE file_id = ?", file_id):
            for table, row in text_rows(file_id, unpack(packed)):
                self._old[table].append(row)
        for table in ("spans", "passages"):
            db.run(f"DELETE FROM {table} WHERE id BETWEEN ?1 << 16 AND ?1 << 16 | 65535", file_id)
        db.run("DELETE FROM files WHERE id = ?", file_id)
        self._forget_problems(path)

    def report(self, path: str, flaws: list[Flaw]) -> None:
        rows = [(path, *flaw) for flaw in flaws[:_MOST_FLAWS]]
        self._db.many("INSERT INTO problems VALUES ('file', ?, ?, ?)", rows)

    def flush(self) -> None:
        for table, rows in self._old.items():
            delete_terms(self._db, table, rows)
        for table, rows in self._new.items():
            insert_terms(self._db, table, rows)
        self._old.clear()
        self._new.clear()

    def _forget_problems(self, path: str) -> None:
        self._db.run("DELETE FROM problems WHERE origin = 'file' AND path = ?", path)


def plan_key(plan: tuple[Any, ...]) -> str:
    return "|".join(str(field or "") for field in plan)


def _marks(row: tuple[Any, ...]) -> str:
    return ", ".join("?" * len(row))
