"""Name a document's parts: `ANCHOR` tags, and headings by their slugs."""

import re
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents.outline import Heading, Outline
from whydb.sources.files.text import Flaw

TAG = pattern(r"<!--\s*(/?)\s*ANCHOR\s*:\s*([^\s<>]{1,200}?)\s*-->", re.IGNORECASE)
_CODE_SPAN = pattern(r"``[^`]*``|`[^`]*`")


class Section(NamedTuple):
    name: str
    title: str
    line: int
    end_line: int


def slug(title: str) -> str:
    """The name that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", title.strip().lower()).replace(" ", "-")


def sections(lines: list[str], outline: Outline) -> tuple[list[Section], list[Flaw]]:
    """In order of their first lines, an outer section before those inside it."""
    found, flaws = _tagged(lines, outline.code)
    tagged = dict(found)
    repeats: dict[str, int] = {}
    for heading, end in zip(outline.headings, _ends(outline.headings, len(lines)), strict=True):
        name = base = slug(heading.title) or "section"
        if (twin := tagged.get(name)) and abs(twin.line - heading.line) <= 2:
            found[name] = twin._replace(title=heading.title)
            continue
        while name in found:
            repeats[base] = repeats.get(base, 0) + 1
            name = f"{base}-{repeats[base]}"
        while end > heading.end_line and not TAG.sub("", lines[end - 1]).strip():
            end -= 1
        found[name] = Section(name, heading.title, heading.line, end)
    return sorted(found.values(), key=lambda s: (s.line, -s.end_line)), flaws


def _ends(headings: list[Heading], last: int) -> list[int]:
    """A heading's section runs to the next heading of its level or above."""
    ends = [last] * len(headings)
    waiting: list[int] = []
    for position, heading in enumerate(headings):
        while waiting and headings[waiting[-1]].level >= heading.level:
            ends[waiting.pop()] = heading.line - 1
        waiting.append(position)
    return ends


def _tagged(lines: list[str], code: set[int]) -> tuple[dict[str, Section], list[Flaw]]:
    found: dict[str, Section] = {}
    opened: dict[str, tuple[int, int]] = {}
    flaws = []
    for number, line in enumerate(lines, 1):
        if "<!--" not in line or number in code:
            continue
        alone = not TAG.sub("", line).strip()
        for closing, written in TAG.findall(_CODE_SPAN.sub("", line)):
            name = written.lower()
            if not closing:
                if name in opened or name in found:
                    flaws.append(Flaw(number, f"Section {name!r} is opened a second time."))
                opened.setdefault(name, (number, number + alone))
            elif name in opened:
                _, first = opened.pop(name)
                last = number - alone
                found.setdefault(
                    name, Section(name, name, min(first, number), max(last, first - 1))
                )
            else:
                flaws.append(Flaw(number, f"Section {name!r} is closed but was never opened."))
    flaws += [
        Flaw(number, f"Section {name!r} is never closed: add <!-- /ANCHOR:{name} -->.")
        for name, (number, _) in opened.items()
    ]
    return found, flaws
