"""The brief of a whole project, for a newcomer."""

from whydb.query.brief.code import assemble
from whydb.query.documents import document_hit, task_hit
from whydb.query.filters import Filters, Selection
from whydb.query.history import commit_hit
from whydb.query.notes import note_hit
from whydb.query.reader import Reader, check_limit
from whydb.query.rules import rules
from whydb.results.briefing import Brief, Related
from whydb.sources.git.command import entries_of

_NOTES = """SELECT key FROM notes WHERE status = 'active' AND (? OR NOT private) AND kind {}
            ORDER BY state IN ('fresh', 'unpinned', 'unknown'),
                     tier != 'critical', tier != 'important', created DESC, id"""


def brief(reader: Reader, limit: int, private: bool) -> Brief:
    check_limit(limit)
    db, hidden = reader.db, Selection(reader, Filters()).hidden
    notes = db.column(_NOTES.format("IN ('decision', 'lesson')"), private)
    tasks = db.column(_NOTES.format("= 'task'"), private)
    sql = """SELECT id FROM documents JOIN files ON id = file_id
             WHERE source = 'decision' AND status IS NOT 'rejected' ORDER BY path DESC"""
    records = [file_id for file_id in db.column(sql) if file_id not in hidden]
    sql = """SELECT p.id FROM passages p JOIN files f ON f.id = p.id >> 16 WHERE p.kind != 'passage'
             ORDER BY p.kind, role != 'source', importance DESC, path, line"""
    open_work = [passage for passage in db.column(sql) if passage >> 16 not in hidden]
    files = db.rows(
        """SELECT path, importance, (SELECT count(*) FROM imports WHERE target_id = id) FROM files
           WHERE role = 'source' AND importance > 0 ORDER BY importance DESC, path"""
    )
    recent = db.column(
        "SELECT id FROM commits WHERE size > 0 ORDER BY id DESC LIMIT ?", min(limit, 5)
    )
    return assemble(
        "project",
        limit,
        {"notes": len(notes) + len(records), "tasks": len(tasks) + len(open_work)},
        summary=_summary(reader),
        context=reader.contexts.of(None),
        rules=[hit for hit in rules(reader, ()) if private or not hit.private],
        notes=[note_hit(reader, key) for key in notes[:limit]]
        + [document_hit(reader, file_id) for file_id in records[:limit]],
        tasks=[note_hit(reader, key) for key in tasks[:limit]]
        + [task_hit(reader, passage) for passage in open_work[:limit]],
        files=[
            Related(ref=path, path=path, score=score, reasons=(f"{users} files depend on it",))
            for path, score, users in files
        ],
        changed=_uncommitted(reader),
        history=[commit_hit(reader, commit) for commit in recent],
    )


def _summary(reader: Reader) -> str:
    sql = "SELECT language, count(*) FROM files WHERE kind = 'code' GROUP BY 1 ORDER BY 2 DESC, 1"
    code = ", ".join(f"{count:,} {language} files" for language, count in reader.db.rows(sql)[:3])
    sql = """SELECT description FROM documents JOIN files ON id = file_id
             WHERE source = 'project-readme' AND path = name ORDER BY path"""
    return "  ".join(
        filter(None, (f"{reader.checkout.root.name}: {code or 'no code'}.", reader.db.value(sql)))
    )


def _uncommitted(reader: Reader) -> list[Related]:
    if not reader.checkout.has_git:
        return []
    diff = ("diff", "-z", "--name-only", "--relative", "--no-ext-diff")
    listed = reader.checkout.git.attempt(*diff, "HEAD", "--") or b""
    listed += reader.checkout.git.run("ls-files", "-z", "--others", "--exclude-standard")
    paths = [path for path in entries_of(listed) if path.isprintable()]
    sql = """SELECT path FROM files
             WHERE kind != 'skipped' AND path IN (SELECT value FROM json_each(?))"""
    return [Related(ref=path, path=path) for path in sorted(reader.db.column(sql, paths))]
