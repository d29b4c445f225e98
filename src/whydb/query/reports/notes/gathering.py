"""Gather the findings on the active notes, into one item for each note."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from whydb.caps import cap
from whydb.query.reports.notes.dead_names import with_dead_names
from whydb.query.reports.notes.findings import Finding
from whydb.query.reports.notes.long_stale import long_stale
from whydb.query.reports.notes.pairs import duplicates_and_conflicts
from whydb.query.reports.result import ReportedNote
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.storage.notes import StoredNote

Finder = Callable[[Reader, Sequence[StoredNote]], Iterable[Finding]]
"""It gets the active notes, the newest first."""

FINDERS: tuple[Finder, ...] = (duplicates_and_conflicts, with_dead_names, long_stale)

_REASONS = 4


def untidy_notes(reader: Reader) -> Iterator[ReportedNote]:
    stored = reader.index.notes
    notes = [stored.get_and_request_pins(note.key) for note in stored.active()]
    by_note: dict[str, list[Finding]] = {}
    for finder in FINDERS:
        for finding in finder(reader, notes):
            by_note.setdefault(finding.note.id, []).append(finding)
    return map(_item, by_note.values())


def _item(findings: list[Finding]) -> ReportedNote:
    findings.sort(key=lambda finding: -finding.score)
    note, ending = findings[0].note, []
    shown = cap(findings, _REASONS, lambda kept, n: ending.append(Reason(Why.MORE, more=n - kept)))
    return ReportedNote(
        ref=note.ref,
        path=note.path or "",
        score=round(findings[0].score, 4),
        reasons=tuple(map(str, [*(finding.reason for finding in shown), *ending])),
        state=note.state.value,
        says=note.title,
        findings=tuple(dict.fromkeys(finding.kind.value for finding in findings)),
        others=tuple(finding.other.ref for finding in findings if finding.other),
    )
