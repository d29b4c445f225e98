"""Report the state of every note, and decide `drift --check`."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help
from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.kinds import STALE, NoteKind, NoteStatus, State, worst_first
from whydb.query.drift.result import Drift, PinnedDocument
from whydb.query.shared.locating import locate_note
from whydb.query.shared.notes import load_note, pin_states
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import withheld_paths
from whydb.refs import TEAM_NOTES
from whydb.results.notes import Note
from whydb.results.problem import Problem
from whydb.sources.documents.statuses import DecisionStatus
from whydb.storage.files import ProblemOrigin
from whydb.storage.notes import StoredNote

if TYPE_CHECKING:
    from whydb.query.drift import blind_spots, diffs
    from whydb.query.drift import references as in_prose
    from whydb.query.drift import since as blaming
else:
    blind_spots = deferred("whydb.query.drift.blind_spots")
    diffs = deferred("whydb.query.drift.diffs")
    in_prose = deferred("whydb.query.drift.references")
    blaming = deferred("whydb.query.drift.since")

_OF_WHAT_IS_WRITTEN = (ProblemOrigin.NOTE, ProblemOrigin.NOTE_ID, ProblemOrigin.UNPARSED_NOTE)
_OF_READING = (ProblemOrigin.UNREAD_NOTE, ProblemOrigin.NOTE_FOLDER)  # These may hide any change.


def drift(
    reader: Reader,
    *,
    check: Annotated[bool, Help("Exit 1 if a team note is stale or cannot be checked.")] = False,
    since: Annotated[str | None, Help("Only what the change from REV made stale.", "REV")] = None,
    diff: Annotated[bool, Help("Show what changed, and which commits did it.")] = False,
    notes: Annotated[Sequence[str], Help("Only this note.", "ID")] = (),
    references: Annotated[
        bool, Help("Also find names and paths in documents and notes that the project has lost.")
    ] = False,
    private: bool = True,
) -> Drift:
    """Show the notes whose code no longer says what it said.

    The result has every active note with its state, worst first. A check looks only at what the
    whole team has and can mend in a note file, tasks aside, and sets `passed`. Dead references
    fail it only where they are asked for.
    """
    for_team = check or not private
    named = {locate_note(reader, ref).id for ref in notes}
    judged = [note for note in _notes(reader, check, for_team) if not named or note.id in named]
    if left_out := named.difference(note.id for note in judged):
        raise InputError(f"note:{min(left_out)} is not one of the notes that this drift judges.")
    withheld = withheld_paths(reader, private=not for_team)
    documents = [] if check or named else [d for d in _documents(reader) if d.ref not in withheld]
    change = None if since is None else blaming.ChangeSince(reader, since)
    problems = _problems(reader, _OF_WHAT_IS_WRITTEN, for_team)
    unseen = _problems(reader, _OF_READING, for_team)
    if check:
        unseen += blind_spots.problems(reader, judged, change.changed if change else None)
    if change:
        judged = [note for note in judged if change.made_stale(note)]
        documents = [document for document in documents if change.made_stale(document)]
        problems = [problem for problem in problems if change.changed.may_hold(problem.path)]
    problems += unseen
    if diff:
        differ = diffs.Differ(reader)
        judged = [replace(note, pins=differ.explained(note)) for note in judged]
        documents = [replace(each, pins=differ.explained(each)) for each in documents]
    totals = {"notes": len(judged), "documents": len(documents)}
    dead = None
    if references:
        base = change.base if change else None
        checked = in_prose.checked(reader, base=base, note_ids=named, private=not for_team)
        dead, totals["references"] = tuple(checked.dead), len(checked.dead)
        problems += checked.problems
    has_stale_note = any(note.state in STALE for note in judged)
    passed = not (problems or dead or has_stale_note) if check else None
    _warn_of_unknown(reader, judged, passed)
    return Drift(
        notes=tuple(sorted(judged, key=lambda note: worst_first(note.state))),
        documents=tuple(sorted(documents, key=lambda document: worst_first(document.state))),
        problems=tuple(problems),
        references=dead,
        passed=passed,
        totals=totals,
    )


def _warn_of_unknown(reader: Reader, notes: list[Note], passed: bool | None) -> None:
    if unknown := [note for note in notes if note.state == State.UNKNOWN]:
        reasons = sorted({pin.reason for note in unknown for pin in note.pins if pin.reason})
        warning = f"{len(unknown)} note(s) could not be judged, and may be stale."
        if passed:
            warning = (
                f"{len(unknown)} unknown note(s) pass, since git's copy of their code is as pinned,"
                " they are not committed yet, or their repository is not here."
            )
        reader.warn(" ".join([warning, *reasons]))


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
        if document.state and not document.retired and document.status != DecisionStatus.REJECTED
    ]


def _problems(reader: Reader, origins: Collection[ProblemOrigin], for_team: bool) -> list[Problem]:
    return [
        Problem(each.path, each.line, each.message)
        for each in reader.index.files.problems(origins)
        if not for_team or f"{each.path}/".startswith(TEAM_NOTES)
    ]
