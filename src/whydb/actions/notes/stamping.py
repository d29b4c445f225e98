"""Write a new note."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from whydb.actions.notes import fields, files, hints
from whydb.actions.notes.pinner import Pinner
from whydb.arguments import check_text
from whydb.errors import one_of
from whydb.kinds import NoteKind, Tier
from whydb.query.shared.reader import Reader
from whydb.sources import private_folders
from whydb.sources.checkout import Checkout
from whydb.sources.notes.records import WrittenNote, timestamp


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


class Stamped(NamedTuple):
    id: str
    file: Path


def stamp(reader: Reader, draft: Draft) -> Stamped:
    """Everything is checked before anything is written."""
    pinner, checkout = Pinner(reader), reader.checkout
    note = WrittenNote(
        id=files.new_id(),
        title=fields.title(draft.title),
        body=fields.body(draft.body),
        kind=one_of(draft.kind, NoteKind, "kind"),
        tier=one_of(draft.tier, Tier, "tier"),
        author=_author(checkout),
        created=timestamp(time.time()),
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
        note = note._replace(anchors=hints.anchors_for(note.title, note.body))
    pending = files.created(checkout, note, draft.private)
    pending.write()
    if draft.private:
        private_folders.record_owner(checkout)
    if (
        checkout.has_git
        and not draft.private
        and checkout.git.attempt("check-ignore", "--", str(pending.file))
    ):
        reader.warn("Git ignores .whydb/notes/, so the team will not get this note.")
    return Stamped(note.id, pending.file)


def _author(checkout: Checkout) -> str:
    """The name that git would put on a commit."""
    identity = checkout.git.attempt("var", "GIT_AUTHOR_IDENT") if checkout.has_git else None
    return check_text((identity or b"").decode(errors="replace"), "name").partition("<")[0].strip()
