"""Drift as text, and as GitHub's annotations."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from whydb.kinds import STALE, State
from whydb.query.drift.owners import Owner
from whydb.query.drift.result import Drift
from whydb.render import hits, lists, references
from whydb.render.notes import Details, headline
from whydb.render.page import ROOMY, Block, Item, Page
from whydb.render.safe import name, quoted, visible
from whydb.results.notes import Note
from whydb.results.references import DeadReference

_SOUND = (State.FRESH, State.UNPINNED)
_REMEDY = (
    "If a note still holds: `whydb note confirm ID...`. If not: `whydb note edit` or `note retire`."
)
_REMEDY_FOR_REFERENCES = (
    "Correct the text. If it is meant so, put `<!-- whydb: ignore -->` on its line or above it."
)
_TOKENS_WITH_DIFFS = 2000
_FEWEST_CHANGED_LINES = 2  # Of each note, where there are too many notes to show them all.
_FOR_MORE = "for more, raise the budget or take one note: `whydb drift --diff --note ID`"


def drift(found: Drift) -> Page:
    """What needs attention; the rest is only counted."""
    owners: list[Owner] = [*found.notes, *found.documents]
    has_diffs = any(pin.commits is not None for owner in owners for pin in owner.pins)
    counts = Counter(note.state for note in found.notes)
    lead = ", ".join(f"{counts[state]} {state}" for state in State if counts[state])
    lead = f"Notes: {lead}." if lead else "No notes to report."
    if found.passed is not None:
        lead = f"The check {'passed' if found.passed else 'failed'}. {lead}"
    if any(note.state in STALE for note in found.notes):
        lead += "" if has_diffs else " `whydb drift --diff` shows what changed."
        lead += f"\n{_REMEDY}"
    if any(document.state in STALE for document in found.documents):
        lead += "\nA document is judged from its last commit: correct it, or commit a line to it."
    if found.references is not None:
        lead += f"\nDead references: {len(found.references)}, outside changelogs and the like."
        lead += f" {_REMEDY_FOR_REFERENCES}" if found.references else ""
    dead = [Item(f"{references.place(x)}  {references.fate(x)}") for x in found.references or ()]
    blocks = [
        lists.problems(found.problems),
        Block("notes", [_item(note) for note in found.notes if note.state not in _SOUND]),
        Block("documents", [_item(each) for each in found.documents if each.state not in _SOUND]),
        Block("references", dead),
    ]
    if has_diffs:
        return Page(blocks, lead, budget=_TOKENS_WITH_DIFFS, remedy=_FOR_MORE)
    return Page(blocks, lead, budget=ROOMY)


def annotations(found: Drift, folder: str = "") -> str:
    """GitHub's workflow commands. `folder` leads from the repository's root to the workspace."""
    lines = [
        _annotation(
            "error", each.message, file=folder + each.path, line=each.line, title="Unreadable note"
        )
        for each in found.problems
    ]
    owners: list[Owner] = [*found.notes, *found.documents]
    for owner in owners:
        level = "error" if found.passed is False and owner.state in STALE else "warning"
        lines += _annotations_of(owner, level, folder)
    level = "error" if found.passed is False else "warning"
    lines += [_annotation_of_reference(each, level, folder) for each in found.references or ()]
    return "\n".join(lines)


def _item(owner: Owner) -> Item:
    if isinstance(owner, Note):
        first = headline(owner)
    else:
        first = f"{name(owner.ref)}  {hits.state(owner.state)}  {quoted(owner.title)}"
    in_detail = partial(_details(owner).under, first)
    return Item(in_detail(_FEWEST_CHANGED_LINES), in_detail=in_detail)


def _details(owner: Owner) -> Details:
    return Details.of_note(owner) if isinstance(owner, Note) else Details(owner.title, owner.pins)


def _annotations_of(owner: Owner, level: str, folder: str) -> Iterator[str]:
    """One at each pin that is not fresh; for a check that fails, at the first pin."""
    is_broken = owner.state == State.BROKEN
    own_file = (owner.path if isinstance(owner, Note) else None) or owner.ref
    message = "\n".join([owner.title, *_details(owner).lines(), _REMEDY])
    for pin in owner.pins:
        if pin.state != State.FRESH or (is_broken and pin is owner.pins[0]):
            yield _annotation(
                level,
                message,
                file=folder + (pin.path if pin.now else own_file),
                line=pin.line,
                endLine=pin.end_line,
                title=f"{owner.ref} is {owner.state}",
            )


def _annotation_of_reference(dead: DeadReference, level: str, folder: str) -> str:
    return _annotation(
        level,
        f"{references.fate(dead)}.\n{_REMEDY_FOR_REFERENCES}",
        file=dead.path and folder + dead.path,
        line=dead.line if dead.path else None,
        title=f"Dead reference in {dead.ref}",
    )


def _annotation(level: str, message: str, **properties: str | int | None) -> str:
    """Escaped, so that no note's text can start a command of its own."""

    def escaped(text: str, also: str = "") -> str:
        return visible(text.translate({ord(sign): f"%{ord(sign):02X}" for sign in f"%\r\n{also}"}))

    listed = (f"{key}={escaped(str(value), ':,')}" for key, value in properties.items() if value)
    return f"::{level} {','.join(listed)}::{escaped(message)}"
