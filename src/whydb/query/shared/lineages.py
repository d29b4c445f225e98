"""All that the history says of some code: its changes, its origin, and what was reverted."""

from dataclasses import replace
from typing import NamedTuple

from whydb import limits
from whydb.lineage.trail import Change, Trail
from whydb.query.shared import file_edits, reverts
from whydb.query.shared.entries import Entry, entries_of, warn_of_early_ends
from whydb.query.shared.reader import Reader
from whydb.query.shared.trails import Trails
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit


class Lineage(NamedTuple):
    trails: list[Trail]
    entries: list[Entry]  # The newest first.
    reverted: list[Hit]
    undone: set[str]  # The hashes of the attempts that were reverted, and of their reverts.

    @property
    def standing(self) -> list[Entry]:
        """Those that wrote or changed what the code says, and that still hold."""
        entries = (entry for entry in self.entries if entry.commit.sha not in self.undone)
        return [entry for entry in entries if entry.gave_meaning]

    @property
    def renamings(self) -> list[Entry]:
        """Those that gave it a new name, and left what it says."""
        renaming = (entry for entry in self.entries if Change.RENAMED in entry.step.changes)
        return [entry for entry in renaming if not entry.gave_meaning]


def lineage_of(reader: Reader, trails: Trails, location: Location) -> Lineage:
    """It warns where a trail ends early."""
    if (
        location.kind is RefKind.LINES
        and not reader.excerpt(location.path, location.line, location.end_line).strip()
    ):
        blank, location = location, _around(reader, location)
        reader.warn(f"{blank.ref} is blank, so this is the history of {location.ref}.")
    own = _lineage(reader, trails.of(location, most_steps=limits.TRAIL_COMMITS))
    warn_of_early_ends(reader, location.ref, own.trails)
    around = reader.index.symbols.around(location) if location.kind is RefKind.LINES else None
    if around is None:
        return own
    reverting = reverts.changes_to(reader, location.path)
    if not any(
        around.short in file_edits.words_around(reader, trails, change) for change in reverting
    ):
        return own
    # An attempt may have added lines beside these, and left these as they were.
    wider = _lineage(reader, trails.of(around.location, most_steps=limits.TRAIL_COMMITS))
    known = {hit.ref for hit in own.reverted}
    via = f"elsewhere in {around.short}"
    nearby = [replace(hit, via=via) for hit in wider.reverted if hit.ref not in known]
    return own._replace(reverted=own.reverted + nearby)


def _around(reader: Reader, lines: Location) -> Location:
    span = reader.index.symbols.around(lines)
    return span.location if span else Location(RefKind.FILE, lines.path)


def _lineage(reader: Reader, trails: list[Trail]) -> Lineage:
    entries = entries_of(reader, trails)
    steps = {entry.commit.sha: entry.step for entry in entries}
    found = reverts.among(reader, [entry.commit for entry in entries], steps)
    undone = {commit.sha for each in found for commit in (*each.attempts, each.revert)}
    hits = [reverts.hit_of(reader, each, steps) for each in found]
    return Lineage(trails, entries, hits, undone)
