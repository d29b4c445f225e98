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
_FIRST_VALUE = pattern(r"""[\s\[{"'-]*(.*)""")
_YAML_COMMENT = pattern(r"\s#.*")
_WORD = pattern(r"[^\s\]#]+(?<![.:])(?:#.+)?")  # A section's name may hold spaces.
_QUALIFIED = pattern(r"[\w./-]*(?:\.[A-Za-z]|::)")
_BLOCK = pattern(r"\s*---[ \t]*\n(?s:.*?)\n---[ \t]*$", re.MULTILINE)
_RULE = pattern(r"^[ \t]*(?:[-+]{2,}|[–—][-–—]*)[ \t]*$", re.MULTILINE)
_HEADING = pattern(r"^# ", re.MULTILINE)


class NoteHeader(NamedTuple):
    parsed: Header
    span: Span | None  # None if the file has no header.


def read(text: str) -> NoteHeader:
    """As a document's frontmatter, but it may be indented, and comments may stand above it."""
    span = frontmatter.find(text) or _find_leniently(text)
    return NoteHeader(frontmatter.parse(text, span) if span else frontmatter.split(text), span)


def line_of_stray_pins(text: str, span: Span | None, *, has_pins: bool) -> int | None:
    """Where a file seems to list pins that its header did not give.

    Under a header, the text from the first heading on is prose, whatever it says. In a header
    that gave pins, any others lie under a key of the user's own.
    """
    body_start = span.body_start if span else 0
    if span:
        second_block = _BLOCK.match(text, body_start)  # In it, `# ` starts a comment.
        heading = _HEADING.search(text, second_block.end() if second_block else body_start)
        text = text[: heading.start()] if heading else text
    start = body_start if has_pins else 0
    if "pin" not in text[start:].lower():
        return None
    opens_with_fence = text.lstrip().startswith(("```", "~~~"))
    has_rule = span is not None or _RULE.search(text) is not None
    first_line = text.count("\n", 0, start) + 1
    offset = start
    for number, (line, is_fenced) in enumerate(fenced_lines(text[start:]), first_line):
        if (key := _PINS_KEY.match(line)) and (opens_with_fence or not is_fenced):
            is_spelled_as_field = key[0].islower() and has_rule and offset >= body_start
            if holds_refs(text, offset + key.end(), allow_bare_names=is_spelled_as_field):
                return number
        offset += len(line) + 1
    return None


def holds_refs(text: str, start: int = 0, *, allow_bare_names: bool = False) -> bool:
    """Whether the first line of a value is nothing but refs. A sentence that names one is not."""
    first = _FIRST_VALUE.match(text, start)
    line = _YAML_COMMENT.sub("", first[1]) if first else ""
    if line.startswith("ref:"):
        return True
    items = [item for part in line.split(",") if (item := part.strip(" \t[]{}\"'"))]
    if not items:
        return False
    are_words = all(_WORD.fullmatch(item) for item in items)
    if allow_bare_names and (are_words or line.rstrip().endswith("]")):
        return True
    if are_words:
        return any(_QUALIFIED.match(item) for item in items)
    words = " ".join(items).split()
    return all(_WORD.fullmatch(word) and _QUALIFIED.match(word) for word in words)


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
