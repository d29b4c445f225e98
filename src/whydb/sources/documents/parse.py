"""Parse a document into its metadata, sections, passages and unchecked boxes."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents import frontmatter
from whydb.sources.documents.markups.records import Outline
from whydb.sources.documents.metadata import Metadata, metadata
from whydb.sources.documents.outline import outline
from whydb.sources.documents.sections import TAG, Section, sections
from whydb.sources.files.text import Flaw, chunks

_OPEN_BOX = pattern(r"\s*(?:[-*+]|\d+[.)])\s+\[ \]\*?\s+(\S.*)")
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
    meta: Metadata
    lines: list[str]  # The lines of the frontmatter are blank.
    sections: list[Section]
    passages: list[Passage]
    boxes: list[tuple[int, str]]  # The line and text of each unchecked box.
    flaws: list[Flaw]


def parse_document(path: str, text: str) -> Document:
    header = frontmatter.split(text)
    meta = metadata(header)
    lines = [""] * (header.body_line - 1) + header.body.removesuffix("\n").split("\n")
    structure = outline(path, lines)
    all_sections, section_flaws = sections(lines, structure)
    first_heading = next((heading.title for heading in structure.headings if heading.title), "")
    stem = path.rpartition("/")[2].rpartition(".")[0]
    description = meta.description or _shortened(
        _decision_paragraph(lines, all_sections) or structure.first_paragraph
    )
    passages = list(_passages(lines, all_sections, structure))
    return Document(
        title=meta.title or first_heading or re.sub(r"[-_]+", " ", stem),
        description=description,
        meta=meta,
        lines=lines,
        sections=all_sections,
        passages=passages or [Passage(section=None, line=1, end_line=len(lines), text="")],
        boxes=list(_open_boxes(lines, structure)),
        flaws=[*header.flaws, *meta.flaws, *section_flaws],
    )


def _decision_paragraph(lines: list[str], all_sections: list[Section]) -> str:
    """The first paragraph under a "Decision" heading.

    It describes a decision record better than the record's opening, which is a date or a status.
    """
    for section in all_sections:
        if section.name in ("decision", "decision-outcome"):
            text = "\n".join(lines[section.line : section.end_line]).strip()
            paragraph = text.partition("\n\n")[0].partition("<!--")[0]
            return " ".join(paragraph.split())
    return ""


def _shortened(text: str) -> str:
    if len(text) <= _MAX_DESCRIPTION_CHARACTERS:
        return text
    return text[:_MAX_DESCRIPTION_CHARACTERS].rsplit(" ", 1)[0] + "…"


def _open_boxes(lines: list[str], structure: Outline) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if "[ ]" in line and number not in structure.code_lines and (box := _OPEN_BOX.match(line)):
            yield number, box[1].strip()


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
