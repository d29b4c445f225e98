"""A note, and the verdicts on its pins, as lines of text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from whydb.caps import cap
from whydb.deferred import deferred
from whydb.kinds import NoteStatus, State, worst_first
from whydb.render import hits
from whydb.render.safe import name, one_line, quoted
from whydb.results.notes import Check, Note, PinState

if TYPE_CHECKING:
    from whydb.render import diffs
else:
    diffs = deferred("whydb.render.diffs")

_DIFF_LINES = 80
_LINES_FOR_A_COMMIT = 8  # Each so many changed lines buy one more commit.
_PINS_SHOWN = 6


def describe(note: Note, every_pin: bool = False) -> str:
    return Details.of_note(note, every_pin).under(headline(note))


def headline(note: Note) -> str:
    labels = [hits.state(note.state), note.kind]
    if note.private:
        labels.append("private")
    if note.status != NoteStatus.ACTIVE:
        labels.append(note.status)
    if note.successor:
        labels.append(f"by {note.successor}")
    return f"{note.ref}  {' '.join(filter(None, labels))}  {quoted(note.title)}"


class Details:
    """The checks that fail, and the pins that are not fresh, with what changed in them."""

    def __init__(
        self,
        title: str,
        pins: Sequence[PinState],
        *,
        text: str = "",
        checks: Sequence[Check] = (),
        every_pin: bool = False,
    ) -> None:
        self._checks = [check for check in checks if not check.passes]
        self._pins = [pin for pin in pins if every_pin or pin.state != State.FRESH]
        self._pins.sort(key=lambda pin: worst_first(pin.state))
        self._diffs: list[diffs.RankedDiff] = []  # One for each pin, or none at all.
        if any(pin.diff or pin.commits for pin in self._pins):
            self._words = diffs.NoteWords(title, text)
            self._diffs = [diffs.RankedDiff(pin.diff or "", self._words) for pin in self._pins]

    @classmethod
    def of_note(cls, note: Note, every_pin: bool = False) -> "Details":
        return cls(
            note.title,
            note.pins,
            text=" ".join([note.body, *note.anchors, *(check.text for check in note.checks)]),
            checks=note.checks,
            every_pin=every_pin or note.state == State.BROKEN,
        )

    def under(self, first_line: str, changed_lines: int = _DIFF_LINES) -> str:
        return "\n  ".join([first_line, *self.lines(changed_lines)])

    def lines(self, changed_lines: int = _DIFF_LINES) -> Iterator[str]:
        """With at most so many changed lines, from all the pins together."""
        yield from (f"fails {check.type}:{one_line(check.text)}" for check in self._checks)
        if self._diffs:
            pins = self._with_changes(changed_lines)
        else:
            pins = [list(_verdict(pin)) for pin in self._pins]
        most = max(_PINS_SHOWN, changed_lines if self._diffs else 0)
        ending: list[str] = []
        for pin in cap(pins, most, lambda kept, n: ending.append(f"and {n - kept} more pins")):
            yield from pin
        yield from ending

    def _with_changes(self, changed_lines: int) -> list[list[str]]:
        """The lines of each pin. The pin with the best edit comes first."""
        best_scores, written = [], []
        chosen = diffs.best_edits(self._diffs, changed_lines)
        for pin, diff, edits in zip(self._pins, self._diffs, chosen, strict=True):
            commits = self._commits(pin, 1 + changed_lines // _LINES_FOR_A_COMMIT)
            changes = [*diff.lines(edits), *(commits if edits or not diff.edits else ())]
            written.append([*_verdict(pin), *(f"  {line}" for line in changes)])
            best_scores.append(edits[0].score if edits else float("-inf"))
        order = sorted(range(len(written)), key=lambda position: -best_scores[position])
        return [written[position] for position in order]

    def _commits(self, pin: PinState, most: int) -> list[str]:
        """Those whose subjects share most with the note, and otherwise the newest."""
        commits = sorted(pin.commits or (), key=lambda hit: -self._words.shared_with(hit.title))
        ending: list[str] = []
        shown = cap(commits, most, lambda kept, n: ending.append(f"  (and {n - kept} more)"))
        lines = [f"by {hits.headline(commit)}" for commit in shown]
        return [*lines[:-1], lines[-1] + ending[0]] if ending else lines


def _verdict(pin: PinState) -> Iterator[str]:
    moved = f" (was {name(pin.ref)})" if pin.now and pin.now != pin.ref else ""
    yield f"{pin.state} {name(pin.now or pin.ref)}{moved}"
    if pin.reason:
        yield f"  {pin.reason}"
