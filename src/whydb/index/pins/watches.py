"""Work out whose verdicts a change may have put out of date. A row of `watches` waits for:

edit      the file `subject` to come, go or change in the work tree;
blob      HEAD to have another blob than `detail` at `subject`;
history   a commit that touches `subject`, or the loss of any commit;
commit    any move of HEAD;
words     a file to appear or change that holds the name `subject`, or all words of `detail`.
"""

from typing import Any

from whydb.index.changes import Changes
from whydb.index.store import Db
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import read_text

_ROWS = "SELECT note_key, file_id, subject, detail FROM watches WHERE event = ?"
_AMONG = f"{_ROWS} AND subject IN (SELECT value FROM json_each(?))"
_FILES_SEARCHED = 200


def fired(db: Db, checkout: Checkout, changes: Changes) -> tuple[set[int], set[int]]:
    """The keys of notes, and the file ids of documents."""
    if changes.everything:
        rows = db.rows("SELECT note_key, file_id FROM watches")
    else:
        written = changes.added | changes.updated
        rows = db.rows(_AMONG, "edit", written | changes.removed)
        rows += _words(db, checkout, written) if written else []
        rows += _commits(db, checkout, changes) if changes.head_moved else []
    return {row[0] for row in rows} - {None}, {row[1] for row in rows} - {None}


def _words(db: Db, checkout: Checkout, paths: set[str]) -> list[Any]:
    rows = db.rows(_ROWS, "words")
    if not rows or len(paths) > _FILES_SEARCHED:
        return rows
    texts = [f"{path}\n{read_text(checkout.root, path) or ''}" for path in paths]
    return [
        row
        for row in rows
        if any(row[2] in t or (row[3] and all(w in t for w in row[3].split())) for t in texts)
    ]


def _commits(db: Db, checkout: Checkout, changes: Changes) -> list[Any]:
    rows = db.rows(_ROWS, "commit")
    if changes.lost_commits:
        rows += db.rows(_ROWS, "history")
    elif changes.new_commits:
        sql = """SELECT path FROM changes JOIN paths ON id IN (path_id, old_id)
                 WHERE commit_id BETWEEN ? AND ?"""
        touched = db.column(sql, changes.new_commits[0], changes.new_commits[-1])
        rows += db.rows(_AMONG, "history", set(touched))
    if waiting := db.rows(_ROWS, "blob"):
        from whydb.index.pins.revisions import Revisions

        blobs = Revisions(checkout).committed(row[2] for row in waiting)
        rows += [row for row in waiting if blobs[row[2]] != row[3]]
    return rows
