"""The outline of Markdown, and of Quarto and R Markdown, which are Pandoc's Markdown."""

from functools import cache
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import plain
from whydb.sources.documents.markups.records import Heading, Outline

if TYPE_CHECKING:
    import markdown_it
else:
    markdown_it = deferred("markdown_it")

_IMAGE_STARTS = ("[![", "![")  # A row of badges is no description.
_PANDOC_LINE = pattern(r"\s*(?::::|\{\{<.*>\}\}\s*$)")  # The fence of a div, or a shortcode.
_ATTRIBUTES = pattern(r"\{(?:[#.-]|[\w-]+=)[^{}]*\}$")


def outline(lines: list[str]) -> Outline:
    headings = []
    code_lines: set[int] = set()
    first_paragraph = ""
    tokens = _parser().parse("\n".join(lines).replace("\r", " "))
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


def pandoc_outline(lines: list[str]) -> Outline:
    """A heading may end in attributes, as in `## Results {.tabset}`."""
    found = outline(["" if _PANDOC_LINE.match(line) else line for line in lines])
    headings = [
        heading._replace(title=_ATTRIBUTES.sub("", heading.title).rstrip())
        for heading in found.headings
    ]
    return found._replace(headings=headings)


@cache
def _parser() -> "markdown_it.MarkdownIt":
    return markdown_it.MarkdownIt("commonmark").disable(["inline", "text_join"])
