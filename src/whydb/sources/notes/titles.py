"""Find the title in the text below a note's header."""

import re
from typing import NamedTuple

from whydb.patterns import pattern

_COMMENTS = r"(?:\s|<!--(?s:.*?)-->)*+"
_HEADING = pattern(rf"{_COMMENTS}^# +(\S.*)\n?", re.MULTILINE)
# Where there is nothing but comments, the first one is the title.
_FIRST_LINE = pattern(rf"(?:{_COMMENTS}(?=\S)|\s*)#*[^\S\n]*(.*)\n?(?:=+\n)?")


class TitleSpan(NamedTuple):
    """Offsets: of the title's words, and of the text after its line."""

    start: int
    end: int
    body_start: int


def find(prose: str) -> TitleSpan:
    """The `# Title`, under any HTML comments; or else the first line."""
    found = _HEADING.match(prose) or _FIRST_LINE.match(prose)
    assert found
    start = found.start(1)
    return TitleSpan(start=start, end=start + len(found[1].rstrip()), body_start=found.end())
