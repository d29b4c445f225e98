"""A note, and the verdicts on its pins, as lines of text."""

from collections.abc import Iterator, Sequence

from whydb.caps import cap
from whydb.kinds import NoteStatus, State, worst_first
from whydb.render import hits
from whydb.render.safe import name, one_line, quoted
from whydb.results.notes import Check, Note, PinState

_DIFF_LINES = 80
_PINS_SHOWN = 6


def describe(note: Note, every_pin: bool = False) -> str:
    shown = details(note.pins, note.checks, every_pin=every_pin or note.state == State.BROKEN)
    return "\n  ".join([headline(note), *shown])


def headline(note: Note) -> str:
    labels = [hits.state(note.state), note.kind]
    if note.private:
        labels.append("private")
    if note.status != NoteStatus.ACTIVE:
        labels.append(note.status)
    if note.successor:
        labels.append(f"by {note.successor}")
    return f"{note.ref}  {' '.join(filter(None, labels))}  {quoted(note.title)}"


def details(
    pins: Sequence[PinState], checks: Sequence[Check] = (), every_pin: bool = False
) -> Iterator[str]:
    """The checks that fail, and the pins that are not fresh."""
    yield from (
        f"fails {check.type}:{one_line(check.text)}" for check in checks if not check.passes
    )
    pins = [pin for pin in pins if every_pin or pin.state != State.FRESH]
    pins.sort(key=lambda pin: worst_first(pin.state))
    most = max(_PINS_SHOWN, sum(pin.diff is not None for pin in pins))
    ending: list[str] = []
    for pin in cap(pins, most, lambda kept, total: ending.append(f"and {total - kept} more pins")):
        yield from _pin(pin)
    yield from ending


def _pin(pin: PinState) -> Iterator[str]:
    moved = f" (was {name(pin.ref)})" if pin.now and pin.now != pin.ref else ""
    yield f"{pin.state} {name(pin.now or pin.ref)}{moved}"
    if pin.reason:
        yield f"  {pin.reason}"
    for commit in pin.commits or ():
        yield f"  by {hits.headline(commit)}"
    ending: list[str] = []

    def report_cut(kept: int, total: int) -> None:
        ending.append(f"  ({kept} of {total} lines; --json has them all)")

    hunks = (pin.diff or "").split("\n")[2:]  # Without the two lines that name the sides.
    yield from (f"  | {line}".rstrip() for line in cap(hunks, _DIFF_LINES, report_cut))
    yield from ending
