"""The diff of pinned code as text, led by the changed lines that share words with a note."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from os.path import commonprefix
from typing import NamedTuple

from whydb import terms
from whydb.patterns import pattern
from whydb.render.safe import clipped

_HUNK_HEADER = pattern(r"@@ \S+ \+(\d+)")
_COMMENT = pattern(r"#[ #:]|//|/\*|\* |-- |\"\"\"|'''|:(?:param|return|raises)|.*(?:``|:`)")
_SENTENCE = pattern(r"(?:[^\s=(){};]+ ){3,}[^\s=(){};]*[^\s=(){};:]")
_LINES_AT_A_GLANCE = 6  # Of so few changed lines, none needs to be pointed out.
_LEADING_EDITS = 3
_LINES_COMPARED = 30
_WIDTH = 140
_WHOLE_WIDTH = 400
# What a shared word counts for, beside 1 for a word of the title that came or went.
_OF_THE_BODY = 0.3
_ON_BOTH_SIDES = 0.5
_IN_PROSE = 0.1  # A comment has many of a note's words, and cannot have made it false.


class NoteWords:
    """The words of a note."""

    def __init__(self, title: str, rest: str = "") -> None:
        self.weights = dict.fromkeys(terms.meaningful(rest), _OF_THE_BODY)
        self.weights |= dict.fromkeys(terms.meaningful(title), 1.0)

    def shared_with(self, text: str) -> float:
        return sum(self.weights.get(term, 0) for term in terms.meaningful(text))


class ChangedLine(NamedTuple):
    """A removed line, an added line, or a line and what it became."""

    line: int  # In the new file; of a removed line, where it would stand.
    old: str
    new: str
    score: float = 0

    @property
    def size(self) -> int:
        return bool(self.old) + bool(self.new)


class RankedDiff:
    def __init__(self, diff: str, words: NoteWords) -> None:
        self._hunks = diff.split("\n")[2:]  # Without the two lines that name the sides.
        self.edits = _scored(list(_edits_in(self._hunks)), words)  # In the file's order.
        self.size = sum(edit.size for edit in self.edits)

    def lines(self, chosen: Sequence[ChangedLine]) -> Iterator[str]:
        """The best edits come first. If all are chosen, the whole diff follows them."""
        if len(chosen) == len(self.edits) and self.size <= _LINES_AT_A_GLANCE:
            yield from self._whole()
            return
        best = sorted((edit for edit in chosen if edit.score > 0), key=lambda edit: -edit.score)
        leading = best[:_LEADING_EDITS]
        for edit in leading:
            yield from _written(edit)
        if len(chosen) == len(self.edits):
            yield from self._whole()
            return
        for edit in sorted(chosen, key=lambda edit: edit.line):
            if edit not in leading:
                yield from _written(edit)
        yield f"({sum(edit.size for edit in chosen)} of {self.size} changed lines)"

    def _whole(self) -> Iterator[str]:
        return (f"| {clipped(line, _WHOLE_WIDTH)}".rstrip() for line in self._hunks)


def best_edits(diffs: Sequence[RankedDiff], most_lines: int) -> list[list[ChangedLine]]:
    """For each diff, its part of the best edits of them all."""
    chosen: list[list[ChangedLine]] = [[] for _ in diffs]
    ranked = sorted(
        ((position, edit) for position, diff in enumerate(diffs) for edit in diff.edits),
        key=lambda entry: -entry[1].score,
    )
    for position, edit in ranked:
        most_lines -= edit.size
        if most_lines < 0:
            break
        chosen[position].append(edit)
    return chosen


def _edits_in(hunks: Sequence[str]) -> Iterator[ChangedLine]:
    """Blank lines are left out, and indentation is dropped."""
    removed: list[str] = []
    added: list[str] = []
    line = 0
    for text in [*hunks, " "]:
        if text.startswith(("-", "+")):
            (removed if text[0] == "-" else added).append(text[1:].strip())
            continue
        yield from _paired(removed, added, line)
        header = _HUNK_HEADER.match(text)
        line = int(header[1]) if header else line + len(added) + 1
        removed, added = [], []


def _paired(removed: list[str], added: list[str], first_line: int) -> Iterator[ChangedLine]:
    """Each removed line goes with the most similar of the added lines that are next in turn."""
    if len(removed) == len(added) == 1 and (removed[0] or added[0]):
        yield ChangedLine(first_line, removed[0], added[0])
        return
    taken = 0

    def added_before(end: int) -> Iterator[ChangedLine]:
        return (ChangedLine(first_line + i, "", added[i]) for i in range(taken, end) if added[i])

    for old in filter(None, removed):
        ahead = [line[:_WIDTH] for line in added[taken : taken + _LINES_COMPARED]]
        if similar := get_close_matches(old[:_WIDTH], ahead, n=1):
            position = taken + ahead.index(similar[0])
            yield from added_before(position)
            yield ChangedLine(first_line + position, old, added[position])
            taken = position + 1
        else:
            yield ChangedLine(first_line + taken, old, "")
    yield from added_before(len(added))


def _scored(edits: list[ChangedLine], words: NoteWords) -> list[ChangedLine]:
    """A word that many of the lines have counts for less. What only moved comes last."""
    spread = Counter(term for edit in edits for term in terms.meaningful(f"{edit.old} {edit.new}"))
    only_moved = {edit.old for edit in edits} & {edit.new for edit in edits} | {""}

    def score(edit: ChangedLine) -> float:
        if edit.old in only_moved and edit.new in only_moved:
            return -1
        old, new = terms.meaningful(edit.old), terms.meaningful(edit.new)
        shared = sum(
            words.weights[term] / spread[term] ** 0.5 * (_ON_BOTH_SIDES if term in old & new else 1)
            for term in sorted((old | new) & words.weights.keys())
        )
        return float(shared * _IN_PROSE if _is_prose(edit.new or edit.old) else shared)

    return [edit._replace(score=score(edit)) for edit in edits]


def _is_prose(line: str) -> bool:
    """A guess from one line: a diff does not show where a comment or a docstring began."""
    return bool(_COMMENT.match(line[:_WIDTH]) or _SENTENCE.fullmatch(line[:_WIDTH]))


def _written(edit: ChangedLine) -> Iterator[str]:
    """Of long lines, the part where they start to differ."""
    same = len(commonprefix([edit.old, edit.new]))  # noqa: RUF071 - no paths.
    start = same - _WIDTH // 3 if same > _WIDTH * 2 // 3 else 0
    lead = "…" if start else ""
    if edit.old:
        yield f"{' ' * len(str(edit.line))}| - {lead}{clipped(edit.old[start:], _WIDTH)}"
    if edit.new:
        yield f"{edit.line}| + {lead}{clipped(edit.new[start:], _WIDTH)}"
