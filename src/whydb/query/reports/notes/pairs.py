"""Find the pairs of notes that say the same, or that may contradict each other."""

from collections import Counter
from collections.abc import Iterator, Sequence

from whydb.kinds import NoteKind
from whydb.query.notes.comparing import ALIKE, Nearness, Wording, nearness, overlap
from whydb.query.reports.notes.claims import Claim
from whydb.query.reports.notes.findings import Finding, FindingKind
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.render.safe import quoted
from whydb.sources.notes.records import unpack
from whydb.storage.notes import StoredNote

_ALIKE_ON_ONE_CODE = 0.4
# How much of their topics two opposed notes must share.
_TOPIC_ON_ONE_CODE = 0.15
_TOPIC_WITHOUT_PINS = 0.5
_FEW_PINS = 3  # A note with more is about none of them in particular.
_BINDING = (NoteKind.DECISION, NoteKind.RULE)


class _Compared:
    """A note, with all that it is compared by."""

    def __init__(self, reader: Reader, note: StoredNote) -> None:
        self.note = note
        self.pins = reader.index.notes.pins(note.key)
        self.linked = {edge.target for edge in reader.index.notes.edges(note.key)}
        self.checks = unpack(note.record).checks
        self.wording = Wording.of(note.title, note.body)
        self.claim = Claim.of(note.title)

    @property
    def definitions(self) -> set[str]:
        """The code that it lays down something for. A whole file is too wide for that."""
        if self.note.kind not in _BINDING or len(self.pins) > _FEW_PINS:
            return set()
        return {pin.now for pin in self.pins if pin.now and pin.now != pin.path}


def duplicates_and_conflicts(reader: Reader, notes: Sequence[StoredNote]) -> Iterator[Finding]:
    """Each is a finding on the newer note. An edge between two says that they are meant so."""
    for newer, older in _worth_comparing([_Compared(reader, note) for note in notes]):
        if older.note.ref in newer.linked or newer.note.ref in older.linked:
            continue
        if (newer.note.kind is NoteKind.TASK) != (older.note.kind is NoteKind.TASK):
            continue
        if finding := _compare(newer, older):
            yield finding


def _worth_comparing(notes: list[_Compared]) -> Iterator[tuple[_Compared, _Compared]]:
    """Those pinned in one file, and those that share a rare term.

    Sets that overlap by half share a term among the rarer halves of each, so no pair is lost.
    """
    spread = Counter(term for each in notes for term in each.wording.text)
    seen: dict[str, list[int]] = {}
    for position, each in enumerate(notes):
        keys = {f"/{pin.path}" for pin in each.pins}
        for found in (each.claim.topic, each.wording.title, each.wording.text):
            rarest = sorted(found, key=lambda term: (spread[term], term))
            keys.update(rarest[: len(rarest) // 2 + 1])
        for newer in sorted({earlier for key in keys for earlier in seen.get(key, ())}):
            yield notes[newer], each
        for key in keys:
            seen.setdefault(key, []).append(position)


def _compare(newer: _Compared, older: _Compared) -> Finding | None:
    def finding(kind: FindingKind, why: Why, score: float, **facts: str) -> Finding:
        reason = Reason(why, note=older.note.ref, title=quoted(older.note.title), **facts)
        return Finding(newer.note, kind, reason, score, older.note)

    is_near = nearness(newer.pins, older.pins) is not Nearness.APART
    is_apart = bool(newer.pins and older.pins) and not is_near
    if is_near and (text := _opposite_check(newer, older)):
        return finding(FindingKind.CONFLICT, Why.OPPOSITE_CHECK, 1.0, text=quoted(text))
    topic = overlap(newer.claim.topic, older.claim.topic)
    is_one_topic = topic >= (_TOPIC_ON_ONE_CODE if is_near else _TOPIC_WITHOUT_PINS)
    if is_one_topic and newer.claim.opposes(older.claim):
        if is_apart:
            return None  # Each may hold for its own code.
        return finding(FindingKind.CONFLICT, Why.MAY_CONFLICT, 0.8 + 0.2 * topic)
    likeness = max(newer.wording.likeness(older.wording), topic)
    if likeness >= (_ALIKE_ON_ONE_CODE if is_near else ALIKE):
        score = (0.4 if is_apart else 0.8) * likeness
        return finding(FindingKind.DUPLICATE, Why.MAY_REPEAT, score)
    is_written_together = newer.note.sha is not None and newer.note.sha == older.note.sha
    if (shared := newer.definitions & older.definitions) and not is_written_together:
        return finding(FindingKind.SAME_CODE, Why.DECIDES_SAME_CODE, 0.2, code=min(shared))
    return None


def _opposite_check(one: _Compared, other: _Compared) -> str | None:
    """A text that one note requires of the code, and the other forbids."""
    pairs = ((own, theirs) for own in one.checks for theirs in other.checks)
    return next((a.value for a, b in pairs if a.value == b.value and a.type != b.type), None)
