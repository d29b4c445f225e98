"""Read the children of a JSX element, with the spaces that reach the page and no others.

@markup  An element.
@text    A part of its text.
@space   `{" "}`, which formatters write for a space at the end of a line.
"""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Token
from whydb.sources.code.tokens.rules import Roles

_WORD_OR_BLANKS = pattern(r"(?P<blanks>[ \t\r\n]+)|[^ \t\r\n]+")
_SPACE = " "


class _Text(NamedTuple):
    text: str
    line: int
    start: int


def parts(element: Node, roles: Roles, source: bytes) -> Iterator[Node | Token]:
    """A run of spaces counts as one, as it does for a browser and for prettier."""
    follows_space = False
    for part in _words_and_children(element, roles, source):
        is_space = isinstance(part, Token) and part.text == _SPACE
        if not (is_space and follows_space):
            yield part
        if isinstance(part, Token) or "comment" not in roles.of(part):
            follows_space = is_space


def _words_and_children(element: Node, roles: Roles, source: bytes) -> Iterator[Node | Token]:
    offset, line = element.start_byte, element.start_point.row + 1
    for child in element.children:
        own = roles.of(child)
        if "text" in own:
            continue
        text = source[offset : child.start_byte].decode("utf-8", "replace")
        yield from _words(_Text(text, line=line, start=offset))
        yield _space(child.start_byte) if "space" in own else child
        offset, line = child.end_byte, child.end_point.row + 1


def _words(stretch: _Text) -> Iterator[Token]:
    """JSX drops the blanks at either end of a text if they hold a line break."""
    line = stretch.line
    for found in _WORD_OR_BLANKS.finditer(stretch.text):
        is_at_an_end = found.start() == 0 or found.end() == len(stretch.text)
        if not found["blanks"]:
            yield Token(found[0], line, stretch.start)
        elif not (is_at_an_end and "\n" in found[0]):
            yield _space(stretch.start)
        line += found[0].count("\n")


def _space(start: int) -> Token:
    """A mark, since a formatter moves it from one line to another."""
    return Token(_SPACE, line=0, start=start)
