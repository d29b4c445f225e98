"""Find the notes that name what the project no longer has."""

from collections.abc import Iterator, Sequence

from whydb.query.references import texts
from whydb.query.references.dead import check
from whydb.query.reports.notes.findings import Finding, FindingKind
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.storage.notes import StoredNote

_SCORE = 0.6


def with_dead_names(reader: Reader, notes: Sequence[StoredNote]) -> Iterator[Finding]:
    by_ref = {note.ref: note for note in notes}
    dead = check.dead_references(reader, texts.of_notes(reader, private=True))
    for each in {(each.ref, each.text): each for each in dead}.values():
        why = Why.NAMES_RENAMED if each.now else Why.NAMES_GONE
        reason = Reason(why, name=each.text, now=each.now)
        yield Finding(by_ref[each.ref], FindingKind.DEAD_NAME, reason, _SCORE)
