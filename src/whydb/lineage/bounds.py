"""Find some code in the version before by its text alone. Most commits need no more than that."""

from itertools import chain
from sys import maxsize
from typing import NamedTuple
from weakref import WeakKeyDictionary

from whydb.lineage.code import Code, Fragment, Node
from whydb.lineage.edit import Edit, differing_part
from whydb.lineage.version import Version
from whydb.sources.files.text import indentation

_CLEARANCE = 4  # Lines. A nearer change may have taken away the code's first or last lines.


def kept(code: Code, old: Version) -> Code | None:
    """The very same lines, under the same heads."""
    new = code.version
    if old.exists and old.text == new.text:
        return code.at(old, code.line)
    if line := _beside_all_changes(code, old):
        return code.at(old, line)
    if isinstance(code, Node) and (same := by_outline(code, old)):
        return same if same.text == code.text else None
    if not isinstance(code, Fragment) or f"\n{code.text}\n" not in old.framed:
        return None
    line = _only_place(code.text, old, new) or Edit(old, new).kept_line(code.line)
    if line is None or not _is_placed_alike(old, line, code):
        return None
    same_lines = code.at(old, line)
    return same_lines if same_lines.text == code.text else None


def by_outline(code: Node, old: Version) -> Node | None:
    """A definition or block of which at most the indented lines differ.

    Its outline is its other lines, such as its head and its closing bracket. The lines just above
    and below it must be the same too, or it may have had a decorator more, or an `else`.
    """
    new = code.version
    own = new.lines[code.line - 1 : code.end_line]
    margin = indentation(own[0])
    outline = [text for text in own if _is_outer(text, margin)]
    opening = [text for text, outer in zip(own, outline, strict=False) if text == outer]
    line = _only_place("\n".join(opening), old, new)
    if line is None or not _is_placed_alike(old, line, code):
        return None
    end_line = _end_of(outline, old, line, is_closed=_is_outer(own[-1], margin))
    if end_line is None:
        return None
    if _neighbours(old, line, end_line) != _neighbours(new, code.line, code.end_line):
        return None
    return code.resized(old, line, end_line)


class _Changes(NamedTuple):
    """All that lies from the first changed line of a file to the last. Positions count from 0."""

    new: range
    growth: int
    margin: int  # The least indentation in it.
    has_open_comment: bool


# By the new version and the old. The trails of a file's functions all pass the same pairs.
_KNOWN: WeakKeyDictionary[Version, WeakKeyDictionary[Version, _Changes]] = WeakKeyDictionary()


def _beside_all_changes(code: Code, old: Version) -> int | None:
    """The old first line of code that lies well above or below all that changed in its file."""
    known = _KNOWN.setdefault(code.version, WeakKeyDictionary())
    changes = known.get(old) or known.setdefault(old, _changes(old, code.version))
    if code.end_line + _CLEARANCE <= changes.new.start:
        return code.line
    is_below = code.line - _CLEARANCE > changes.new.stop and not changes.has_open_comment
    if is_below and changes.margin >= indentation(code.version.lines[code.line - 1]):
        return code.line - changes.growth
    return None


def _changes(old: Version, new: Version) -> _Changes:
    part = differing_part(old.lines, new.lines)
    sides = [old.lines[part.old.start : part.old.stop], new.lines[part.new.start : part.new.stop]]
    return _Changes(
        new=part.new,
        growth=len(part.new) - len(part.old),
        margin=min((indentation(line) for line in chain(*sides) if line.strip()), default=maxsize),
        has_open_comment=any(text.count("/*") != text.count("*/") for text in map("".join, sides)),
    )


def _only_place(lines: str, old: Version, new: Version) -> int | None:
    """The old number of the first of some lines, if each version has them just once."""
    wanted = f"\n{lines}\n"
    if old.framed.count(wanted) == 1 == new.framed.count(wanted):
        return old.framed.count("\n", 0, old.framed.index(wanted)) + 1
    return None


def _is_placed_alike(old: Version, line: int, code: Code) -> bool:
    """Under the same heads, and as much or as little commented out."""
    new = code.version
    if old.heads_above(line) != new.heads_above(code.line):
        return False
    return old.seems_in_comment(line) == new.seems_in_comment(code.line)


def _end_of(outline: list[str], version: Version, line: int, *, is_closed: bool) -> int | None:
    """The last line of code that starts on `line`; None if it has another outline."""
    margin, met, end_line = indentation(outline[0]), 0, line
    for number in range(line, len(version.lines) + 1):
        text = version.lines[number - 1]
        if _is_outer(text, margin):
            if met == len(outline):
                break
            if text != outline[met]:
                return None
            met += 1
        if text.strip():
            end_line = number
        if is_closed and met == len(outline):
            break
    return end_line if met == len(outline) else None


def _is_outer(text: str, margin: int) -> bool:
    return bool(text[: margin + 1].strip())


def _neighbours(version: Version, line: int, end_line: int) -> list[str]:
    """The line above, and how the next one with text starts."""
    above = version.lines[max(line - 2, 0) : line - 1]
    below = next((text for text in version.lines[end_line:] if text.strip()), "")
    return [*above, below[: indentation(below) + 1]]
