"""The rules, notes, documents and tasks that are tied to a piece of code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.kinds import STALE, EdgeType, NoteKind, NoteStatus, PassageKind
from whydb.query.shared import edges
from whydb.query.shared.edges import Link
from whydb.query.shared.hits import document_hit, note_hit, task_hit
from whydb.query.shared.locating import file_of
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.query.shared.rules import rules
from whydb.query.shared.visibility import hidden_documents
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit, HitKind

_TASK_KINDS = (NoteKind.TASK, PassageKind.CHECKBOX, PassageKind.TODO)
_LINES_ABOVE = 2  # A TODO comment may stand this far above the code that it is about.


class Attached(NamedTuple):
    rules: list[Hit]
    notes: list[Hit]  # Warnings first.
    tasks: list[Hit]
    commits: list[Hit]  # Those that an edge names.


def attached(
    reader: Reader, subjects: Sequence[Location], links: Sequence[Link], private: bool = True
) -> Attached:
    keys = dict.fromkeys(key for code in subjects for key in edges.notes_on(reader, code))
    hidden = hidden_documents(reader, private=private)
    found = [
        *(note_hit(reader, key) for key in keys),
        *filter(None, (edges.knowledge_hit(reader, link) for link in links)),
        *(hit for code in subjects for hit in _written_about(reader, code, hidden)),
    ]
    standing = rules(reader, subjects, private=private)
    first_by_ref: dict[str, Hit] = {}
    for hit in found:
        first_by_ref.setdefault(hit.ref, hit)
    for rule in standing:
        first_by_ref.pop(rule.ref, None)
    warnings = {link.note for link in links if link.type is EdgeType.WARNS_ABOUT}
    shown = sorted(
        (hit for hit in first_by_ref.values() if private or not hit.private),
        key=lambda hit: (
            hit.ref not in warnings,
            hit.state not in STALE,
            hit.kind != NoteKind.LESSON,
        ),
    )
    tasks = [hit for hit in shown if hit.kind in _TASK_KINDS]
    return Attached(
        rules=standing,
        notes=[hit for hit in shown if hit.kind not in (*_TASK_KINDS, HitKind.COMMIT)],
        tasks=[hit for hit in tasks if hit.status in (None, NoteStatus.ACTIVE)],
        commits=[hit for hit in shown if hit.kind == HitKind.COMMIT],
    )


def _written_about(reader: Reader, code: Location, hidden: set[int]) -> Iterator[Hit]:
    """Documents that pin or name the code, and the open boxes and TODO comments about it."""
    index, file = reader.index, file_of(reader, code)
    for document in index.documents.pinned_to(code):
        if document.file_id not in hidden:
            yield document_hit(reader, document)
    for task in index.passages.tasks_in(file.id):
        if code.line - _LINES_ABOVE <= task.line <= code.end_line:
            yield task_hit(reader, task)
    if index.passages.has_mentions():
        yield from _mentioning(reader, _names_in_prose(reader, code), file.id, hidden)


def _mentioning(reader: Reader, names: list[str], own_file: int, hidden: set[int]) -> Iterator[Hit]:
    """Each task that spells one of the names, and then each other document that does, once."""
    spelt: dict[int, str] = {}
    for mention in reader.index.passages.mentions_of(names):
        spelt.setdefault(mention.passage_id, mention.name)
    passages = [p for p in reader.index.passages.with_ids(spelt) if p.file_id not in hidden]
    kinds = [PassageKind.TODO, PassageKind.CHECKBOX, PassageKind.PROSE]
    seen = {own_file}
    for passage in sorted(passages, key=lambda p: (kinds.index(p.kind), p.path, p.line)):
        if passage.kind is not PassageKind.PROSE:
            yield task_hit(reader, passage)
        elif passage.file_id not in seen:
            yield document_hit(
                reader,
                reader.index.documents.get(passage.file_id),
                via=str(Reason(Why.NAMES, names=spelt[passage.id])),
                ref=f"{passage.path}#{passage.section}" if passage.section else passage.path,
                line=passage.line,
                end_line=passage.end_line,
            )
        seen.add(passage.file_id)


def _names_in_prose(reader: Reader, code: Location) -> list[str]:
    """What prose may call the code by: only names that nothing else in the project has."""
    names = []
    for span in reader.index.symbols.inside(code):
        names.append(span.ref)
        if not reader.index.symbols.is_defined_elsewhere(span):
            names += [span.name, span.short]
        elif span.parent:
            names.append(span.name)
    if code.kind is not RefKind.SYMBOL:
        *folders, file_name = code.path.split("/")
        names += ["/".join([*folders[start:], file_name]) for start in range(len(folders))]
        if not folders or len(reader.index.files.named(file_name)) == 1:
            names.append(file_name)
    return names
