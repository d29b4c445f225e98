"""Find the notes that have been stale for so long that nobody seems to tend them."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import datetime

from whydb.drift import fingerprints
from whydb.drift.finding import Finder
from whydb.drift.verdicts import up_to_date
from whydb.kinds import STALE, State
from whydb.pins.worktree import WorkTree
from whydb.query.drift.owners import pins_behind
from whydb.query.reports.notes.findings import Finding, FindingKind
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.results.notes import Note, PinState
from whydb.sources.notes.records import Pin
from whydb.storage.history import FileChange
from whydb.storage.notes import StoredNote

_DAY = 86400
_LONG = 90  # Days.


def long_stale(reader: Reader, notes: Sequence[StoredNote]) -> Iterator[Finding]:
    """Counted by the calendar, since a note also ages while nobody commits."""
    tree = WorkTree(reader.index, reader.checkout)
    for stored in notes:
        if stored.state not in STALE:
            continue
        since = _stale_since(reader, tree, load_note(reader, stored.key))
        if since is not None and (days := int(time.time() - since) // _DAY) >= _LONG:
            date = time.strftime("%Y-%m-%d", time.gmtime(since))
            reason = Reason(Why.LONG_STALE, days=days, date=date)
            yield Finding(stored, FindingKind.LONG_STALE, reason, 0.3 + 0.4 * days / (days + 365))


def _stale_since(reader: Reader, tree: WorkTree, note: Note) -> float | None:
    tree.begin(note.path)
    stale = [
        (state, pin)
        for state, pin in zip(note.pins, pins_behind(reader, note), strict=True)
        if state.state in (State.CHANGED, State.GONE)
    ]
    if not stale:  # Its code is as it was pinned, so a check that fails has always failed.
        is_as_pinned = all(state.state == State.FRESH for state in note.pins)
        return _last_vouched_for(note) if is_as_pinned else None
    changes = (_first_change(tree, note, state, pin) for state, pin in stale if pin)
    return min((change.time for change in changes if change), default=None)


def _first_change(tree: WorkTree, note: Note, state: PinState, pin: Pin) -> FileChange | None:
    """The commit from which on the code is not as it was pinned, found by bisection."""
    was, now = tree.resolver.parse(pin.ref), tree.resolver.parse(state.now or pin.ref)
    pin = up_to_date(pin, was, tree)
    if not fingerprints.read(pin.fingerprint):
        return None
    finder, history = Finder(pin, was, tree), tree.index.history
    changes = history.changes_of(history.renamed_to(now.path) or now.path)[::-1]
    if pinned_at := history.with_sha(pin.commit):
        changes = [change for change in changes if change.depth > pinned_at.depth]
    else:  # A squash or a rebase has replaced that commit.
        start = _last_vouched_for(note) or 0
        changes = [change for change in changes if change.time >= start]

    def is_stale_after(change: FileChange) -> bool:
        source = tree.at(change.sha, change.path)
        matches = [finder.in_place(source, name) for name in (now.name, was.name)] if source else []
        if found := next(filter(None, matches), None):
            return not found.same
        return state.now is None  # Or else the code had not moved into this file yet.

    first = bisect_left(changes, True, key=is_stale_after)
    return changes[first] if first < len(changes) else None


def _last_vouched_for(note: Note) -> float | None:
    try:
        return datetime.fromisoformat(note.confirmed or note.created or "").timestamp()
    except (ValueError, OverflowError, OSError):  # It may be written by hand.
        return None
