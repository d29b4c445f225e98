"""The page, in one piece, and the colouring of its code."""

import base64
import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from pygments import lex
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.token import Token
from pygments.util import ClassNotFound

from whydb.query.page.answer import FileText

_FILES = Path(__file__).parent / "static"
_SCRIPTS = ("parts", "search", "file", "drift", "overview", "main")
_COLOURS: dict[Any, str] = {
    Token.Comment: "c",
    Token.String.Doc: "c",
    Token.String: "s",
    Token.Number: "n",
    Token.Keyword: "k",
    Token.Operator.Word: "k",
    Token.Name.Function: "f",
    Token.Name.Class: "f",
    Token.Name.Decorator: "n",
    Token.Name.Tag: "k",
    Token.Generic.Heading: "f",
    Token.Generic.Subheading: "f",
}
_HIGHLIGHTED = 400_000  # Characters.


class _Piece(NamedTuple):
    colour: str
    text: str


def document() -> tuple[str, str]:
    """The HTML and its content security policy. With nothing to fetch, one token opens it all."""
    style = (_FILES / "page.css").read_text("utf-8")
    script = "\n".join((_FILES / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    html = (_FILES / "page.html").read_text("utf-8").replace("/*style*/", style)
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    )
    return html.replace("/*script*/", script), policy


def coloured(file: FileText) -> dict[str, Any]:
    """Each line is a list of pieces, each a colour and its text: never markup."""
    text = file.text.replace("\r", " ")
    lexer: Lexer = TextLexer(stripnl=False)
    if len(text) < _HIGHLIGHTED:
        with suppress(ClassNotFound):
            lexer = get_lexer_for_filename(file.path, stripnl=False)
    lines: list[list[_Piece]] = [[]]
    for kind, value in lex(text, lexer):
        colour = next((colour for token, colour in _COLOURS.items() if kind in token), "")
        for number, part in enumerate(value.split("\n")):
            if number:
                lines.append([])
            line = lines[-1]
            if line and line[-1].colour == colour:
                line[-1] = _Piece(colour, line[-1].text + part)
            elif part:
                line.append(_Piece(colour, part))
    return {"path": file.path, "marked": file.marked, "lines": lines[:-1]}


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
