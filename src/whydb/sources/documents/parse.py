"""Parse a document into its metadata, sections, passages and unchecked boxes."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents import headers
from whydb.sources.documents.frontmatter import Header
from whydb.sources.documents.markups.records import Outline
from whydb.sources.documents.memories import with_memory_fields
from whydb.sources.documents.metadata import Metadata, metadata
from whydb.sources.documents.outline import outline
from whydb.sources.documents.sections import TAG, Section, sections, stranded_tag
from whydb.sources.files.text import Flaw, chunks

_OPEN_BOX = pattern(r"\s*(?:[-+]|\*+|\.+|\d+[.)])\s+\[ \]\*?\s+(\S.*)")
_ORG_TODO = pattern(r"\*+ +TODO +\S")
_MEMORY_FILE = pattern(r"(?i)(?:^|/)memory/[^/]+$")
_MAX_OPEN_FENCES = 20
_PASSAGE_LINES = 80
_MAX_DESCRIPTION_CHARACTERS = 300


class Passage(NamedTuple):
    """The lines between two section boundaries: what a search finds."""

    section: Section | None
    line: int
    end_line: int
    text: str  # Without its heading and its tags.


class Document(NamedTuple):
    title: str
    description: str
    header: Header
    meta: Metadata
    outline: Outline
    lines: list[str]  # The lines of the frontmatter are blank.
    sections: list[Section]
    passages: list[Passage]
    boxes: list[tuple[int, str]]  # The line and text of each unchecked box.
    flaws: list[Flaw]


def parse_document(path: str, text: str, *, tolerant: bool = False) -> Document:
    """`tolerant` reads what it can of frontmatter that is not valid YAML."""
    header, lines = headers.split(text)
    if tolerant:
        header = headers.tolerant(header, text)
    structure = _outline_within_tags(path, lines)
    meta = metadata(header._replace(fields={**structure.fields, **header.fields}, body=text))
    if _MEMORY_FILE.search(path):
        meta = with_memory_fields(meta, lines, structure.code_lines)
    all_sections, section_flaws = sections(lines, structure)
    first_heading = next((heading.title for heading in structure.headings if heading.title), "")
    stem = path.rpartition("/")[2].rpartition(".")[0]
    description = meta.description or _shortened(
        _decision_paragraph(lines, all_sections, structure) or structure.first_paragraph
    )
    passages = list(_passages(lines, all_sections, structure))
    return Document(
        title=meta.title or first_heading or re.sub(r"[-_]+", " ", stem),
        description=description,
        header=header,
        meta=meta,
        outline=structure,
        lines=lines,
        sections=all_sections,
        passages=passages or [Passage(section=None, line=1, end_line=len(lines), text="")],
        boxes=list(_open_boxes(lines, structure)),
        flaws=[*header.flaws, *meta.flaws, *section_flaws],
    )


def _outline_within_tags(path: str, lines: list[str]) -> Outline:
    """A code fence that was left open ends with the tagged section that holds it."""
    structure = outline(path, lines)
    for _ in range(_MAX_OPEN_FENCES):
        tag_line = stranded_tag(lines, structure.code_lines)
        if tag_line is None:
            break
        rest = outline(path, [""] * tag_line + lines[tag_line:])
        structure = structure._replace(
            headings=[each for each in structure.headings if each.line < tag_line] + rest.headings,
            code_lines={line for line in structure.code_lines if line < tag_line} | rest.code_lines,
        )
    return structure


def _decision_paragraph(lines: list[str], all_sections: list[Section], structure: Outline) -> str:
    """The first paragraph under a "Decision" heading.

    It describes a decision record better than the record's opening, which is a date or a status.
    """
    heading_ends = {heading.line: heading.end_line for heading in structure.headings}
    for section in all_sections:
        if section.name in ("decision", "decision-outcome"):
            start = heading_ends.get(section.line, section.line)
            text = "\n".join(lines[start : section.end_line]).strip()
            paragraph = text.partition("\n\n")[0].partition("<!--")[0]
            return " ".join(paragraph.split())
    return ""


def _shortened(text: str) -> str:
    if len(text) <= _MAX_DESCRIPTION_CHARACTERS:
        return text
    return text[:_MAX_DESCRIPTION_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _open_boxes(lines: list[str], structure: Outline) -> Iterator[tuple[int, str]]:
    headings = {heading.line: heading.title for heading in structure.headings}
    for number, line in enumerate(lines, 1):
        if "[ ]" in line and number not in structure.code_lines and (box := _OPEN_BOX.match(line)):
            yield number, box[1].strip()
        elif number in headings and _ORG_TODO.match(line):
            yield number, headings[number]


def _passages(
    lines: list[str], all_sections: list[Section], structure: Outline
) -> Iterator[Passage]:
    """Cut the document wherever a section starts or ends, and cut long pieces further."""
    without_tags = [
        TAG.sub("", line) if "<!--" in line and number not in structure.code_lines else line
        for number, line in enumerate(lines, 1)
    ]
    heading_at = {heading.line: heading for heading in structure.headings}
    cuts = {1, len(lines) + 1}
    for section in all_sections:
        cuts.update((section.line, section.end_line + 1))
    upcoming = deque(all_sections)
    enclosing: list[Section] = []
    for start, stop in pairwise(sorted(cuts)):
        while upcoming and upcoming[0].line <= start:
            enclosing.append(upcoming.popleft())
        while enclosing and enclosing[-1].end_line < start:
            enclosing.pop()
        innermost = enclosing[-1] if enclosing else None
        for first, last in chunks(without_tags, start, stop - 1, _PASSAGE_LINES):
            heading = heading_at.get(first)
            first_of_body = heading.end_line + 1 if heading else first
            text = "\n".join(without_tags[first_of_body - 1 : last])
            yield Passage(section=innermost, line=first, end_line=last, text=text)
