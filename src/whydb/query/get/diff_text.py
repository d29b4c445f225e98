"""Shorten a commit to a budget, so that its message and each file of its diff get a part."""

from collections.abc import Sequence
from itertools import accumulate

_FILE_START = "\ndiff --git "  # No line of a hunk starts so, since each has a sign before it.
_NOTICE = (
    "({} of {} files are whole. For the rest, narrow it with --path GLOB, or raise the budget.)"
)
_LEAST_PART = 500  # Characters. Less would show little but a file's name.
_MARK_WIDTH = len("\n(999,999 more lines)")


def has_diff(content: str) -> bool:
    return _FILE_START in content


def shortened(content: str, room: int) -> tuple[str, str]:
    """What fits, and a line that tells of the cut. The two stay within `room` characters."""
    message, *rests = content.split(_FILE_START)
    files = [_FILE_START + rest for rest in rests]
    room -= len(_NOTICE.format(len(files), len(files))) + 2
    message = _cut(message, max(room // 3, room - sum(map(len, files))))
    room -= len(message)

    least_needed = accumulate(min(len(file), _LEAST_PART) for file in files)
    count = max(1, sum(needed <= room for needed in least_needed))
    kept = _shared(files[:count], room)
    whole = sum(part == file for part, file in zip(kept, files, strict=False))
    return message + "".join(kept), _NOTICE.format(whole, len(files))


def _shared(files: Sequence[str], room: int) -> list[str]:
    """The shortest go first, so that what they leave of their parts goes to the longer ones."""
    kept: dict[int, str] = {}
    for position in sorted(range(len(files)), key=lambda n: len(files[n])):
        kept[position] = _cut(files[position], room // (len(files) - len(kept)))
        room -= len(kept[position])
    return [kept[position] for position in sorted(kept)]


def _cut(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    start = text[: max(room - _MARK_WIDTH, 0)]
    start = start.rpartition("\n")[0] or start
    lines_left = text.count("\n", len(start))
    return f"{start}\n({lines_left:,} more lines)" if start else ""
