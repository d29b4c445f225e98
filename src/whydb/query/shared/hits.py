"""Make the hit of a span, a document, a task, a note or a commit.

In each function, `fields` add to the hit's own, or replace them.
"""

import time
from typing import TYPE_CHECKING, Any

from whydb import kept, refs
from whydb.deferred import deferred
from whydb.kinds import Tier
from whydb.query.shared.reader import Reader
from whydb.results.hits import Hit, HitKind
from whydb.sources.documents.statuses import DecisionStatus
from whydb.storage.documents import Document
from whydb.storage.history import Commit
from whydb.storage.passages import Passage
from whydb.storage.symbols import Span

if TYPE_CHECKING:
    from whydb.sources.git import messages
else:
    messages = deferred("whydb.sources.git.messages")

_NOTE_SNIPPET = 240
_COMMIT_SNIPPET = 160


def make_hit(
    reader: Reader,
    *,
    path: str | None,
    line: int | None = None,
    end_line: int | None = None,
    **fields: Any,
) -> Hit:
    """A hit with its collection and its context. `path` is as the index has it."""
    file = reader.index.files.at(path) if path and reader.settings.collections else None
    return Hit(
        path=path and refs.within_collection(path),
        line=line,
        end_line=end_line,
        collection=file.collection if file else refs.PROJECT,
        context=reader.contexts.of(path),
        **fields,
    )


def indexed_path(hit: Hit) -> str:
    """A hit's path as the index has it: with its collection, if that lies outside."""
    path = hit.path or ""
    return f"{refs.SCHEME}{hit.collection}/{path}" if refs.is_outside(hit.ref) else path


def span_hit(reader: Reader, span: Span, *, full: bool = False, **fields: Any) -> Hit:
    own: dict[str, Any] = {
        "ref": span.ref,
        "kind": span.kind.value,
        "line": span.line,
        "end_line": span.end_line,
        "title": span.signature or span.name or span.path.rpartition("/")[2],
        "symbol": span.name,
        "snippet": span.summary,
        "content": reader.text_of(span.location) if full else None,
    }
    return make_hit(reader, path=span.path, **own | fields)


def document_hit(reader: Reader, document: Document, **fields: Any) -> Hit:
    is_rule = document.tier is Tier.CONSTITUTIONAL
    sections = reader.index.documents.sections(document.file_id)
    own: dict[str, Any] = {
        "ref": document.path,
        "kind": HitKind.DOCUMENT.value,
        "line": 1,
        "end_line": document.lines,
        "title": document.title,
        "snippet": document.description,
        "source": document.source,
        "memory_type": "meta-cognitive"
        if is_rule
        else reader.settings.memory_type(document.source),
        "spec_folder": document.spec_folder,
        "tier": document.tier.value,
        "description": document.description,
        "sections": tuple(section.name for section in sections),
        "document_type": document.document_type,
        "spec_level": document.spec_level,
        "status": DecisionStatus.SUPERSEDED.value if document.successor else document.status,
        "successor": document.successor,
        "state": document.state and document.state.value,
    }
    return make_hit(reader, path=document.path, **own | fields)


def task_hit(reader: Reader, task: Passage, **fields: Any) -> Hit:
    """An unchecked box, or a TODO comment."""
    document = reader.index.documents.at(task.path)
    own: dict[str, Any] = {
        "ref": refs.of_lines(task.path, task.line, task.line),
        "kind": task.kind.value,
        "title": task.title,
        "line": task.line,
        "end_line": task.line,
        "spec_folder": document and document.spec_folder,
    }
    return make_hit(reader, path=task.path, **own | fields)


def note_hit(reader: Reader, key: int, **fields: Any) -> Hit:
    note = reader.index.notes.get_and_request_pins(key)
    own: dict[str, Any] = {
        "ref": reader.index.address_of(key) + note.ref,
        "kind": note.kind.value,
        "title": note.title,
        "snippet": note_snippet(note.body),
        "source": "note",
        "tier": note.tier.value,
        "status": note.status.value,
        "id": note.id,
        "state": note.state.value,
        "private": note.private,
        "revision": note.revision,
        "author": note.author,
        "date": note.created and note.created[:10],
    }
    return make_hit(reader, path=note.path, **own | fields)


def note_snippet(body: str) -> str:
    line = " ".join(body.split())
    return line if len(line) <= _NOTE_SNIPPET else f"{line[:_NOTE_SNIPPET]}…"


def commit_hit(reader: Reader, commit: Commit, **fields: Any) -> Hit:
    if "snippet" not in fields:
        fields["snippet"] = _excerpt_of(commit)
    own: dict[str, Any] = {
        "ref": reader.index.address_of(commit.id) + refs.of_commit(commit.sha),
        "kind": HitKind.COMMIT.value,
        "title": _title_of(commit),
        "author": commit.author,
        "date": time.strftime("%Y-%m-%d", time.gmtime(commit.time)),
    }
    return make_hit(reader, path=None, **own | fields)


@kept.by_arguments
def prose_of(commit: Commit) -> list[str]:
    """The sentences of its body, without trailers, templates, code and the like."""
    return [sentence.text for sentence in messages.sentences_of(commit.subject, commit.body)]


@kept.by_arguments
def _title_of(commit: Commit) -> str:
    title, _ = messages.split_message(commit.subject, commit.body)
    return title


@kept.by_arguments
def _excerpt_of(commit: Commit) -> str:
    return messages.excerpt(commit.subject, commit.body, characters=_COMMIT_SNIPPET)
