"""A note with all that is needed to judge it, and the queue of those that wait for that."""

from dataclasses import dataclass, replace

from whydb.arguments import check_limit
from whydb.caps import Totals
from whydb.kinds import State
from whydb.query.drift.answer import drift
from whydb.query.drift.diffs import Differ
from whydb.query.drift.owners import Owner
from whydb.query.drift.replacements import Replacement, replacements
from whydb.query.page.titles import title_of
from whydb.query.shared.locating import locate_note
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.render.markup import colouring, documents
from whydb.render.markup.elements import Content
from whydb.results.base import Record, Result
from whydb.results.notes import Note, PinState
from whydb.results.problem import Problem

_LINES_OF_PINNED_CODE = 24


@dataclass(frozen=True, kw_only=True)
class PinnedCode(Record):
    """The start of the code of a pin that has no diff to show."""

    line: int
    lines: tuple[colouring.Line, ...]


@dataclass(frozen=True, kw_only=True)
class Card(Record):
    """The mappings go by the refs of `owner`'s pins and edges."""

    owner: Owner
    rendered: tuple[Content, ...]  # A note's body.
    titles: dict[str, str]
    code: dict[str, PinnedCode]
    replacements: dict[str, list[Replacement]]


@dataclass(frozen=True, kw_only=True)
class OpenNote(Result):
    card: Card


@dataclass(frozen=True, kw_only=True)
class Queue(Result):
    """Dead references are asked for apart, since they take longer to find."""

    cards: tuple[Card, ...]
    problems: tuple[Problem, ...]


def open_note(reader: Reader, ref: str) -> OpenNote:
    note = load_note(reader, locate_note(reader, ref).key)
    return OpenNote(card=_card(reader, Differ(reader), note))


def queue(reader: Reader, *, limit: int = 10, cards: bool = True) -> Queue:
    """The notes and documents that are not fresh, the worst first. Without `cards`, their count."""
    found, totals, differ = drift(reader), Totals(), Differ(reader)
    owners: list[Owner] = [*found.notes, *found.documents]
    waiting = [owner for owner in owners if owner.state not in (State.FRESH, State.UNPINNED)]
    shown = totals.cut("cards", waiting, check_limit(limit) if cards else 0)
    totals["notes"] = len(found.notes)
    return Queue(
        cards=tuple(_card(reader, differ, owner) for owner in shown),
        problems=found.problems,
        totals=totals,
    )


def _card(reader: Reader, differ: Differ, owner: Owner) -> Card:
    explained = replace(owner, pins=differ.explained(owner))
    note = owner if isinstance(owner, Note) else None
    return Card(
        owner=explained,
        rendered=documents.of_note(None if note.private else note.path, note.body) if note else (),
        titles={edge.ref: title_of(reader, edge.ref) for edge in note.edges} if note else {},
        code={pin.ref: _code(reader, pin) for pin in explained.pins if pin.now and not pin.diff},
        replacements=replacements(reader, differ, owner),
    )


def _code(reader: Reader, pin: PinState) -> PinnedCode:
    lines, first = colouring.of_file(pin.path, reader.text(pin.path) or ""), pin.line or 1
    pinned = lines[first - 1 : pin.end_line]
    return PinnedCode(line=first, lines=tuple(pinned[:_LINES_OF_PINNED_CODE]))
