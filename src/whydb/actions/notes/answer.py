"""The operations on notes. Each writes a file, and then has the index take it in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

from whydb.actions.notes import editing, hints, stamping
from whydb.actions.notes.files import Pending
from whydb.actions.notes.result import SavedNote
from whydb.arguments import Help
from whydb.caps import Totals
from whydb.errors import InputError, OutdatedError
from whydb.index.notes import syncing, verdicts
from whydb.kinds import EdgeType, NoteKind, NoteStatus
from whydb.query.shared.locating import locate_note
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note
from whydb.session import foreign_pins
from whydb.session.session import Session
from whydb.storage import foreign_pins as stored_foreign_pins
from whydb.storage.connection import Db
from whydb.storage.gaps import Gaps

Id = Annotated[str, Help(metavar="ID")]
Pins = Annotated[
    Sequence[str], Help("Code that it is about: a symbol, lines, a section or a file.", "REF")
]
Anchors = Annotated[Sequence[str], Help("A rare term by which it should be found.", "TERM")]
Edges = Annotated[Sequence[str], Help(f"A link. Types: {', '.join(EdgeType)}.", "TYPE:REF")]
Checks = Annotated[
    Sequence[str], Help("contains:TEXT or absent:TEXT, of the pinned code.", "CHECK")
]
AllowSecret = Annotated[bool, Help("Keep text that looks like a key.")]
IfRevision = Annotated[
    str | None, Help("Change nothing unless the note still has this revision.", "REVISION")
]
_BODY = Help("The reasons.", "TEXT", from_stdin=True)
_KIND = Help("What sort of note it is.", choices=tuple(NoteKind))
_TIER = Help("critical, important, normal or temporary.", "TIER")
_NEIGHBOURS = 10
_NOTES_SETTLED = 20


def stamp(
    session: Session,
    title: str,
    *,
    body: Annotated[str, _BODY] = "",
    kind: Annotated[str, _KIND] = "decision",
    pins: Pins = (),
    staged: Annotated[bool, Help("Pin the symbols that are about to be committed.")] = False,
    anchors: Anchors = (),
    edges: Edges = (),
    checks: Checks = (),
    tier: Annotated[str, _TIER] = "normal",
    private: Annotated[bool, Help("Keep it where git cannot take it.")] = False,
    allow_secret: AllowSecret = False,
) -> SavedNote:
    """Write down a decision, a lesson, a task or a rule."""
    draft = stamping.Draft(
        title=title,
        body=body,
        kind=kind,
        tier=tier,
        pins=pins,
        staged=staged,
        anchors=anchors,
        edges=edges,
        checks=checks,
        private=private,
        allow_secret=allow_secret,
    )
    needs_current_index = bool(pins or staged or edges)

    def write() -> stamping.Stamped:
        with session.snapshot(refresh=session.context.refresh or needs_current_index) as db:
            reader = session.reader(db)
            stamped = stamping.stamp(reader, draft)
        session.warnings += reader.warnings
        return stamped

    stamped = session.surviving_damage(write)

    def take_in() -> SavedNote:
        with session.writing() as db:
            note = _take_in(session, db, stamped.id, stamped.file)
            saved, reader = _with_neighbours(session, db, note), session.reader(db)
            return replace(
                saved,
                suggested_pins=() if note.pins else hints.pins_for(reader.index, note),
                similar=hints.similar_to(reader, note),
            )

    return session.surviving_damage(take_in)


def edit_note(
    session: Session,
    ref: Id,
    *,
    title: Annotated[str | None, Help("A new title.", "TEXT")] = None,
    body: Annotated[str | None, _BODY] = None,
    kind: Annotated[str | None, _KIND] = None,
    tier: Annotated[str | None, _TIER] = None,
    status: Annotated[str | None, Help("active, done or retired.", "STATUS")] = None,
    pins: Pins = (),
    anchors: Anchors = (),
    edges: Edges = (),
    checks: Checks = (),
    drop: Annotated[Sequence[str], Help("Take out a pin, anchor, edge or check.", "ITEM")] = (),
    allow_secret: AllowSecret = False,
    if_revision: IfRevision = None,
) -> SavedNote:
    """Change a note. Pins, anchors, edges and checks are added to those that it has."""
    wanted = editing.Edit(
        title=title,
        body=body,
        kind=kind,
        tier=tier,
        status=status,
        pins=pins,
        anchors=anchors,
        edges=edges,
        checks=checks,
        drop=drop,
        allow_secret=allow_secret,
    )
    change = partial(editing.edit, wanted=wanted)
    return _change(session, [_Target(ref, if_revision)], change, adds_pins=bool(pins))


def confirm(
    session: Session,
    ref: Annotated[Sequence[str], Help(metavar="ID")],
    *,
    if_revision: IfRevision = None,
) -> SavedNote:
    """Say that notes still hold, and pin them to their code as that is now.

    If one of them cannot be confirmed, none is. For several, give a revision for each, with
    commas between them.
    """
    if not ref:
        raise InputError("Give the id of a note to confirm.")
    revisions = [None] * len(ref) if if_revision is None else if_revision.split(",")
    if len(revisions) != len(ref):
        raise InputError(
            f"Give a revision for each of the {len(ref)} note(s), with commas between."
        )
    return _change(session, list(map(_Target, ref, revisions)), editing.confirm)


def retire(session: Session, ref: Id, *, if_revision: IfRevision = None) -> SavedNote:
    """Take a note out of the default answers. Its file stays."""
    return edit_note(session, ref, status=NoteStatus.RETIRED, if_revision=if_revision)


def done(session: Session, ref: Id, *, if_revision: IfRevision = None) -> SavedNote:
    """Close a task."""
    return edit_note(session, ref, status=NoteStatus.DONE, if_revision=if_revision)


class _Target(NamedTuple):
    ref: str
    if_revision: str | None


def _change(
    session: Session,
    targets: Sequence[_Target],
    change: Callable[[Reader, Note], Pending],
    *,
    adds_pins: bool = False,
) -> SavedNote:
    """Look, check and write under the writer's lock, so that of two edits neither is lost."""

    def attempt() -> SavedNote:
        session.catch_up()
        with session.writing(refresh=True) as db:
            reader = session.reader(db)
            notes = [_current(db, reader, target) for target in targets]
            pending = {note.id: change(reader, note) for note in notes}
            session.warnings += reader.warnings
            for each in pending.values():
                each.write()
                if each.lost:
                    listed = ", ".join(f"`{item}`" for item in each.lost)
                    session.warnings.append(f"These went with what was dropped: {listed}.")
            first, *others = (_take_in(session, db, id, each.file) for id, each in pending.items())
            if adds_pins:
                return _with_neighbours(session, db, first)
            return SavedNote(**vars(first), others=tuple(others) or None)

    return session.surviving_damage(attempt)


