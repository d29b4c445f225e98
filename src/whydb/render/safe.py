"""Keep stored text from acting on a terminal."""

import re

from whydb.patterns import pattern

_UNSAFE = r"\x00-\x08\x0b-\x1f\x7f-\x9f"
_CONTROL = pattern(f"[{_UNSAFE}]")
_WIDE = [*range(0x202A, 0x202F), *range(0x2066, 0x206A), 0x2028, 0x2029]  # They reorder or break.


def visible(text: str) -> str:
    """Control characters but tab and newline, written as escapes that JSON would accept too."""
    text = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
    if text.isascii():
        return text
    text = text.translate({code: f"\\u{code:04x}" for code in _WIDE})
    return text.encode("utf-8", "backslashreplace").decode()


def one_line(text: str, width: int = 200) -> str:
    return clipped(" ".join(text.split()), width)


def clipped(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def quoted(text: str, width: int = 200) -> str:
    """Stored prose, marked as data: nothing in it can end the quotation."""
    inside = one_line(text, width).replace("\\", "\\\\").replace('"', '\\"')
    return f'"{inside}"' if inside else ""


def fence(text: str, least: int = 3) -> str:
    """A run of backticks longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def name(text: str) -> str:
    """A ref or a path, exactly, but on one line."""
    return text.replace("\n", "\\n")
