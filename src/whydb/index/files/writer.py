"""Store and remove the rows of files."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.index import fulltext, problems
from whydb.index.files.records import FileOutcome, FileRows, GraphRows, Job, Status, unpack_text
from whydb.index.fulltext import TextRow
from whydb.kinds import FileKind
from whydb.sources.files.plans import Plan
from whydb.sources.files.text import Flaw
from whydb.storage import ids
from whydb.storage.connection import Db
from whydb.storage.files import ProblemOrigin
from whydb.storage.fulltext import Corpus


class _StoredFile(NamedTuple):
    id: int
    kind: FileKind
    importance: float


class FileWriter:
    """Full-text rows wait for `flush`: FTS5 starts a new segment whenever other writes cut in."""

    def __init__(self, db: Db) -> None:
        self._db = db
        self._new_text: list[TextRow] = []
        self._old_text: list[TextRow] = []
        self.added: set[str] = set()
        self.updated: set[str] = set()
        self.removed: set[str] = set()

    def write(self, job: Job, outcome: FileOutcome) -> None:
        if outcome.status is Status.UNCHANGED:
            return
        stored = self._stored(job.path)
        was_indexed = stored is not None and stored.kind is not FileKind.SKIPPED
        if outcome.status is Status.MISSING:
            self.remove(job.path)
        elif outcome.status is Status.UNREADABLE and was_indexed:
            # What was read before stays searchable, and the file is read again when it changes.
            self._db.run("UPDATE files SET blob = '' WHERE path = ?", job.path)
            self._report(job.path, [Flaw(None, outcome.reason)], is_unread=True)
            self.updated.add(job.path)
        else:
            self._replace(job, outcome, stored)
            if outcome.rows:
                (self.updated if was_indexed else self.added).add(job.path)
            elif was_indexed:
                self.removed.add(job.path)

    def remove(self, path: str) -> None:
        if stored := self._stored(path):
            if stored.kind is not FileKind.SKIPPED:
                self.removed.add(path)
            self._delete(stored.id)
        self._report(path, [])

    def flush(self) -> None:
        fulltext.delete(self._db, self._old_text)
        fulltext.insert(self._db, self._new_text)
        self._old_text, self._new_text = [], []

    def _stored(self, path: str) -> _StoredFile | None:
        return self._db.select_one(_StoredFile, "FROM files WHERE path = ?", path)

    def _replace(self, job: Job, outcome: FileOutcome, stored: _StoredFile | None) -> None:
        """A file keeps its id, its importance and its importers, which depend on other files."""
        db, rows, plan = self._db, outcome.rows, job.plan
        importers = []
        if stored:
            importers = db.rows("SELECT * FROM imports WHERE target_id = ?", stored.id)
            self._delete(stored.id)
        db.run(
            """INSERT INTO files VALUES (:id, :path, :name, :kind, :language, :role, :collection,
                                         :plan, :reason, :blob, :lines, :importance)""",
            id=stored.id if stored else None,
            path=job.path,
            name=job.path.rpartition("/")[2],
            kind=_kind_of(plan, rows),
            language=rows.language if rows else None,
            role=plan.role,
            collection=plan.collection,
            plan=plan.key,
            reason=outcome.reason or None,
            blob=outcome.blob,
            lines=outcome.lines,
            importance=stored.importance if stored and rows else 0,
        )
        file_id = db.last_insert_rowid()
        if rows is None:
            flaws = [Flaw(None, outcome.reason)] if outcome.notable else []
            self._report(job.path, flaws, is_unread=outcome.status is Status.UNREADABLE)
            return
        if importers:
            db.many("INSERT INTO imports VALUES (?, ?, ?, ?)", importers)
        self._insert_rows(file_id, rows)
        db.run("INSERT INTO file_terms VALUES (?, ?)", file_id, outcome.packed_text)
        self._new_text += _with_ids(file_id, unpack_text(outcome.packed_text))
        if rows.graph:
            self._insert_graph(file_id, rows.graph)
        if stored or rows.flaws:
            self._report(job.path, rows.flaws)

    def _insert_rows(self, file_id: int, rows: FileRows) -> None:
        db, first = self._db, ids.part_id(file_id, 0)
        db.insert("spans", [row._replace(id=first + row.id) for row in rows.spans])
        db.insert("passages", [row._replace(id=first + row.id) for row in rows.passages])
        mentions = [row._replace(passage_id=first + row.passage_id) for row in rows.mentions]
        db.insert("mentions", mentions)
        if rows.document:
            db.insert("documents", [rows.document], file_id=file_id)
            db.insert("sections", rows.sections, file_id=file_id)
            db.insert("successions", rows.successions, file_id=file_id)
            db.insert("instruction_files", rows.instructions, file_id=file_id)
            db.insert("document_refs", rows.refs, file_id=file_id)
            db.insert("triggers", rows.triggers, file_id=file_id)

    def _insert_graph(self, file_id: int, graph: GraphRows) -> None:
        db = self._db
        db.run(
            "INSERT INTO facts VALUES (?, ?, ?, ?)", file_id, graph.needs, graph.facts, graph.source
        )
        for table, keys in (("used_names", graph.used_names), ("declarations", graph.declarations)):
            db.many(f"INSERT INTO {table} VALUES (?, ?)", [(key, file_id) for key in keys])

    def _delete(self, file_id: int) -> None:
        db = self._db
        self._old_text += text_rows_of(db, file_id)
        for table in ("spans", "passages"):
            db.run(f"DELETE FROM {table} WHERE {ids.IN_FILE}", **ids.bounds_of(file_id))
        db.run("DELETE FROM files WHERE id = ?", file_id)

    def _report(self, path: str, flaws: Sequence[Flaw], is_unread: bool = False) -> None:
        problems.replace(self._db, ProblemOrigin.FILE, path, () if is_unread else flaws)
        problems.replace(self._db, ProblemOrigin.UNREAD_FILE, path, flaws if is_unread else ())


def text_rows_of(db: Db, file_id: int) -> list[TextRow]:
    """Those that the full-text tables hold of a file."""
    packed = db.value("SELECT packed FROM file_terms WHERE file_id = ?", file_id)
    return list(_with_ids(file_id, unpack_text(packed))) if packed else []


def _kind_of(plan: Plan, rows: FileRows | None) -> FileKind:
    """Only its text tells for sure whether a file is code."""
    if rows is None:
        return FileKind.SKIPPED
    if plan.kind is FileKind.DOCUMENT:
        return plan.kind
    return FileKind.CODE if rows.language else FileKind.TEXT


def _with_ids(file_id: int, rows: Sequence[TextRow]) -> Iterator[TextRow]:
    """The rows as the full-text tables hold them. The file's own row sums up its spans."""
    spans = [row.fields for row in rows if row.corpus is Corpus.SPANS]
    for row in rows:
        if row.corpus is Corpus.FILES:
            path, _, doc, _ = row.fields
            names = " ".join([name for name, _, _, _, _ in spans])
            body = " ".join([body for _, _, _, _, body in spans])
            yield TextRow(Corpus.FILES, file_id, [path, names, doc, body])
        else:
            yield TextRow(row.corpus, ids.part_id(file_id, row.id), row.fields)
