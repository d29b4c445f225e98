"""The dead references in the queue, each with the line that holds it."""

from dataclasses import dataclass

from whydb import refs
from whydb.query.drift.references import checked
from whydb.query.page.titles import title_of
from whydb.query.shared.locating import locate_note
from whydb.query.shared.reader import Reader
from whydb.results.base import Record, Result
from whydb.results.references import DeadReference


@dataclass(frozen=True, kw_only=True)
class QuotedReference(Record):
    reference: DeadReference
    title: str  # Of the document or the note.
    quote: str
    commit_title: str | None


@dataclass(frozen=True, kw_only=True)
class DeadReferences(Result):
    references: tuple[QuotedReference, ...]


def dead_references(reader: Reader) -> DeadReferences:
    """Without git there is no past, and so nothing that the project has lost."""
    if not reader.checkout.has_git:
        return DeadReferences(references=())
    found = checked(reader, base=None, note_ids=(), private=True)
    reader.warnings += [problem.message for problem in found.problems]
    return DeadReferences(references=tuple(_quoted(reader, each) for each in found.dead))


def _quoted(reader: Reader, dead: DeadReference) -> QuotedReference:
    location = reader.resolver.resolve(dead.commit).found if dead.commit else None
    commit = reader.index.history.with_sha(location.name) if location else None
    return QuotedReference(
        reference=dead,
        title=title_of(reader, dead.ref),
        quote=_quote(reader, dead).strip(),
        commit_title=commit.subject if commit else None,
    )


def _quote(reader: Reader, dead: DeadReference) -> str:
    if not dead.ref.startswith(refs.NOTE_PREFIX):
        return reader.excerpt(dead.ref, dead.line, dead.line)
    note = locate_note(reader, dead.ref)
    lines = [*note.body.split("\n"), note.title]
    return next((line for line in lines if dead.text in line), dead.text)
