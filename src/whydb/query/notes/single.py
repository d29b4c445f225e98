"""One note as it is now, for a door that is about to confirm it."""

from dataclasses import replace

from whydb.query.drift.diffs import Differ
from whydb.query.shared.locating import locate_note
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note


def current_note(reader: Reader, ref: str, *, diff: bool = False) -> Note:
    note = load_note(reader, locate_note(reader, ref).key)
    return replace(note, pins=Differ(reader).explained(note)) if diff else note
