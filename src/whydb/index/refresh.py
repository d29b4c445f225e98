"""Bring the index up to date. The caller holds the writer's lock.

An update is one transaction, so readers see the last whole state until it ends. A first build
commits in batches and is marked whole last, so one that is killed is resumed and never trusted.
"""

from collections.abc import Iterator

from whydb.config.settings import Settings
from whydb.index import commits, decisions, folder, fulltext, linking, notes, store, workers
from whydb.index.changes import Changes, Progress
from whydb.index.rows import Job, Outcome
from whydb.index.store import Db
from whydb.index.survey import Scope, Survey
from whydb.index.watch import rules_of
from whydb.index.writer import Writer
from whydb.sources.checkout import Checkout

_BATCH_LINES = 60_000


def refresh(
    db: Db, checkout: Checkout, settings: Settings, progress: Progress, scope: Scope | None = None
) -> Changes:
    started = folder.clock(checkout.cache)
    store.tune_for_writing(db)
    with db.transaction(write=True):
        first = not db.meta("whole")
        if first:
            fulltext.configure(db)
        survey = Survey(
            db, checkout, settings, rules_of(checkout, settings), None if first else scope
        )
        files = _Files(db, first)
        for path in survey.gone:
            files.remove(path)
        with workers.reading(survey.jobs) as outcomes:
            progress("Indexing", 0, len(survey.jobs))
            moved = commits.sync(db, checkout) if survey.relisted else commits.Moved()
            files.store(outcomes, len(survey.jobs), progress)
        changes = Changes(
            files.added, files.updated, files.removed, *moved, survey.note_files, first
        )
        if first or files.added or files.updated or files.removed:
            linking.relink(db, checkout, changes)
            decisions.link(db)
        notes.sync(db, checkout, changes)
        if moved.new and db.meta("deep"):
            from whydb.index import deep

            deep.keep_up(db, checkout, moved.new)
        if first:
            fulltext.optimize(db)
            db.set_meta("whole", True)
        survey.save(started)
    store.trim_log(db)
    return changes


class _Files:
    """Hands outcomes to the writer, and keeps count of what that changed."""

    def __init__(self, db: Db, first: bool) -> None:
        self._db, self._first, self._writer = db, first, Writer(db)
        self.added: set[str] = set()
        self.updated: set[str] = set()
        self.removed: set[str] = set()

    def remove(self, path: str) -> None:
        if self._is_indexed(path):
            self.removed.add(path)
        self._writer.remove(path)

    def store(
        self, outcomes: Iterator[tuple[Job, Outcome]], total: int, progress: Progress
    ) -> None:
        lines = 0
        for done, (job, outcome) in enumerate(outcomes, 1):
            self._store(job, outcome)
            progress("Indexing", done, total)
            lines += outcome.lines + 10
            if lines > _BATCH_LINES:
                lines = 0
                self._writer.flush()
                if self._first:
                    self._db.commit_so_far()
        self._writer.flush()

    def _store(self, job: Job, outcome: Outcome) -> None:
        if outcome.verdict == "same":
            return
        indexed = self._is_indexed(job.path)
        if outcome.verdict == "missing":
            self.remove(job.path)
        elif outcome.verdict == "unreadable" and indexed:
            self._writer.keep_unreadable(job.path, outcome.reason)
            self.updated.add(job.path)
        else:
            self._writer.store(job, outcome)
            if outcome.rows:
                (self.updated if indexed else self.added).add(job.path)
            elif indexed:
                self.removed.add(job.path)

    def _is_indexed(self, path: str) -> bool:
        return bool(self._db.value("SELECT kind != 'skipped' FROM files WHERE path = ?", path))