def _current(db: Db, reader: Reader, target: _Target) -> Note:
    stored = locate_note(reader, target.ref)
    if not stored.settled:
        verdicts.settle(db, reader.checkout, [stored.key])
    note = load_note(reader, stored.key)
    if target.if_revision not in (None, note.revision):
        raise _outdated(note, target.if_revision)
    return note


def _outdated(note: Note, given: str) -> OutdatedError:
    return OutdatedError(
        f"{note.ref} or its code has changed since revision {given[:40]!r}, so nothing was "
        "written. Look at it again, and give the revision that it has then."
    )


def _take_in(session: Session, db: Db, note_id: str, file: Path) -> Note:
    """Index a note's file, and warn of the checks that fail."""
    syncing.sync_file(db, session.checkout, str(file))
    if stored_foreign_pins.exist(db):
        foreign_pins.judge(session, db)
    reader = session.reader(db)
    note = load_note(reader, locate_note(reader, note_id).key)
    for check in note.checks:
        if not check.passes:
            session.warnings.append(
                f"The check {check.type}:{check.text} fails as the code is now."
            )
    return note


def _with_neighbours(session: Session, db: Db, note: Note) -> SavedNote:
    """The note, with the others on its code. Those in commit messages may need their pins first."""
    gaps, totals = Gaps(), Totals()
    found = hints.on_same_code(session.reader(db, gaps), note)
    if gaps.notes:
        verdicts.settle(db, session.checkout, list(gaps.notes)[:_NOTES_SETTLED])
        gaps = Gaps()
        found = hints.on_same_code(session.reader(db, gaps), note)
        session.warnings += gaps.warnings()
    shown = totals.cut("on_same_code", found, _NEIGHBOURS)
    return SavedNote(**vars(note), on_same_code=shown, totals=totals)
