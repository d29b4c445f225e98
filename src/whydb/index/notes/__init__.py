"""Keep the notes, and the verdicts on all pins, in step with files and commits."""

from collections.abc import Collection

from whydb.index.changes import Changes
from whydb.index.notes import origins, rows
from whydb.index.pins import watches
from whydb.index.store import IN, Db
from whydb.sources.checkout import Checkout
from whydb.sources.notes.records import pack, unpack

_SETTLED_AT_ONCE = 10


def sync(db: Db, checkout: Checkout, changes: Changes) -> None:
    found = origins.Origins(db, checkout)
    found.read_files(changes.note_files, changes.everything)
    found.read_commits(changes)
    stored = rows.replace(db, found)
    keys, documents = watches.fired(db, checkout, changes)
    documents.update(
        db.column(
            f"SELECT file_id FROM document_refs JOIN files ON id = file_id WHERE ? OR path {IN}",
            *(changes.everything, changes.added | changes.updated),
        )
    )
    _judge(db, checkout, keys | stored, documents)
    # The reason for a commit that was just made is wanted at once; a whole history's can wait.
    waiting = db.column(f"SELECT key FROM notes WHERE key {IN} AND NOT settled", stored)
    if not changes.everything and len(waiting) <= _SETTLED_AT_ONCE:
        settle(db, checkout, waiting)


def sync_file(db: Db, checkout: Checkout, file: str) -> None:
    """Take in one note file that was just written, without a look at anything else."""
    found = origins.Origins(db, checkout)
    found.read_file(file)
    _judge(db, checkout, rows.replace(db, found), ())


def settle(db: Db, checkout: Checkout, keys: Collection[int]) -> None:
    """Work out and judge the pins of notes that only commits hold."""
    waiting = db.rows(f"SELECT key, record FROM notes WHERE key {IN} AND NOT settled", list(keys))
    if not waiting:
        return
    from whydb.index.pins import baselines, judging, worktree

    tree = worktree.WorkTree(db, checkout)
    known = []
    for key, record in waiting:
        note = unpack(record)
        found = [baselines.of_commit(tree, sha) for sha in origins.commits_of(db, note.id)]
        # Where several commits give one reason, the newest says what a symbol should be.
        pins = {pin.ref: pin for each in reversed(found) for pin in each or ()}
        note = note._replace(pins=tuple(pins.values())[: baselines.MOST_PINS])
        db.run("UPDATE notes SET settled = 1, record = ? WHERE key = ?", pack(note), key)
        if pins or None not in found:
            known.append(key)
    judging.judge_notes(tree, known)


def _judge(db: Db, checkout: Checkout, keys: Collection[int], documents: Collection[int]) -> None:
    sql = f"SELECT key FROM notes WHERE key {IN} AND settled AND state != 'unpinned'"
    pinned = db.column(sql, list(keys))
    if pinned or documents:
        from whydb.index.pins import judging, worktree

        tree = worktree.WorkTree(db, checkout)
        judging.judge_notes(tree, pinned)
        judging.judge_documents(tree, documents)
