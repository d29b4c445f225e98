"""Find the paragraph around a line of a document."""

from collections.abc import Sequence

from whydb.patterns import pattern

LIST_ITEM_OR_ROW = pattern(r"\s*(?:[-*+] |\d+[.)] |\|)")
_LINES_SEARCHED = 200


def paragraph_at(lines: Sequence[str], line: int) -> range:
    """The numbers of the lines of the paragraph, list item or table row that holds a line."""

    def goes_on(number: int) -> bool:
        """Whether this line and the one above it belong together."""
        above, own = lines[number - 2], lines[number - 1]
        return bool(above.strip() and own.strip()) and not LIST_ITEM_OR_ROW.match(own)

    first = last = line
    while first > max(1, line - _LINES_SEARCHED) and goes_on(first):
        first -= 1
    while last < min(len(lines), line + _LINES_SEARCHED) and goes_on(last + 1):
        last += 1
    return range(first, last + 1)
