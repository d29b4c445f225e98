"""What one commit did to symbols: which it touched, and which it renamed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.indentation import defined, depth, extent, owner
from whydb.sources.git.diffs import FileDiff

_LAYOUT = pattern(r"""[\s"',;()\\]+""")
_WORD = pattern(r"\w+")
_ALIKE = 0.55
_FEWEST_WORDS = 5
_MOST_PAIRS = 2500


class Renaming(NamedTuple):
    path: str  # Of the new name.
    old: str  # Its last part.
    new: str  # Dotted.


class _Definition(NamedTuple):
    path: str
    name: str
    dotted: str
    words: Counter[str]


def touched(diff: FileDiff) -> Counter[str]:
    """The changed lines of each definition. A hunk that changes only layout counts for none."""
    found: Counter[str] = Counter()
    before, starts = diff.lines_before()
    for (start, added, removed), old_start in zip(diff.hunks, starts, strict=True):
        if _bare(removed) != _bare(diff.lines[start : start + added]):
            found.update(_owners(diff.lines, start, added))
            if not added or any(map(defined, removed)):
                found.update(_owners(before, old_start, len(removed)))
    return found


def _owners(lines: list[str], start: int, count: int) -> Iterator[str]:
    name, inside = "", 1 << 20
    for number in range(start, min(start + count, len(lines))):
        if (indent := depth(lines[number])) >= 0:
            opens = defined(lines[number])
            if opens or indent < inside:
                name, inside = owner(lines, number), indent + bool(opens)
            if name and not lines[number].lstrip().startswith("@"):
                yield name


def renamings(diffs: Sequence[FileDiff]) -> Iterator[Renaming]:
    """Pairs of a definition that went and one that came, whose words are much the same."""
    gone: list[_Definition] = []
    come: list[_Definition] = []
    for diff in diffs:
        before, starts = diff.lines_before()
        lengths = (len(hunk.removed) for hunk in diff.hunks)
        removed = _named(before, zip(starts, lengths, strict=True))
        added = _named(diff.lines, (hunk[:2] for hunk in diff.hunks))
        gone += (_at(diff.path, before, n) for name, n in removed.items() if name not in added)
        come += (_at(diff.path, diff.lines, n) for name, n in added.items() if name not in removed)
    moved = {each.name for each in gone} & {each.name for each in come}
    near = len(gone) * len(come) > _MOST_PAIRS
    pairs = sorted(
        (-_likeness(old, new), i, j)
        for i, old in enumerate(gone)
        for j, new in enumerate(come)
        if old.name not in moved and new.name not in moved and (old.path == new.path or not near)
    )
    taken: set[tuple[bool, int]] = set()
    for unlikeness, i, j in pairs:
        if -unlikeness >= _ALIKE and taken.isdisjoint({(False, i), (True, j)}):
            taken |= {(False, i), (True, j)}
            yield Renaming(come[j].path, gone[i].name, come[j].dotted)


def _bare(lines: list[str]) -> str:
    return _LAYOUT.sub("", "".join(lines))


def _named(lines: list[str], ranges: Iterator[tuple[int, int]]) -> dict[str, int]:
    numbers = (n for start, size in ranges for n in range(start, min(start + size, len(lines))))
    found = {name: number for number in numbers if (name := defined(lines[number]))}
    return found if len(found) <= 200 else {}


def _at(path: str, lines: list[str], number: int) -> _Definition:
    name = defined(lines[number]).rpartition(".")[2]
    words = Counter(_WORD.findall("\n".join(extent(lines, number))))
    del words[name]
    return _Definition(path, name, owner(lines, number), words)


def _likeness(old: _Definition, new: _Definition) -> float:
    """From another file, or with few words to go by, it takes more to convince."""
    shared = (old.words & new.words).total()
    if shared < _FEWEST_WORDS and not (old.words == new.words and old.path == new.path and shared):
        return 0.0
    return 2 * shared / (old.words.total() + new.words.total()) - 0.2 * (old.path != new.path)
