"""Report the state of every note, and decide `drift --check`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help
from whydb.deferred import deferred
from whydb.kinds import STALE, NoteKind, NoteStatus, State, worst_first
from whydb.query.drift.result import Drift, PinnedDocument
from whydb.query.shared.notes import load_note, pin_states
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note
from whydb.results.problem import Problem
from whydb.storage.files import ProblemOrigin
from whydb.storage.notes import StoredNote

if TYPE_CHECKING:
    from whydb.query.drift import diffs
    from whydb.query.drift import since as changes
else:
    diffs = deferred("whydb.query.drift.diffs")
    changes = deferred("whydb.query.drift.since")


def drift(
    reader: Reader,
    *,
    check: Annotated[bool, Help("Exit 1 if a team note is stale or does not parse.")] = False,
    since: Annotated[str | None, Help("Only what the change from REV made stale.", "REV")] = None,
    diff: Annotated[bool, Help("Show what changed, and which commits did it.")] = False,
    private: bool = True,
) -> Drift:
    """Show the notes whose code no longer says what it said.

    The result has every active note with its state, worst first. A check looks only at what the
    whole team has and can mend in a note file, tasks aside, and sets `passed`.
    """
    for_team = check or not private
    notes = _notes(reader, check, for_team)
    documents = [] if check else _documents(reader)
    problems = _problems(reader, for_team)
    if since is not None:
        change = changes.ChangeSince(reader, since)
        notes = [note for note in notes if change.made_stale(note)]
        documents = [document for document in documents if change.made_stale(document)]
        problems = [problem for problem in problems if problem.path in change.files]
    if diff:
        differ = diffs.Differ(reader)
        notes = [replace(note, pins=differ.explained(note)) for note in notes]
        documents = [replace(each, pins=differ.explained(each)) for each in documents]
    if unknown := sum(note.state == State.UNKNOWN for note in notes):
        reader.warn(f"{unknown} note(s) could not be judged, and may be stale.")
    return Drift(
        notes=tuple(sorted(notes, key=lambda note: worst_first(note.state))),
        documents=tuple(sorted(documents, key=lambda document: worst_first(document.state))),
        problems=tuple(problems),
        passed=not (problems or any(note.state in STALE for note in notes)) if check else None,
        totals={"notes": len(notes), "documents": len(documents)},
    )


def _notes(reader: Reader, check: bool, for_team: bool) -> list[Note]:
    """The oldest first."""
    stored = reader.index.notes.active()
    if check:
        stored += [
            note for note in reader.index.notes.superseded() if _is_in_force_for_team(reader, note)
        ]
        stored = [note for note in stored if note.path and note.kind is not NoteKind.TASK]
    stored.sort(key=lambda note: (note.created or "", note.id))
    if not for_team:
        return [load_note(reader, note.key) for note in stored]
    notes = (load_note(reader, note.key) for note in stored if not note.private)
    return [replace(note, status=NoteStatus.ACTIVE.value, successor=None) for note in notes]


def _is_in_force_for_team(reader: Reader, superseded: StoredNote) -> bool:
    """What a private note supersedes still holds for everyone else."""
    successor = reader.index.notes.with_id(superseded.successor or "")
    return bool(successor and successor.private) and superseded.written_status is NoteStatus.ACTIVE


def _documents(reader: Reader) -> list[PinnedDocument]:
    documents = reader.index.documents
    return [
        PinnedDocument(
            ref=document.path,
            title=document.title,
            state=document.state.value,
            pins=pin_states(documents.pins(document.file_id)),
        )
        for document in documents.pinned()
        if document.state and not document.retired and document.status != "rejected"
    ]


def _problems(reader: Reader, for_team: bool) -> list[Problem]:
    return [
        Problem(each.path, each.line, each.message)
        for each in reader.index.files.problems([ProblemOrigin.NOTE, ProblemOrigin.NOTE_ID])
        if not for_team or each.path.startswith(".whydb/notes/")
    ]
