"""Change a note that exists: edit, confirm, retire, or mark as done."""

import os
import time
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

from whydb.actions.notes import fields, files
from whydb.actions.notes.pinner import Pinner
from whydb.errors import InputError, OutdatedError, did_you_mean, one_of
from whydb.kinds import NoteKind, NoteStatus, State, Tier
from whydb.query.shared.locating import locate_note
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note
from whydb.sources.notes.records import Pin, WrittenNote, timestamp, unpack

T = TypeVar("T")


class Edit(NamedTuple):
    """None leaves a field as it is. The lists are added; `drop` names items to take out."""

    title: str | None = None
    body: str | None = None
    kind: str | None = None
    tier: str | None = None
    status: str | None = None
    pins: Sequence[str] = ()
    anchors: Sequence[str] = ()
    edges: Sequence[str] = ()
    checks: Sequence[str] = ()
    drop: Sequence[str] = ()
    allow_secret: bool = False

    @property
    def is_empty(self) -> bool:
        replaced = (self.title, self.body, self.kind, self.tier, self.status)
        listed = (self.pins, self.anchors, self.edges, self.checks, self.drop)
        return all(value is None for value in replaced) and not any(listed)


def edit(reader: Reader, note: Note, wanted: Edit) -> files.Pending:
    """Pins that are not named keep their fingerprints, so an edit never confirms."""
    if wanted.is_empty:
        raise InputError("There is nothing to change. Give a new title, body, pin or the like.")
    pins = Pinner(reader).named(wanted.pins)
    edges = fields.edges(reader, wanted.edges, note.private)

    def edited(old: WrittenNote) -> WrittenNote:
        kept = _without(old, note, wanted.drop)
        new = old._replace(
            title=old.title if wanted.title is None else fields.title(wanted.title),
            body=old.body if wanted.body is None else fields.body(wanted.body),
            kind=old.kind if wanted.kind is None else one_of(wanted.kind, NoteKind, "kind"),
            tier=old.tier if wanted.tier is None else one_of(wanted.tier, Tier, "tier"),
            status=old.status if wanted.status is None else _status(wanted.status, note),
            anchors=_merged(old.anchors, kept.anchors, fields.anchors(wanted.anchors)),
            edges=_merged(old.edges, kept.edges, edges),
            checks=_merged(old.checks, kept.checks, fields.checks(wanted.checks)),
            pins=_merged(_repointed(old.pins, kept.pins, pins), kept.pins, pins, attrgetter("ref")),
        )
        if new.status is NoteStatus.DONE and new.kind is not NoteKind.TASK:
            raise InputError(f"{note.ref} is a {new.kind}, and only a task can be done. Retire it.")
        fields.refuse_if_unsound(reader, new)
        if not (note.private or wanted.allow_secret):
            fields.refuse_credentials(new, old)
        return new

    return _save(reader, note, edited)


def confirm(reader: Reader, note: Note) -> files.Pending:
    """Pin the note again, to its code as that is now and where that is now."""
    mend = f"`whydb note edit {note.id}"
    if note.status != NoteStatus.ACTIVE:
        raise InputError(f"{note.ref} is {note.status}, so there is nothing to confirm.")
    if not note.pins:
        raise InputError(f"{note.ref} has no pin to confirm. Add one with {mend} --pin REF`.")
    for pin in note.pins:
        if pin.now is None:
            cause = pin.reason or "It is gone."
            raise InputError(
                f"{pin.ref} cannot be confirmed. {cause} Use {mend} --drop {pin.ref} --pin REF`, "
                "or retire the note."
            )
    for check in note.checks:
        if not check.passes:
            named = f"{check.type}:{check.text}"
            raise InputError(
                f"The check {named!r} fails. Mend the code, or use {mend} --drop CHECK`."
            )
    pinner = Pinner(reader)
    pins = tuple(pinner.again(pin.now) for pin in note.pins if pin.now)
    for fresh in pins:
        home, ref = reader.clone_at(fresh.ref) or (reader, fresh.ref)
        file = home.index.files.at(home.resolver.parse(ref).path)
        if file and file.blob != fresh.blob:  # An editor does not wait for the writer's lock.
            raise OutdatedError(f"{file.path} was changed meanwhile. Look at {note.ref} again.")

    def confirmed(old: WrittenNote) -> WrittenNote:
        return old._replace(pins=pins, confirmed=timestamp(time.time()))

    return _save(reader, note, confirmed, repins=True)


def _merged(
    old: Sequence[T], kept: Sequence[T], given: Sequence[T], name: Callable[[T], str] = str
) -> tuple[T, ...]:
    """An item that is given again stays in its place, even if dropped, and so keeps its comment."""
    named = {name(item): item for item in given}
    staying = [named.get(name(item), item) for item in old if name(item) in named or item in kept]
    return (*staying, *(item for item in named.values() if item not in staying))


def _repointed(old: Sequence[Pin], kept: Sequence[Pin], given: Sequence[Pin]) -> Sequence[Pin]:
    """If one pin goes and one comes, the new one takes its place."""
    named, held = {pin.ref: pin for pin in given}, {pin.ref for pin in old}
    going = [pin for pin in old if pin not in kept and pin.ref not in named]
    coming = [pin for ref, pin in named.items() if ref not in held]
    if len(going) == len(coming) == 1:
        return [coming[0] if pin in going else pin for pin in old]
    return old


def _status(status: str, note: Note) -> NoteStatus:
    wanted = one_of(status, (NoteStatus.ACTIVE, NoteStatus.DONE, NoteStatus.RETIRED), "status")
    if wanted is NoteStatus.ACTIVE and note.successor:
        raise InputError(f"{note.successor} supersedes {note.ref}. Drop that edge first.")
    return wanted


def _without(note: WrittenNote, shown: Note, items: Sequence[str]) -> WrittenNote:
    """A pin may be named as it was stamped, or by where it is now."""
    stamped = {pin.now: pin.ref for pin in shown.pins if pin.now}
    held = {*(pin.ref for pin in note.pins), *note.anchors, *map(str, note.edges + note.checks)}
    dropped = {item if item in held else stamped.get(item, item) for item in items}
    for item in dropped - held:
        hint = did_you_mean(item, held) or f" It has: {', '.join(sorted(held)) or 'none'}."
        raise InputError(f"{shown.ref} has no pin, anchor, edge or check {item!r}.{hint}")
    return note._replace(
        pins=tuple(pin for pin in note.pins if pin.ref not in dropped),
        anchors=tuple(anchor for anchor in note.anchors if anchor not in dropped),
        edges=tuple(edge for edge in note.edges if str(edge) not in dropped),
        checks=tuple(check for check in note.checks if str(check) not in dropped),
    )


def _save(
    reader: Reader,
    note: Note,
    change: Callable[[WrittenNote], WrittenNote],
    *,
    repins: bool = False,
) -> files.Pending:
    """A commit cannot be edited, so its note gets a file with the same id, which wins over it."""
    if note.path:
        file = reader.checkout.root / note.path
        if not os.path.lexists(file):
            raise InputError(f"{note.path} is not checked out: `git sparse-checkout add .whydb`.")
        return files.changed(file, note, change, repins=repins)
    written = unpack(locate_note(reader, note.id).record)
    pinner = Pinner(reader)
    # Those that can be are pinned in full, so that the file owes nothing to the commit.
    pins = (
        pinner.again(state.now) if state.now and state.state == State.FRESH else pin
        for pin, state in zip(written.pins, note.pins, strict=True)
    )
    written = written._replace(body=note.body, anchors=note.anchors, pins=tuple(pins))
    return files.created(reader.checkout, change(written), private=False)
