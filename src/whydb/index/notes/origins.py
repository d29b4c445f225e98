"""Track where each note is written, and which notes have to be stored again."""

import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from whydb.index.changes import Changes
from whydb.index.store import Db
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import read_bytes
from whydb.sources.files.text import Flaw, decode
from whydb.sources.notes.records import WrittenNote

_MOST_COMMITS = 5


class Origin(NamedTuple):
    note: WrittenNote
    path: str | None
    private: bool
    sha: str | None


def shown_path(checkout: Checkout, file: str) -> str:
    """From the workspace's root; absolute for a private note that lies outside it."""
    return file.removeprefix(os.path.join(checkout.root, "")).replace(os.sep, "/")


def commits_of(db: Db, note_id: str) -> list[str]:
    """Newest first. A merge that only repeats the words counts if no other commit has them."""
    rows = db.rows(
        """SELECT sha, size FROM note_commits n JOIN commits USING (sha) WHERE n.id = ?
           ORDER BY size = 0, depth DESC, sha LIMIT ?""",
        *(note_id, _MOST_COMMITS),
    )
    return [sha for sha, size in rows if size or not rows[0][1]]


class Origins:
    """`outdated` gathers the ids of the notes that what is read may have changed."""

    def __init__(self, db: Db, checkout: Checkout) -> None:
        self._db, self._checkout = db, checkout
        self._read: dict[str, WrittenNote | None] = {}
        self.outdated: set[str] = set()

    def read_files(self, files: Mapping[str, bool], everything: bool) -> None:
        known = set(self._db.column("SELECT file FROM note_files"))
        for file in known - files.keys():
            self._forget(file)
        for file, changed in files.items():
            wanted = everything or changed or file not in known
            if wanted and os.path.basename(file).lower() != "readme.md":
                self.read_file(file)

    def read_file(self, file: str) -> None:
        self._forget(file)
        note, flaws = _parse(file)
        private = file.startswith(os.path.join(self._checkout.private_notes, ""))
        self._read[file] = note
        self._db.run("INSERT INTO note_files VALUES (?, ?, ?)", file, note and note.id, private)
        self._report("note", file, flaws)
        if note:
            self.outdated.add(note.id)

    def read_commits(self, changes: Changes) -> None:
        db = self._db
        if changes.lost_commits or changes.everything:
            lost = """DELETE FROM note_commits AS n WHERE ? OR NOT EXISTS
                      (SELECT 1 FROM commits WHERE sha = n.sha) RETURNING id"""
            self.outdated.update(db.column(lost, changes.everything))
            # Deepening a shallow clone shows what the commit at its edge changed.
            blind = "SELECT id FROM notes WHERE sha IS NOT NULL AND state = 'unknown' AND settled"
            self.outdated.update(db.column(blind))
        new = range(1 << 62) if changes.everything else changes.new_commits
        sql = """SELECT sha, subject || char(10) || body AS message FROM commits
                 WHERE id >= ? AND id < ? AND (message LIKE '%why:%' OR message LIKE '%why :%')"""
        for sha, message in db.rows(sql, new.start, new.stop) if new else ():
            from whydb.sources.notes.commit_messages import notes_in

            for note in notes_in(message):
                db.run("INSERT OR IGNORE INTO note_commits VALUES (?, ?)", note.id, sha)
                self.outdated.add(note.id)

    def origin(self, note_id: str) -> Origin | None:
        sql = "SELECT file, private FROM note_files WHERE id = ? ORDER BY private, file"
        files = self._db.rows(sql, note_id)
        if not files:
            return self._from_commit(note_id)
        (first, private), path = files[0], shown_path(self._checkout, files[0][0])
        message = f"Its id is also that of {path}, so it is left out. Give it another."
        for file, _ in files:
            self._report("note id", file, () if file == first else (Flaw(None, message),))
        note = self._read[first] if first in self._read else _parse(first)[0]
        return Origin(note, path, bool(private), None) if note and note.id == note_id else None

    def _from_commit(self, note_id: str) -> Origin | None:
        from whydb.sources.notes.commit_messages import notes_in

        for sha in commits_of(self._db, note_id):
            sql = "SELECT subject || char(10) || body, author, time FROM commits WHERE sha = ?"
            message, author, seconds = self._db.row(sql, sha)
            note = next(note for note in notes_in(message) if note.id == note_id)
            created = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))
            return Origin(note._replace(author=author, created=created), None, False, sha)
        return None

    def _forget(self, file: str) -> None:
        gone = self._db.column("DELETE FROM note_files WHERE file = ? RETURNING id", file)
        self.outdated.update(filter(None, gone))
        if gone:
            self._report("note", file, ())
            self._report("note id", file, ())

    def _report(self, origin: str, file: str, flaws: tuple[Flaw, ...]) -> None:
        path = shown_path(self._checkout, file)
        self._db.run("DELETE FROM problems WHERE origin = ? AND path = ?", origin, path)
        for flaw in flaws[:20]:
            self._db.run("INSERT INTO problems VALUES (?, ?, ?, ?)", origin, path, *flaw)


def _parse(file: str) -> tuple[WrittenNote | None, tuple[Flaw, ...]]:
    from whydb.sources.notes.file_format import parse_note

    path = Path(file)
    try:
        decoded = decode(read_bytes(path.parent, path.name))
    except OSError as error:
        return None, (Flaw(None, f"The note cannot be read: {error.strerror}"),)
    if decoded is None:
        return None, (Flaw(None, "The note is not text."),)
    return parse_note(path.name, decoded.text)
