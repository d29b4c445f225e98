"""The comments that speak of some lines."""

from typing import NamedTuple

from whydb.kinds import CALLABLE_KINDS
from whydb.lineage.version import Version, words_of
from whydb.sources.code.syntax import TooSlowError

_REACH = 40  # Lines above.
_LINES_BETWEEN = 5  # Of code, between a comment and the lines that it speaks of.
_ATTRIBUTES = ("#[", "@", "[", "#if")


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
    top = _top_of_statement(version, line, with_code)
    start = top
    while start > first and start - 1 not in with_code and version.stripped[start - 2]:
        start -= 1
    words = [token.text for token in tokens.prose if start <= token.line < top]
    return Comment(start, top - 1, " ".join(words)) if words else None


def _top_of_statement(version: Version, line: int, with_code: set[int]) -> int:
    """In a function, a comment speaks for its paragraph. Elsewhere, for one definition or entry."""
    owner = version.owner_of(line, line)
    is_in_body = owner is not None and owner.kind in CALLABLE_KINDS and line > owner.line + 1
    top = line
    while top - 1 in with_code and line - top < _LINES_BETWEEN:
        leads_to_it = version.opens(top - 1, line) or version.stripped[top - 2].startswith(
            _ATTRIBUTES
        )
        if not (is_in_body or leads_to_it):
            break
        top -= 1
    return top


def _within(version: Version, line: int, end_line: int) -> Comment | None:
    tokens = version.reader.tokens_on(line, line)
    if tokens.code and any(word.isalpha() for word in words_of(tokens.prose)):
        return Comment(line, line, " ".join(token.text for token in tokens.prose))
    owner = version.owner_of(line, end_line)
    if owner and owner.doc and owner.doc_line == owner.line == line and owner.end_line == end_line:
        return Comment(line, end_line, owner.doc.partition("\n\n")[0])
    return None
