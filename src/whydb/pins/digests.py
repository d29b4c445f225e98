"""Sum up the code behind a note's pins as it is now, for the note's revision."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.kinds import State
from whydb.pins.judging import JudgedNote, JudgedPin
from whydb.pins.worktree import WorkTree
from whydb.sources.notes.records import Pin
from whydb.sources.notes.revisions import digest

if TYPE_CHECKING:
    from whydb.sources.code import syntax
else:
    syntax = deferred("whydb.sources.code.syntax")


def code_digest(tree: WorkTree, pins: Sequence[Pin], judged: JudgedNote) -> str:
    """Layout, edits elsewhere in a file, and committing what was there leave it as it is."""
    parts = [_describe(tree, pin, now) for pin, now in zip(pins, judged.pins, strict=True)]
    return digest(repr((parts, judged.failed_checks)).encode())


def _describe(tree: WorkTree, written: Pin, judged: JudgedPin) -> str:
    location = judged.verdict.location
    if location is None:
        return str(judged.verdict.state)
    if judged.verdict.state is State.FRESH:  # Its file need not be parsed.
        says = (judged.baseline or written).fingerprint
    elif source := tree.source(location.path):
        try:
            says = str(source.fingerprint(location))
        except syntax.TooSlowError:
            says = source.blob
    else:
        says = ""
    return f"{location.path} {location.name} {says}"
