"""Find a note's header through the slips of a hand, and notice pins that stand outside it."""

import re
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.tokens.plain import fenced_lines
from whydb.sources.documents import frontmatter
from whydb.sources.documents.frontmatter import Header, Span

_OPENING = pattern(
    r"(?:[\s\ufeff]|<!--(?s:.*?)-->)*+(?P<rule>---)[ \t]*(?:[ \t]#.*)?\n",
)
_KNOWN_FIELD = pattern(
    r"""^[ \t]*\{?["']?(?:format|id|title|kind|status|tier|anchors?|edges?|checks?|pins?)["']?"""
    r"[ \t]*[:=]",
    re.MULTILINE | re.IGNORECASE,
)
_PINS_KEY = pattern(r"""[\s\ufeff{>*+-]*["']?pins?["']?[^\S\n]*[:=：]""", re.IGNORECASE)
_FIRST_REF = pattern(r"""[\s\[{"'-]*(?:ref:|[\w./-]*(?:\.[A-Za-z]|::))""")
_RULE = pattern(r"^[ \t]*(?:[-+]{2,}|[–—][-–—]*)[ \t]*$", re.MULTILINE)
_HEADING = pattern(r"^# ", re.MULTILINE)


class NoteHeader(NamedTuple):
    parsed: Header
    span: Span | None  # None if the file has no header.


def read(text: str) -> NoteHeader:
    """As a document's frontmatter, but it may be indented, and comments may stand above it."""
    span = frontmatter.find(text) or _find_leniently(text)
    return NoteHeader(frontmatter.parse(text, span) if span else frontmatter.split(text), span)


def line_of_stray_pins(text: str, span: Span | None) -> int | None:
    """Where a file whose header gave no pins seems to list some.

    Under a header, the text from the first heading on is prose, whatever it says.
    """
    if span and (heading := _HEADING.search(text, span.body_start)):
        text = text[: heading.start()]
    if "pin" not in text.lower():
        return None
    opens_with_fence = text.lstrip().startswith(("```", "~~~"))
    has_rule = span is None and _RULE.search(text) is not None
    offset = 0
    for number, (line, is_fenced) in enumerate(fenced_lines(text), 1):
        if (key := _PINS_KEY.match(line)) and (opens_with_fence or not is_fenced):
            is_spelled_as_field = key[0].islower() and has_rule
            if is_spelled_as_field or starts_with_ref(text, offset + key.end()):
                return number
        offset += len(line) + 1
    return None


def starts_with_ref(text: str, start: int = 0) -> bool:
    """Whether a value, or the first of a list, looks like a path or a qualified name."""
    return _FIRST_REF.match(text, start) is not None


def _find_leniently(text: str) -> Span | None:
    opening = _OPENING.match(text)
    if not opening:
        return None
    rule = opening.start("rule")
    indent = rule - (text.rfind("\n", 0, rule) + 1)
    closing_rule = rf"^[ \t]{{0,{indent + 3}}}(?:---|\.\.\.)[ \t]*(?:[ \t]#.*)?(?:\n|\Z)"
    closing = re.compile(closing_rule, re.MULTILINE).search(text, opening.end())
    if closing and _KNOWN_FIELD.search(text, opening.end(), closing.start()):
        return Span(start=opening.end(), end=closing.start(), body_start=closing.end())
    return None
