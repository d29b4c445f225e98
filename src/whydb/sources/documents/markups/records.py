"""What a markup says of a document's structure."""

from collections.abc import Mapping
from typing import NamedTuple


class Heading(NamedTuple):
    level: int
    title: str
    line: int
    end_line: int


class Outline(NamedTuple):
    headings: list[Heading]
    code_lines: set[int]  # The lines inside code blocks, where tags and checkboxes are plain text.
    first_paragraph: str
    fields: Mapping[str, str] = {}  # What the markup has in place of frontmatter.
