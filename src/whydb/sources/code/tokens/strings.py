"""Spell a string literal the same way, whatever its quotes and however it is split.

@string   A literal whose kind of quotes does not count, or a run of them that is joined.
@quote    One of its delimiters.
@code     An interpolation.
@doubled  A character that is escaped by writing it twice.
@raw      A string in which a backslash stands for itself.
@plain    A string in which a backslash escapes only itself and the quote.
@spaced   A string in which it counts where white space stands, but not how much.
@double   A string in which a backslash before a single quote stands for itself.
@octal    A string in which a backslash and up to three digits stand for one character.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Token, mark
from whydb.sources.code.tokens.rules import Roles
from whydb.sources.code.tokens.spellings import exact_lines

_ESCAPE = pattern(r"\\(.)", re.DOTALL)
_OCTAL_OR_OTHER_ESCAPE = pattern(r"\\(?:(?P<digits>[0-7]{1,3})|.)", re.DOTALL)
# A string inside a @spaced one. It ends with its quote, or is interrupted by an interpolation.
_INNER_STRING = pattern(
    r"(?P<skipped>/\*.*?\*/|\\.)"
    r"""|(?P<quote>["'])(?P<text>(?:\\.|[^\\\n])*?)(?:(?P<closed>(?P=quote))|\Z)""",
    re.DOTALL,
)
_QUOTE = "\x01"  # Stands for either kind of quote around an inner string.
_WORD_OR_BLANKS = pattern(rf"(?P<blanks>\s+)|(?:{_QUOTE}[^{_QUOTE}\n]*{_QUOTE}?|\S)+")
_MEANINGLESS_PREFIXES = frozenset("ru")  # The effect of `r` is spelled out in the text.


class _Text(NamedTuple):
    """A stretch of a string between its quotes and interpolations."""

    row: int
    start: int
    end: int


class StringWriter:
    """Turns one @string into a token for its prefix, tokens for its text, and interpolations."""

    def __init__(self, source: bytes, roles: Roles, keep_lines: bool) -> None:
        self._keep_lines = keep_lines
        self._source = source
        self._roles = roles
        self._parts: list[Node | Token] = []
        self._prefix: set[str] = set()
        self._open_quote = ""  # That of an inner string which an interpolation has interrupted.

    def write(self, node: Node) -> list[Node | Token]:
        joined = [child for child in node.children if "string" in self._roles.of(child)]
        for string in joined or [node]:
            for part in self._split(string):
                if isinstance(part, _Text):
                    self._add_text(string, part)
                else:
                    self._parts.append(part)
        prefix = "".join(sorted(self._prefix - _MEANINGLESS_PREFIXES))
        opening = Token(f'{prefix}"', line=node.start_point.row + 1, start=node.start_byte)
        return [opening, *self._parts]

    def _split(self, string: Node) -> Iterator[Node | _Text]:
        offset, row = string.start_byte, string.start_point.row
        quote_length = 0
        for child in self._delimiters(string):
            roles = self._roles.of(child)
            written = self._source[child.start_byte : child.end_byte]
            if "quote" in roles and child.start_byte == string.start_byte:
                letters = [letter for letter in written.decode().lower() if letter.isalpha()]
                if written[:1].isalpha():
                    self._prefix.update(letters)
                quote_length = len(written) - len(letters)
            elif "quote" in roles and written.startswith(b"\\"):
                # Python's grammar counts a raw string's last escapes as part of the closing quote.
                yield _Text(row, offset, child.end_byte - quote_length)
            elif "doubled" in roles:
                yield _Text(row, offset, child.start_byte + 1)
            else:
                yield _Text(row, offset, child.start_byte)
            offset, row = child.end_byte, child.end_point.row
            if "code" in roles:
                yield child
        yield _Text(row, offset, string.end_byte)

    def _delimiters(self, string: Node) -> Iterator[Node]:
        """The nodes at which a stretch of text ends."""
        for child in string.children:
            if self._roles.of(child) & {"quote", "code"}:
                yield child
            else:
                yield from (each for each in child.children if "doubled" in self._roles.of(each))

    def _add_text(self, string: Node, stretch: _Text) -> None:
        written = self._source[stretch.start : stretch.end].decode("utf-8", "replace")
        if not written:
            return
        if "spaced" in self._roles.of(string):
            self._add_words(written, stretch)
            return
        text = self._with_plain_escapes(written, string)
        if "octal" in self._roles.of(string):
            text = _OCTAL_OR_OTHER_ESCAPE.sub(_with_three_digits, text)
        for piece in exact_lines(text):
            last = self._parts[-1] if self._parts else None
            line = stretch.row + piece.row + 1
            if piece.row == 0 and isinstance(last, Token) and self._may_join(last, line):
                self._parts[-1] = last._replace(text=last.text + piece.text.removeprefix("`"))
            else:
                self._parts.append(Token(piece.text, line=line, start=stretch.start))

    def _add_words(self, written: str, stretch: _Text) -> None:
        line = stretch.row + 1
        for found in _WORD_OR_BLANKS.finditer(self._with_neutral_quotes(written)):
            if found["blanks"]:
                self._parts.append(mark(" "))
            else:
                self._parts.append(Token(found[0], line, stretch.start))
            line += found[0].count("\n")

    def _with_neutral_quotes(self, written: str) -> str:
        """Only the quotes around an inner string are replaced, not those within it."""
        text = self._open_quote + written
        self._open_quote = ""
        return _INNER_STRING.sub(self._requoted, text)

    def _requoted(self, found: re.Match[str]) -> str:
        if found["skipped"]:
            return found[0]
        if found["closed"]:
            return f"{_QUOTE}{found['text']}{_QUOTE}"
        self._open_quote = found["quote"]
        return f"{_QUOTE}{found['text']}"

    def _may_join(self, last: Token, line: int) -> bool:
        return last.line == line or not self._keep_lines

    def _with_plain_escapes(self, text: str, string: Node) -> str:
        """The text as an ordinary string would hold it, with its quotes not escaped."""
        roles = self._roles.of(string)
        if "plain" in roles:
            return _unescaped(text, "\\'").replace("\\", "\\\\")
        if "raw" in roles:
            return text.replace("\\", "\\\\")
        if "double" in roles:
            return _unescaped(text, '"')
        return _unescaped(text, "'\"")


def _with_three_digits(escape: re.Match[str]) -> str:
    """So that an octal escape takes no digit from a string that is joined to it."""
    return "\\" + escape["digits"].zfill(3) if escape["digits"] else escape[0]


def _unescaped(text: str, characters: str) -> str:
    return _ESCAPE.sub(lambda found: found[1] if found[1] in characters else found[0], text)
