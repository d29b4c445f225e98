"""Write a new note."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from whydb.errors import one_of
from whydb.kinds import NoteKind, Tier
from whydb.notes import fields, files, hints
from whydb.notes.pinner import Pinner
from whydb.query.notes import find_note, load
from whydb.query.reader import Reader, check_text
from whydb.results.notes import SavedNote
from whydb.sources.checkout import Checkout
from whydb.sources.notes.records import WrittenNote


class Draft(NamedTuple):
    """A note as it was asked for."""

    title: str
    body: str
    kind: str
    tier: str
    pins: Sequence[str]
    staged: bool
    anchors: Sequence[str]
    edges: Sequence[str]
    checks: Sequence[str]
    private: bool
    allow_secret: bool


def stamp(reader: Reader, draft: Draft) -> tuple[str, Path]:
    """The new note's id and file. Everything is checked before anything is written."""
    pinner = Pinner(reader)
    note = WrittenNote(
        id=files.new_id(),
        title=fields.title(draft.title),
        body=fields.body(draft.body),
        kind=one_of(draft.kind, NoteKind, "kind"),
        tier=one_of(draft.tier, Tier, "tier"),
        author=_author(reader.checkout),
        created=now(),
        anchors=fields.anchors(draft.anchors),
        edges=fields.edges(reader, draft.edges, draft.private),
        checks=fields.checks(draft.checks),
    )
    pins = [*pinner.named(draft.pins), *(pinner.staged() if draft.staged else ())]
    note = note._replace(pins=tuple({pin.ref: pin for pin in pins}.values()))
    fields.refuse_if_unsound(reader, note)
    if not (draft.private or draft.allow_secret):
        fields.refuse_credentials(note)
    if not note.anchors:
        note = note._replace(anchors=hints.anchors_for(reader.db, note.title, note.body))
    file = files.create(reader.checkout, note, draft.private)
    checkout = reader.checkout
    if (
        checkout.has_git
        and not draft.private
        and checkout.git.attempt("check-ignore", "--", str(file))
    ):
        reader.warn("Git ignores .whydb/notes/, so the team will not get this note.")
    return note.id, file


def saved(reader: Reader, note_id: str, new: bool) -> SavedNote:
    """A note that the index has just taken in, with what its author should know."""
    (note,) = load(reader, [find_note(reader, note_id)])
    for check in note.checks:
        if not check.passes:
            reader.warn(f"The check {check.type}:{check.text} fails as the code is now.")
    return SavedNote(
        **vars(note),
        suggested_pins=hints.pins_for(reader.db, note.anchors) if new and not note.pins else (),
        similar=hints.similar_to(reader, note) if new else (),
    )


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def _author(checkout: Checkout) -> str:
    """The name that git would put on a commit."""
    identity = checkout.git.attempt("var", "GIT_AUTHOR_IDENT") if checkout.has_git else None
    return check_text((identity or b"").decode(errors="replace"), "name").partition("<")[0].strip()
