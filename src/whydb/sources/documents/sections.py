"""Find a document's sections: the text between `ANCHOR` tags, and the text under headings."""

import re
import unicodedata
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import without_code_spans
from whydb.sources.documents.markups.records import Heading, Outline
from whydb.sources.files.text import Flaw

TAG = pattern(r"<!--\s*(/?)\s*ANCHOR\s*:\s*([^\s<>]{1,200}?)\s*-->", re.IGNORECASE)
# A heading and a tagged section of the same name are one section if they start this close.
_MAX_LINES_FROM_TAG = 2


class Section(NamedTuple):
    name: str
    title: str
    line: int
    end_line: int


class _OpeningTag(NamedTuple):
    line: int
    content_line: int  # The next line, if the tag has its line to itself.


def slug(title: str) -> str:
    """The name that GitHub gives a heading."""
    composed = unicodedata.normalize("NFC", title)
    return re.sub(r"[^\w\- ]", "", composed.strip().lower()).replace(" ", "-")


def sections(lines: list[str], outline: Outline) -> tuple[list[Section], list[Flaw]]:
    """The sections in order of their first lines, an outer section before the ones inside it."""
    tagged, flaws = _tagged_sections(lines, outline.code_lines)
    by_name = dict(tagged)
    repeats: dict[str, int] = {}
    end_lines = _end_lines(outline.headings, len(lines))
    for heading, end_line in zip(outline.headings, end_lines, strict=True):
        base_name = slug(heading.title) or "section"
        namesake = tagged.get(base_name)
        if namesake and abs(namesake.line - heading.line) <= _MAX_LINES_FROM_TAG:
            by_name[base_name] = namesake._replace(title=heading.title)
            continue
        name = base_name
        while name in by_name:
            repeats[base_name] = repeats.get(base_name, 0) + 1
            name = f"{base_name}-{repeats[base_name]}"
        while end_line > heading.end_line and _is_blank_or_tags(lines[end_line - 1]):
            end_line -= 1
        by_name[name] = Section(name, title=heading.title, line=heading.line, end_line=end_line)
    ordered = sorted(by_name.values(), key=lambda section: (section.line, -section.end_line))
    return ordered, flaws


def stranded_tag(lines: list[str], code_lines: set[int]) -> int | None:
    """The first line of code that is the only closing tag of a section opened outside code."""
    tag_lines: dict[str, list[int]] = {}
    for number, line in enumerate(lines, 1):
        if line.startswith("<!--") and (tag := TAG.fullmatch(line.rstrip())):
            tag_lines.setdefault(tag[1] + tag[2].lower(), []).append(number)
    stranded = []
    for name, openings in tag_lines.items():
        closings = tag_lines.get(f"/{name}", [])
        is_one_pair = len(openings) == len(closings) == 1 and openings[0] < closings[0]
        if is_one_pair and openings[0] not in code_lines and closings[0] in code_lines:
            stranded.append(closings[0])
    return min(stranded, default=None)


def _is_blank_or_tags(line: str) -> bool:
    return not TAG.sub("", line).strip()


def _end_lines(headings: list[Heading], last_line: int) -> list[int]:
    """A heading's section runs to the next heading of its level or above."""
    end_lines = [last_line] * len(headings)
    still_open: list[int] = []  # Positions in `headings`.
    for position, heading in enumerate(headings):
        while still_open and headings[still_open[-1]].level >= heading.level:
            end_lines[still_open.pop()] = heading.line - 1
        still_open.append(position)
    return end_lines


def _tagged_sections(
    lines: list[str], code_lines: set[int]
) -> tuple[dict[str, Section], list[Flaw]]:
    found: dict[str, Section] = {}
    opened: dict[str, _OpeningTag] = {}
    flaws = []
    for number, line in enumerate(lines, 1):
        if "<!--" not in line or number in code_lines:
            continue
        only_tags = _is_blank_or_tags(line)  # Such a line is outside the sections that it bounds.
        for is_closing, written_name in TAG.findall(without_code_spans(line)):
            name = written_name.lower()
            if not is_closing:
                if name in opened or name in found:
                    flaws.append(Flaw(number, f"Section {name!r} is opened a second time."))
                opened.setdefault(name, _OpeningTag(number, number + 1 if only_tags else number))
            elif name in opened:
                first = opened.pop(name).content_line
                last = number - 1 if only_tags else number
                # If both tags are on one line, the section stays on that line.
                section = Section(
                    name, title=name, line=min(first, number), end_line=max(last, first - 1)
                )
                found.setdefault(name, section)
            else:
                flaws.append(Flaw(number, f"Section {name!r} is closed but was never opened."))
    for name, tag in opened.items():
        message = f"Section {name!r} is never closed: add <!-- /ANCHOR:{name} -->."
        flaws.append(Flaw(tag.line, message))
    return found, flaws
