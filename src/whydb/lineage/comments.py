"""The comments that speak of some lines."""

from typing import NamedTuple

from whydb.lineage.version import Version
from whydb.sources.code.syntax import TooSlowError

_REACH = 40  # Lines above.
_HEADS = 3  # How many lines that open its statement may stand between a comment and the code.


class Comment(NamedTuple):
    line: int
    end_line: int
    text: str


def about(version: Version, line: int, end_line: int) -> list[Comment]:
    """The comment above them; and the one beside their first line, or a definition's docstring."""
    if not 1 <= line <= end_line <= len(version.lines):
        return []
    try:
        return [each for each in (_above(version, line), _within(version, line, end_line)) if each]
    except TooSlowError:
        return []


def _above(version: Version, line: int) -> Comment | None:
    first = max(1, line - _REACH)
    tokens = version.reader.tokens_on(first, line)
    with_code = {token.line for token in tokens.code}
    if line not in with_code:
        return None
    top = line
    while top - 1 in with_code and line - top < _HEADS and version.opens(top - 1, line):
        top -= 1
    start = top
    while start > first and start - 1 not in with_code and version.stripped[start - 2]:
        start -= 1
    words = [token.text for token in tokens.prose if start <= token.line < top]
    return Comment(start, top - 1, " ".join(words)) if words else None


def _within(version: Version, line: int, end_line: int) -> Comment | None:
    tokens = version.reader.tokens_on(line, line)
    if tokens.code and tokens.prose:
        return Comment(line, line, " ".join(token.text for token in tokens.prose))
    owner = version.owner_of(line, end_line)
    if owner and owner.doc and owner.doc_line == owner.line == line and owner.end_line == end_line:
        return Comment(line, end_line, owner.doc.partition("\n\n")[0])
    return None
