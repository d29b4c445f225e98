"""Find a document's headings, its code blocks and its first paragraph."""

import re
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from whydb.deferred import deferred
from whydb.patterns import pattern

if TYPE_CHECKING:
    import markdown_it
else:
    markdown_it = deferred("markdown_it")

_MAX_PLAIN_CHARACTERS = 2000
_IMAGE_STARTS = ("[![", "![")  # A row of badges is no description.
_NOT_A_PARAGRAPH = ("..", ":", " ", "<!--")  # A directive, a field, a quotation or a comment.
_ADORNMENT = pattern(r"([=\-~^\"'`#*+:._])\1{2,}\s*$")
_MARKDOWN_SIGN = pattern(r"^(#{1,6} \w|```)", re.MULTILINE)
_LINK = pattern(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = pattern(r"<[^<>]*>|:[\w:-]{1,30}:(?=`)|`|\*\*|\{#[\w-]+\}")


class Heading(NamedTuple):
    level: int
    title: str
    line: int
    end_line: int


class Outline(NamedTuple):
    headings: list[Heading]
    code_lines: set[int]  # The lines inside code blocks, where tags and checkboxes are plain text.
    first_paragraph: str


def outline(path: str, lines: list[str]) -> Outline:
    """`lines` has blank lines in place of the frontmatter, so line numbers match the file's."""
    text = "\n".join(lines)
    suffix = path.rpartition(".")[2].lower()
    if suffix == "rst" or (suffix == "txt" and not _MARKDOWN_SIGN.search(text)):
        return _restructured(lines)
    return _markdown(text.replace("\r", " "))


def plain(text: str) -> str:
    """One line of prose without its inline markup."""
    return " ".join(_MARKUP.sub("", _LINK.sub(r"\1", text[:_MAX_PLAIN_CHARACTERS])).split())


@cache
def _parser() -> "markdown_it.MarkdownIt":
    return markdown_it.MarkdownIt("commonmark").disable(["inline", "text_join"])


def _markdown(text: str) -> Outline:
    headings = []
    code_lines: set[int] = set()
    first_paragraph = ""
    tokens = _parser().parse(text)
    for position, token in enumerate(tokens):
        start, end = token.map or (0, 0)  # Counted from 0, and without the end.
        if token.type in ("fence", "code_block"):
            code_lines.update(range(start + 1, end + 1))
        elif token.type == "heading_open" and token.level == 0:
            level = int(token.tag.removeprefix("h"))
            title = plain(tokens[position + 1].content)
            headings.append(Heading(level=level, title=title, line=start + 1, end_line=end))
        elif token.type == "paragraph_open" and not first_paragraph:
            content = tokens[position + 1].content
            if not content.startswith(_IMAGE_STARTS):
                first_paragraph = plain(content)
    return Outline(headings, code_lines, first_paragraph)


def _restructured(lines: list[str]) -> Outline:
    """A heading is an underlined title. Each new style of adornment is one level deeper."""
    headings: list[Heading] = []
    levels: dict[tuple[str, bool], int] = {}  # By the character, and whether it also overlines.
    heading_lines: set[int] = set()
    for title_line, (title, underline) in enumerate(pairwise(lines), 1):
        if not _ADORNMENT.match(underline) or not title.strip() or _ADORNMENT.match(title):
            continue
        line_above = title_line - 1
        above = ""
        if line_above > 0 and line_above not in heading_lines:
            above = lines[line_above - 1].rstrip()
        overlined = above == underline.rstrip()
        if not overlined and (above or title[0].isspace()):
            continue
        heading = Heading(
            level=levels.setdefault((underline[0], overlined), len(levels) + 1),
            title=plain(title),
            line=line_above if overlined else title_line,
            end_line=title_line + 1,
        )
        headings.append(heading)
        heading_lines.update(range(heading.line, heading.end_line + 1))
    return Outline(headings, set(), _first_restructured_paragraph(lines, heading_lines))


def _first_restructured_paragraph(lines: list[str], heading_lines: set[int]) -> str:
    prose = ["" if number in heading_lines else line for number, line in enumerate(lines, 1)]
    for block in "\n".join(prose).split("\n\n"):
        block = block.strip("\n")
        if block and not block.startswith(_NOT_A_PARAGRAPH):
            return plain(block)
    return ""
