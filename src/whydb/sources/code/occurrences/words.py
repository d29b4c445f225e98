"""Find whole words in UTF-8 text, as `grep -w` does."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

_MOST_ALTERNATIVES = 20  # With more, it is quicker to look each word of the text up.
_LONGEST_CHARACTER = 4  # Bytes.


class Word(NamedTuple):
    text: str
    line: int
    start: int
    end: int


def find_words(
    source: bytes, words: Collection[str], *, ignore_case: bool = False
) -> Iterator[Word]:
    wanted = sorted((each.encode() for each in words), key=len, reverse=True)
    if len(wanted) > _MOST_ALTERNATIVES:
        present = set(re.findall(rb"\w+", source.lower() if ignore_case else source))
        wanted = [each for each in wanted if (each.lower() if ignore_case else each) in present]
    if not wanted:
        return
    # A look behind would keep the search from skipping ahead to the next first letter.
    choices = rb"(?:%b)(?!\w)" % b"|".join(map(re.escape, wanted))
    line, counted = 1, 0
    for match in re.finditer(choices, source, re.IGNORECASE if ignore_case else 0):
        start, end = match.span()
        before = source[max(start - _LONGEST_CHARACTER, 0) : start].decode(errors="ignore")[-1:]
        after = source[end : end + _LONGEST_CHARACTER].decode(errors="ignore")[:1]
        if not (before.isalnum() or before == "_" or after.isalnum()):
            line, counted = line + source.count(b"\n", counted, start), start
            yield Word(match[0].decode(), line=line, start=start, end=end)


def lines_with(text: str, words: Collection[str], *, ignore_case: bool = False) -> list[int]:
    """The line of each occurrence."""
    found = find_words(text.encode(errors="replace"), words, ignore_case=ignore_case)
    return [each.line for each in found]
