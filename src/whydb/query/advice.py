"""What an agent should hear unasked. Most calls find nothing, so that is checked first."""

from __future__ import annotations

import time
import zlib
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

from whydb import limits
from whydb.kinds import STALE
from whydb.query.reader import Reader

if TYPE_CHECKING:
    from whydb.results.hits import Hit

_MOST = 50
_SIZEABLE = 30  # Lines.
_JUST_NOW = 300  # Seconds.
_STALE_NOTES = """SELECT key, 'note:' || id, record FROM notes
                  WHERE status = 'active' AND kind != 'task'
                  AND state IN (SELECT value FROM json_each(?)) ORDER BY created DESC, id"""
_ANYTHING = """SELECT EXISTS (SELECT 1 FROM notes)
               OR EXISTS (SELECT 1 FROM documents WHERE tier = 'constitutional')
               OR EXISTS (SELECT 1 FROM passages WHERE kind != 'passage' AND kind != 'todo')"""
_TIED = """SELECT EXISTS (SELECT 1 FROM pins WHERE path = ?1)
           OR EXISTS (SELECT 1 FROM edges WHERE path = ?1)
           OR EXISTS (SELECT 1 FROM document_pins WHERE path = ?1)
           OR EXISTS (SELECT 1 FROM notes WHERE NOT settled)
           OR EXISTS (SELECT 1 FROM passages WHERE kind != 'passage'
                      AND (kind = 'task' OR id >> 16 = (SELECT id FROM files WHERE path = ?1)))"""


def at_start(reader: Reader) -> dict[str, list[Hit]]:
    """Rules, stale notes and open work. A TODO comment waits until its file is opened."""
    db = reader.db
    if not db.value(_ANYTHING):
        return {}
    from whydb.query.documents import task_hit
    from whydb.query.filters import Filters, Selection
    from whydb.query.notes import note_hit
    from whydb.query.rules import rules

    sql = "SELECT key FROM notes WHERE status = 'active' AND kind = 'task' ORDER BY created DESC"
    tasks = [note_hit(reader, key) for key in db.column(sql)[:_MOST]]
    hidden = Selection(reader, Filters()).hidden
    sql = """SELECT p.id FROM passages p JOIN files f ON f.id = p.id >> 16
             WHERE p.kind != 'passage' AND p.kind = 'task' ORDER BY path DESC, line"""
    boxes = [passage for passage in db.column(sql) if passage >> 16 not in hidden]
    return {
        "rules": rules(reader, ()),
        "stale": [note_hit(reader, key) for key in db.column(_STALE_NOTES, STALE)[:_MOST]],
        "tasks": tasks + [task_hit(reader, passage) for passage in boxes[:_MOST]],
    }


def on_prompt(reader: Reader, prompt: str) -> dict[str, list[Hit]]:
    if not reader.db.value(
        "SELECT EXISTS (SELECT 1 FROM triggers) OR EXISTS (SELECT 1 FROM anchors)"
    ):
        return {}
    from whydb.query.triggers import triggers

    return {"matches": list(triggers(reader, prompt[: limits.QUERY_CHARACTERS], _MOST).matches)}


def stale_notes(reader: Reader) -> dict[str, str]:
    """Each one's ref, and a mark that changes when it is confirmed or edited."""
    return {ref: _mark(ref, record) for _, ref, record in reader.db.rows(_STALE_NOTES, STALE)}


def _mark(ref: str, record: str) -> str:
    return f"{ref} {zlib.crc32(record.encode()):x}"


def after_tool(
    reader: Reader, paths: Sequence[str], heard: Container[str], stale: Container[str] | None
) -> dict[str, list[Hit]]:
    """Stale notes that are news to the agent, and what is tied to files that are new to it.

    A note is its concern if it is pinned to one of `paths`. After a command, which may write
    anywhere, so is any that was not `stale` before. `heard` has paths and marks.
    """
    from whydb.query.targets import find_file, locate, spellings

    found: dict[str, list[Hit]] = {}
    paths = [path for path in paths if path.isprintable()]
    rows = reader.db.rows(_STALE_NOTES, STALE)
    if news := [(key, ref) for key, ref, record in rows if _mark(ref, record) not in heard]:
        from whydb.query.notes import note_hit

        touched = [each for path in paths for each in spellings(reader, str(reader.cwd / path))]
        sql = "SELECT note_key FROM pins WHERE path IN (SELECT value FROM json_each(?))"
        near = set(reader.db.column(sql, touched))
        found["newly_stale"] = [
            note_hit(reader, key)
            for key, ref in news
            if key in near or (stale is not None and ref not in stale)
        ][:_MOST]
    indexed = (find_file(reader, str(reader.cwd / p)) for p in paths if p not in heard)
    if tied := [path for path in indexed if path and reader.db.value(_TIED, path)]:
        from whydb.query import edges
        from whydb.query.brief.attached import attached
        from whydb.query.rules import rules

        targets = [locate(reader, path) for path in tied]
        on_code, standing = (
            attached(reader, targets, edges.of_code(reader, targets)),
            rules(reader, ()),
        )
        found["rules"] = [hit for hit in on_code.rules if hit not in standing]
        found |= {"notes": on_code.notes, "tasks": on_code.tasks}
    return found


def unexplained_commit(reader: Reader) -> tuple[str, int] | None:
    """The ref and size of a large commit that was just made, and that no note came with."""
    from whydb import refs
    from whydb.sources.git.command import entries_of

    db = reader.db
    options = ("log", "-2", "-z", "--format=%H %ct", "--no-notes", "HEAD", "--")
    commits = [each.split() for each in entries_of(reader.checkout.git.attempt(*options) or b"")]
    if not commits or int(commits[0][1]) < time.time() - _JUST_NOW:
        return None
    sha, before = commits[0][0], int(commits[1][1]) if len(commits) > 1 else 0
    since = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(before))
    if db.value("SELECT 1 FROM note_commits WHERE sha = ?", sha) or db.value(
        "SELECT 1 FROM notes WHERE path NOT NULL AND created >= ?", since
    ):
        return None
    options = ("show", "-z", "--numstat", "--format=", "--relative", "--no-renames", sha)
    lines = 0
    for added, removed, path in (
        e.split("\t", 2) for e in entries_of(reader.checkout.git.run(*options))
    ):
        if path.startswith(".whydb/notes/"):
            return None
        sql = "SELECT 1 FROM files WHERE path = ? AND kind = 'code' AND role = 'source'"
        if added.isdecimal() and path.isprintable() and db.value(sql, path):
            lines += int(added) + int(removed)
    return (refs.of_commit(sha), lines) if lines >= _SIZEABLE else None
