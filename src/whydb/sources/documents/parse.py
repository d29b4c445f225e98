"""Turn a document's text into its records."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.documents import frontmatter
from whydb.sources.documents.metadata import Metadata, metadata
from whydb.sources.documents.outline import Outline, outline
from whydb.sources.documents.sections import TAG, Section, sections
from whydb.sources.files.text import Flaw, chunks

_OPEN_BOX = pattern(r"\s*(?:[-*+]|\d+[.)])\s+\[ \]\*?\s+(\S.*)")
_PASSAGE_LINES = 80
_DESCRIPTION = 300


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
    lines: list[str]  # The frontmatter's are blank.
    sections: list[Section]
    passages: list[Passage]
    boxes: list[tuple[int, str]]  # The line and text of each unchecked box.
    flaws: list[Flaw]


def parse_document(path: str, text: str) -> Document:
    header = frontmatter.split(text)
    meta = metadata(header)
    lines = [""] * (header.body_line - 1) + header.body.removesuffix("\n").split("\n")
    shape = outline(path, lines)
    parts, flaws = sections(lines, shape)
    heading = next((h.title for h in shape.headings if h.title), "")
    stem = path.rpartition("/")[2].rpartition(".")[0]
    return Document(
        title=meta.title or heading or re.sub(r"[-_]+", " ", stem),
        description=meta.description or _shortened(_decided(lines, parts) or shape.paragraph),
        meta=meta,
        lines=lines,
        sections=parts,
        passages=list(_passages(lines, parts, shape)) or [Passage(None, 1, len(lines), "")],
        boxes=[
            (number, box[1].strip())
            for number, line in enumerate(lines, 1)
            if "[ ]" in line and number not in shape.code and (box := _OPEN_BOX.match(line))
        ],
        flaws=[*header.flaws, *meta.flaws, *flaws],
    )


def _decided(lines: list[str], parts: list[Section]) -> str:
    """A decision record opens with its date or status, and says what it decides further down."""
    for part in parts:
        if part.name in ("decision", "decision-outcome"):
            text = "\n".join(lines[part.line : part.end_line]).strip()
            return " ".join(text.partition("\n\n")[0].partition("<!--")[0].split())
    return ""


def _shortened(text: str) -> str:
    return text if len(text) <= _DESCRIPTION else text[:_DESCRIPTION].rsplit(" ", 1)[0] + "…"


def _passages(lines: list[str], parts: list[Section], shape: Outline) -> Iterator[Passage]:
    prose = [
        TAG.sub("", line) if "<!--" in line and number not in shape.code else line
        for number, line in enumerate(lines, 1)
    ]
    titles = {heading.line: heading for heading in shape.headings}
    cuts = {1, len(lines) + 1, *(s.line for s in parts), *(s.end_line + 1 for s in parts)}
    coming, around = parts[::-1], list[Section]()
    for start, stop in pairwise(sorted(cuts)):
        while coming and coming[-1].line <= start:
            around.append(coming.pop())
        while around and around[-1].end_line < start:
            around.pop()
        for first, last in chunks(prose, start, stop - 1, _PASSAGE_LINES):
            heading = titles.get(first)
            body = prose[heading.end_line if heading else first - 1 : last]
            yield Passage(around[-1] if around else None, first, last, "\n".join(body))
