"""Read the terms of files, notes and commits back out of the index, for another engine."""

from whydb.index import commits
from whydb.index.files import writer
from whydb.index.fulltext import TextRow
from whydb.index.notes import rows as note_rows
from whydb.storage.connection import Db


def of_file(db: Db, file_id: int) -> list[TextRow]:
    """Empty for a retired document, which a search leaves out."""
    if db.exists("FROM documents WHERE file_id = ? AND retired", file_id):
        return []
    return writer.text_rows_of(db, file_id)


def of_note(db: Db, key: int) -> list[TextRow]:
    return note_rows.text_rows(db, db.column("SELECT id FROM notes WHERE key = ?", key))


def of_commit(db: Db, commit_id: int) -> list[TextRow]:
    return commits.text_rows(db.select(commits.CommitRow, "FROM commits WHERE id = ?", commit_id))
