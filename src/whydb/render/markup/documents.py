"""Render a document by its markup."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from whydb import kept
from whydb.deferred import deferred
from whydb.render.markup import elements, markdown
from whydb.render.markup.elements import Content, Element, TooLargeError
from whydb.sources.documents import headers, outline

if TYPE_CHECKING:
    from whydb.render.markup import restructured
else:
    restructured = deferred("whydb.render.markup.restructured")

_MOST_CHARACTERS = 500_000
_ONLY_OUTLINED = ("adoc", "asciidoc", "org", "txt")


@kept.by_arguments
def rendered(path: str, text: str) -> tuple[Content, ...] | None:
    """None for a document that is too long or too deeply nested, or has too long a line."""
    if len(text) > _MOST_CHARACTERS:
        return None
    text = text.replace("\r", " ")
    _, lines = headers.split(text)
    header = {
        number: written
        for number, (written, line) in enumerate(zip(text.split("\n"), lines, strict=False), 1)
        if written != line
    }
    top = [elements.as_written("\n".join(header.values()), line=min(header))] if header else []
    suffix = path.rpartition(".")[2].lower()
    try:
        if suffix in _ONLY_OUTLINED:
            return (*top, *_by_outline(path, lines))
        render = restructured.rendered if suffix == "rst" else markdown.rendered
        return (*top, *render(path, "\n".join(lines)))
    except (RecursionError, TooLargeError):
        return None


def of_note(path: str | None, body: str) -> tuple[Content, ...]:
    """Its links count from its file, or from the root if it has none in the workspace."""
    try:
        return tuple(markdown.rendered(path or "", body))
    except (RecursionError, TooLargeError):
        return (elements.as_written(body, line=1),)


def _by_outline(path: str, lines: list[str]) -> Iterator[Element]:
    """Headings, code, and paragraphs that keep their lines."""
    structure = outline.outline(path, lines)
    headings = {n: each for each in structure.headings for n in range(each.line, each.end_line + 1)}

    def block_of(number: int) -> object:
        if number in structure.code_lines:
            return "code"
        return headings.get(number) or bool(lines[number - 1].strip())

    for _, group in groupby(range(1, len(lines) + 1), key=block_of):
        numbers = list(group)
        first, text = numbers[0], "\n".join(lines[numbers[0] - 1 : numbers[-1]])
        if first in structure.code_lines:
            yield elements.code_block(text, "", line=first)
        elif heading := headings.get(first):
            yield Element(f"h{min(heading.level, 6)}", (heading.title,), line=first)
        elif text.strip():
            yield Element("lines", (text,), line=first)
