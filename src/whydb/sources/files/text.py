"""The one decoder: a file's bytes to text whose lines end in `\\n`."""

import codecs
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred

if TYPE_CHECKING:
    import hashlib
else:
    hashlib = deferred("hashlib")

# It ends a line of code that shares its line of the file with the next, as in a notebook's JSON.
SOFT_BREAK = "\v"

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'
_LAST_COMMA = r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*[}\]])'


class Decoded(NamedTuple):
    text: str
    encoding: str
    newline: str
    guessed: bool


class Flaw(NamedTuple):
    """A parser's complaint about one line, or about the whole file."""

    line: int | None
    message: str


def decode(data: bytes) -> Decoded | None:
    """The text, and how to write it back; None for binary data."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    guessed = False
    if encoding is None and b"\0" in data[:8000]:
        encoding, guessed = _unmarked_utf16(data[:8000]), True
        if encoding is None:
            return None
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        encoding, guessed = encoding or "cp1252", True
        text = data.decode(encoding, "replace")
    newline = "\n"
    if "\r" in text:
        newline = "\r\n" if "\r\n" in text else "\n" if "\n" in text else "\r"
        # Git and editors count a stray carriage return as no line break.
        text = text.replace(newline, "\n")
    return Decoded(text, encoding or "utf-8", newline, guessed)


def _unmarked_utf16(start: bytes) -> str | None:
    """Latin text in UTF-16 has a zero in nearly every second byte, and nowhere else."""
    even, odd, half = start[::2].count(0), start[1::2].count(0), len(start) // 2
    if odd > 0.8 * half and not even:
        return "utf-16-le"
    if even > 0.8 * half and not odd:
        return "utf-16-be"
    return None


def strip_json_comments(text: str) -> str:
    """JSON as editors allow it, made plain: without comments or trailing commas."""
    return re.sub(_LAST_COMMA, r"\1", re.sub(_COMMENT, r"\1", text, flags=re.DOTALL))


def blob_id(data: bytes) -> str:
    """The name that git gives these bytes in a SHA-1 repository."""
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def chunks(lines: Sequence[str], first: int, last: int, most: int) -> Iterator[tuple[int, int]]:
    """Cut a range of lines into ranges of at most `most`, at a blank line where there is one."""
    while first <= last:
        if not lines[first - 1].strip():
            first += 1
            continue
        end = min(last, first + most - 1)
        if end < last:
            blanks = (n for n in range(end, first + most // 2, -1) if not lines[n - 1].strip())
            end = next(blanks, end)
        following = end + 1
        while not lines[end - 1].strip():
            end -= 1
        yield first, end
        first = following
