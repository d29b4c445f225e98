"""Split SQL of any dialect into tokens."""

import re
from typing import NamedTuple

NAME, STRING, COMMENT, END_OF_BATCH = "name", "string", "comment", "end"

_PLAIN_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+(?:\$\w++(?!\$))*+"
# After a value, a bracket starts an index.
_QUOTED_NAME = rb""""[^"\n]++"|`[^`\n]++`|(?<![\w\])])\[[^\[\]\n(),'\d][^\[\]\n(),']*+\]"""
# What a tool replaces with the name of a schema.
_PLACEHOLDER = rb"@\w++@|\$\{[\w.]++\}|\$\(\w++\)|\{\{[^{}\n]++\}\}"
_PART = rb"(?:%b|%b)" % (_PLAIN_NAME, _QUOTED_NAME)
_PLAIN_STRING = rb"'(?:[^']|'')*+'"
_ESCAPING_STRING = rb"'(?:[^'\\]|\\(?s:.)|'')*+'"
_TOKENS = (
    # MySQL runs what is in `/*!50003 ... */`, and the rows after PostgreSQL's `COPY` are no code.
    rb"(?P<skipped>/\*!\d*|\*/|^COPY\b.*\bFROM\s+stdin\b.*\n(?s:.*?)(?:^\\\.|\Z))"
    rb"|(?P<comment>--.*+|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*+\#++[ ].*+)"
    rb"|(?P<delimiter>^[ \t]*+DELIMITER[ \t]++(?P<sign>[^\s']++))"
    rb"|(?P<end>^[ \t]*+(?:GO(?:[ \t]++\d++)?;?|/)(?=[ \t\r]*+(?:--.*)?$)%(own_end)b)"
    rb"|(?P<string>\bE%(escaping)b|(?:\bN)?%(string)b"
    rb"|(?P<tag>\$(?:[A-Za-z_]\w*)?\$)(?s:.*?)(?:(?P=tag)|\Z))"
    rb"|(?P<name>(?:(?:%(part)b|%(placeholder)b)\.++)*+(?P<last>%(part)b))"
    rb"|(?P<sign_of_syntax>::|[(),;=])|(?P<other>[@#]++\w++|\d[\w.]*+|\S)"
)
_MYSQL = rb"\bENGINE\s*=|^(?:INSERT INTO|CREATE TABLE) `"


class Token(NamedTuple):
    kind: str
    word: str  # In lower case, if it may be a keyword or is a sign; else empty.
    start: int
    end: int
    # For a name, where its last part lies; for a string, where its content does.
    inner_start: int
    inner_end: int


class Lexer:
    def __init__(self, source: bytes) -> None:
        self._source = source
        is_mysql = re.search(_MYSQL, source, re.MULTILINE)
        self._string = _ESCAPING_STRING if is_mysql else _PLAIN_STRING
        self._usual = self._pattern(delimiter=b";")

    def tokens(self, start: int, end: int) -> list[Token]:
        found: list[Token] = []
        next_token = self._usual
        while match := next_token.search(self._source, start, end):
            start = match.end()
            if match["sign"]:  # MySQL's client ends its statements with another sign.
                next_token = self._pattern(delimiter=match["sign"])
                found.append(Token(END_OF_BATCH, "", *match.span(), *match.span()))
            elif match.lastgroup != "skipped":
                found.append(_token(match))
        return found

    def _pattern(self, delimiter: bytes) -> re.Pattern[bytes]:
        parts = {
            b"own_end": b"" if delimiter == b";" else b"|" + re.escape(delimiter),
            b"escaping": _ESCAPING_STRING,
            b"string": self._string,
            b"part": _PART,
            b"placeholder": _PLACEHOLDER,
        }
        return re.compile(_TOKENS % parts, re.MULTILINE | re.IGNORECASE)


def _token(match: re.Match[bytes]) -> Token:
    kind, written = match.lastgroup or "", match[0]
    start, end = match.span()
    if kind == STRING:
        quote = len(match["tag"] or b"'")
        opening = quote if match["tag"] else written.index(b"'") + 1
        return Token(kind, "", start, end, start + opening, max(end - quote, start + opening))
    if kind == NAME:
        inner_start, inner_end = match.span("last")
        if match["last"].startswith(b"["):
            return Token(kind, "", start, end, inner_start + 1, inner_end - 1)
        word = written.decode(errors="replace").lower()
        return Token(kind, word if word.isidentifier() else "", start, end, inner_start, inner_end)
    return Token(kind, written.decode() if kind == "sign_of_syntax" else "", start, end, start, end)
