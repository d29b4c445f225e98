"""Put together the brief of a whole project."""

from collections import Counter

from whydb.caps import Totals
from whydb.kinds import STALE, NoteKind, PassageKind, Role, Tier
from whydb.query.brief.project import activity, descriptions
from whydb.query.brief.project.commands.choosing import commands
from whydb.query.brief.project.guides import guides, with_gist
from whydb.query.brief.project.layout import Layout, language_of
from whydb.query.brief.project.parts import parts
from whydb.query.brief.result import About, Brief
from whydb.query.shared.hits import commit_hit, document_hit, note_hit, task_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.query.shared.rules import rules
from whydb.query.shared.visibility import hidden_documents
from whydb.results.hits import Hit
from whydb.results.related import Related
from whydb.sources.documents.statuses import DecisionStatus
from whydb.sources.git.command import entries_of
from whydb.storage.documents import Document
from whydb.storage.notes import StoredNote
from whydb.storage.passages import Passage

_LATEST_COMMITS = 5
_MAIN_LANGUAGES = 3
_MINOR = 20  # A language with so many times fewer files than the first is not named.


def brief(reader: Reader, *, limit: int, private: bool) -> Brief:
    index, hidden, totals = reader.index, hidden_documents(reader, private=private), Totals()
    records = [
        document
        for document in reversed(index.documents.of_source("decision"))
        if document.status != DecisionStatus.REJECTED and document.file_id not in hidden
    ]
    decisions = [*_notes(reader, (NoteKind.DECISION, NoteKind.LESSON), private), *records]
    open_work = [task for task in index.passages.tasks() if task.file_id not in hidden]
    open_work.sort(
        key=lambda t: (t.kind is PassageKind.TODO, t.role is not Role.SOURCE, -t.importance)
    )
    tasks = [*_notes(reader, (NoteKind.TASK,), private), *open_work]
    files = [file for file in index.files.all() if file.role is Role.SOURCE and file.importance]
    files.sort(key=lambda file: -file.importance)
    standing = rules(reader, private=private)
    layout, commits = Layout(reader), activity.real_commits(reader)
    latest = commits[:_LATEST_COMMITS]
    return Brief(
        about=About.PROJECT.value,
        summary=_summary(layout),
        parts=parts(layout, limit, totals),
        commands=totals.cut("commands", commands(reader, layout, private=private), limit),
        guides=totals.cut("guides", guides(reader, layout), limit),
        active=totals.cut("active", activity.active_places(reader, layout, commits), limit),
        context=reader.contexts.of(None),
        rules=tuple(with_gist(reader, hit) for hit in totals.cut("rules", standing, limit)),
        notes=tuple(_hit(reader, each) for each in totals.cut("notes", decisions, limit)),
        tasks=tuple(_hit(reader, each) for each in totals.cut("tasks", tasks, limit)),
        files=tuple(
            related(
                file.path,
                [Reason(Why.DEPENDED_ON, files=index.graph.count_importers(file.id))],
                score=file.importance,
            )
            for file in totals.cut("files", files, limit)
        ),
        changed=totals.cut("changed", _uncommitted(reader), limit),
        history=tuple(commit_hit(reader, each) for each in totals.cut("history", latest, limit)),
        totals=totals,
    )


def _notes(reader: Reader, kinds: tuple[NoteKind, ...], private: bool) -> list[StoredNote]:
    """The stale first, then by tier, and then the newest."""
    notes = [note for note in reader.index.notes.active(kinds) if private or not note.private]
    return sorted(
        notes,
        key=lambda n: (
            n.state not in STALE,
            n.tier is not Tier.CRITICAL,
            n.tier is not Tier.IMPORTANT,
        ),
    )


def _hit(reader: Reader, item: object) -> Hit:
    if isinstance(item, StoredNote):
        return note_hit(reader, item.key)
    if isinstance(item, Document):
        return document_hit(reader, item)
    assert isinstance(item, Passage)
    return task_hit(reader, item)


def _summary(layout: Layout) -> str:
    languages = Counter(filter(None, map(language_of, layout.files))).most_common(_MAIN_LANGUAGES)
    main = [(name, count) for name, count in languages if count * _MINOR >= languages[0][1]]
    code = ", ".join(f"{count:,} {language} files" for language, count in main)
    description = descriptions.of_project(layout)
    return f"{layout.name}: {code or 'no code'}.  {description}".rstrip()


def _uncommitted(reader: Reader) -> list[Related]:
    if not reader.checkout.has_git:
        return []
    git = reader.checkout.git
    edited = git.attempt("diff", "-z", "--name-only", "--relative", "--no-ext-diff", "HEAD", "--")
    new = git.attempt("ls-files", "-z", "--others", "--exclude-standard")
    paths = [path for path in (*entries_of(edited), *entries_of(new)) if path.isprintable()]
    return [related(file.path) for file in reader.index.files.at_paths(paths)]
