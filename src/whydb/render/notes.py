"""Text about notes and their drift."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.kinds import STALE, State, worst_first
from whydb.render import hits
from whydb.render.page import ROOMY, Block, Item, Page
from whydb.render.safe import name, one_line, quoted, visible
from whydb.render.status import problems

if TYPE_CHECKING:
    from whydb.results.notes import Drift, Note, NoteList, PinnedDocument, PinState, SavedNote

_DIFF_LINES = 80
_PINS_SHOWN = 6
_REMEDY = (
    "If a note still holds: `whydb note confirm ID`. If not: `whydb note edit` or `note retire`."
)


def saved(note: "SavedNote") -> Page:
    lines = [headline(note), *(f"  {line}" for line in _details(note, every_pin=True))]
    lines += [f"  {edge.type} {name(edge.ref)}" for edge in note.edges]
    lines += [f"  anchors: {one_line(', '.join(note.anchors))}"] if note.anchors else []
    lines.append(f"  in {name(note.path or '')}")
    pin = f"not pinned; to pin it: whydb note edit {note.id} --pin REF"
    blocks = [
        Block(pin, [Item(name(ref)) for ref in note.suggested_pins]),
        hits.block("much like these, which stay as they are", note.similar),
    ]
    return Page(blocks, "\n".join(lines))


def note_list(found: "NoteList") -> Page:
    items = [Item(_described(note, every_pin=True)) for note in found.notes]
    empty = 'No notes. Write one with `whydb stamp "TITLE" --pin REF`.'
    return Page([Block("", items, found.totals["notes"])], empty=empty, budget=ROOMY)


def drift(found: "Drift", limit: int | None = None) -> Page:
    """What needs attention; the rest is only counted."""
    counts = Counter(note.state for note in found.notes)
    lead = ", ".join(f"{counts[state]} {state}" for state in State if counts[state])
    lead = f"Notes: {lead}." if lead else "No notes."
    if any(note.state in STALE for note in found.notes):
        diffed = any(pin.commits is not None for note in found.notes for pin in note.pins)
        lead += "" if diffed else " `whydb drift --diff` shows what changed."
        lead += f"\n{_REMEDY}"
    if any(document.state in STALE for document in found.documents):
        lead += "\nA document is judged from its last commit: correct it, or commit a line to it."
    blocks = [problems(found.problems)]
    for heading, owners in (("notes", found.notes), ("documents", found.documents)):
        items = [Item(_described(o)) for o in owners if o.state not in ("fresh", "unpinned")]
        blocks.append(Block(heading, items[:limit], len(items)))
    return Page(blocks, lead, budget=ROOMY)


def annotations(found: "Drift", folder: str = "") -> str:
    """GitHub's workflow commands. `folder` leads from the repository's root to the workspace."""
    lines = [
        _annotation(
            "error", folder + problem.path, problem.line, None, "Unreadable note", problem.message
        )
        for problem in found.problems
    ]
    owners: list[Note | PinnedDocument] = [*found.notes, *found.documents]
    for owner in owners:
        level = "error" if found.passed is False and owner.state in STALE else "warning"
        title = f"{owner.ref} is {owner.state}"
        for pin in owner.pins:
            if pin.state != "fresh" or (owner.state == "broken" and pin is owner.pins[0]):
                message = "\n".join([owner.title, *_details(owner), _REMEDY])
                path = pin.path if pin.now else getattr(owner, "path", None) or owner.ref
                lines.append(
                    _annotation(level, folder + path, pin.line, pin.end_line, title, message)
                )
    return "\n".join(lines)


def headline(note: "Note") -> str:
    labels = [hits.state(note.state), note.kind, "private" if note.private else ""]
    labels += [note.status if note.status != "active" else ""]
    labels += [f"by {note.successor}" if note.successor else ""]
    return f"{note.ref}  {' '.join(filter(None, labels))}  {quoted(note.title)}"


def _described(owner: "Note | PinnedDocument", every_pin: bool = False) -> str:
    from whydb.results.notes import Note

    if isinstance(owner, Note):
        first = headline(owner)
    else:
        first = f"{name(owner.ref)}  {hits.state(owner.state)}  {quoted(owner.title)}"
    return "\n  ".join([first, *_details(owner, every_pin)])


def _details(owner: "Note | PinnedDocument", every_pin: bool = False) -> Iterator[str]:
    for check in getattr(owner, "checks", ()):
        if not check.passes:
            yield f"fails {check.type}:{one_line(check.text)}"
    pins = sorted(owner.pins, key=lambda pin: worst_first(pin.state))
    pins = [p for p in pins if every_pin or p.state != "fresh" or owner.state == "broken"]
    shown = max(_PINS_SHOWN, sum(pin.diff is not None for pin in pins))
    for pin in pins[:shown]:
        yield from _pin(pin)
    if len(pins) > shown:
        yield f"and {len(pins) - shown} more pins"


def _pin(pin: "PinState") -> Iterator[str]:
    moved = f" (was {name(pin.ref)})" if pin.now and pin.now != pin.ref else ""
    yield f"{pin.state} {name(pin.now or pin.ref)}{moved}"
    if pin.reason:
        yield f"  {pin.reason}"
    for commit in pin.commits or ():
        yield f"  by {hits.headline(commit)}"
    lines = (pin.diff or "").split("\n")[2:]
    yield from (f"  | {line}".rstrip() for line in lines[:_DIFF_LINES])
    if len(lines) > _DIFF_LINES:
        yield f"  ({_DIFF_LINES} of {len(lines)} lines; --json has them all)"


def _annotation(
    level: str, path: str, line: int | None, end_line: int | None, title: str, message: str
) -> str:
    """Escaped, so that no note's text can start a command of its own."""

    def escaped(text: str, also: str = "") -> str:
        return visible(text.translate({ord(sign): f"%{ord(sign):02X}" for sign in f"%\r\n{also}"}))

    facts = {"file": path, "line": line, "endLine": end_line, "title": title}
    listed = ",".join(f"{key}={escaped(str(fact), ':,')}" for key, fact in facts.items() if fact)
    return f"::{level} {listed}::{escaped(message)}"
