"""Cut code into pieces, each with a colour."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token
from pygments.util import ClassNotFound

from whydb import kept

_COLOURS: dict[Any, str] = {  # Each is a class in `web/static/styles/code.css`.
    Token.Comment.Preproc: "k",
    Token.Comment: "c",
    Token.String.Doc: "c",
    Token.String: "s",
    Token.Number: "n",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "f",
    Token.Name.Tag: "k",
    Token.Generic.Heading: "f",
    Token.Generic.Subheading: "f",
}
_MOST_CHARACTERS = 400_000  # A longer text gets no colours.


class Piece(NamedTuple):
    colour: str  # Empty for plain text.
    text: str


Line = tuple[Piece, ...]


@kept.by_arguments
def of_file(path: str, text: str) -> list[Line]:
    lexer: Lexer = TextLexer()
    with suppress(ClassNotFound):
        lexer = get_lexer_for_filename(path)
    lines: list[list[Piece]] = [[]]
    whole_lines = text.removesuffix("\n").replace("\r", " ") + "\n" if text else ""
    for piece in _pieces(whole_lines, lexer):
        for number, part in enumerate(piece.text.split("\n")):
            if number:
                lines.append([])
            line = lines[-1]
            if line and line[-1].colour == piece.colour:
                line[-1] = Piece(piece.colour, line[-1].text + part)
            elif part:
                line.append(Piece(piece.colour, part))
    return [tuple(line) for line in lines[:-1]]


def of_example(text: str, language: str) -> list[Piece]:
    lexer: Lexer = TextLexer()
    with suppress(ClassNotFound):
        lexer = get_lexer_by_name(language or "text")
    return list(_pieces(f"{text}\n", lexer))


def _pieces(text: str, lexer: Lexer) -> Iterator[Piece]:
    """Some lexers drop or add text. It then goes without colours, so that no line moves."""
    tokens = list(lexer.get_tokens_unprocessed(text)) if len(text) < _MOST_CHARACTERS else []
    if "".join(value for _, _, value in tokens) == text:
        yield from (Piece(_colour_of(kind), value) for _, kind, value in tokens)
    else:
        yield Piece("", text)


@cache
def _colour_of(kind: Any) -> str:
    return next((colour for token, colour in _COLOURS.items() if kind in token), "")
