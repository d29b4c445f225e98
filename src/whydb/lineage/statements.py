"""Cut lines into tokens, each with the statement so far. Brackets and commas are all it knows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whydb.lineage import literals
from whydb.lineage.edit import Lines
from whydb.lineage.version import Version
from whydb.patterns import pattern

_TOKEN = pattern(
    rf"""(?P<string>{literals.STRING}|(?<![\w:"'\])]):[a-z_]\w*|`[^`"$\n]*`)"""
    rf"|(?P<literal>{literals.DURATION}|{literals.LIST}|{literals.ARITHMETIC}"
    r"|(?i:true|false|none|null|nil)\b)"
    r"|(?P<word>\w+(?:(?:\.|::)\w+)*)"
    r"|(?P<sign>[=!<>]==?|=>|->|:=|:-(?=[^\s}]*\})|\?\?|\|\||\S)"
)
# A line of a file of settings, whose key and value may have no quotes.
_PLAIN_ENTRY = pattern(
    r"""[\s-]*(?:export |ENV |ARG )?<?(?P<key>[\w.-]+)\s*(?:: |=|(?<=\w)>)\s*"""
    r"""(?P<value>[^\s"'\[{(<|>&$][^<{]*?)\s*(?:</.*|[,;])?"""
)
_LONG_STRING = r'"""[\s\S]*?"""' + r"|'''[\s\S]*?'''"
_HASH_COMMENT = r"(?<!\S)#(?![\[\w]).*"
_SLASH_COMMENT = r"(?<![^\s;,(])(?://.*|/\*[\s*][\s\S]*?(?:\*/|\Z))"
_LINES_OF_A_STATEMENT = 20
_TOKENS_KEPT = 40  # Of an argument: the last ones.
_ARGUMENTS_KEPT = 12  # Of a call: the first ones.
_LONGEST_LINE = 2000


class Token(NamedTuple):
    text: str
    line: int
    kind: str  # The name of a group of `_TOKEN`.

    @property
    def is_string(self) -> bool:
        return self.kind == "string"

    @property
    def is_literal(self) -> bool:
        return self.kind in ("string", "literal")

    @property
    def is_word(self) -> bool:
        return self.kind == "word"

    @property
    def bare(self) -> str:
        """A string without its quotes, or the last part of a dotted name."""
        if self.is_string:
            return self.text[1:] if self.text.startswith(":") else self.text[1:-1]
        return re.split(r"\.|::", self.text)[-1] if self.is_word else self.text


class Argument(NamedTuple):
    """What has been read of an argument, an item, or a statement."""

    tokens: tuple[Token, ...] = ()  # Of closed brackets, only the strings are kept.
    earlier: tuple[tuple[Token, ...], ...] = ()  # The arguments before it.
    bracket: str = ""  # The one that it lies in.
    outer: "Argument | None" = None  # The argument that the bracket lies in.

    @property
    def last(self) -> str:
        return self.tokens[-1].text if self.tokens else ""

    @property
    def callee(self) -> str:
        return self.outer.last if self.outer else ""

    def outwards(self) -> Iterator["Argument"]:
        argument: Argument | None = self
        while argument:
            yield argument
            argument = argument.outer


class Placed(NamedTuple):
    token: Token
    argument: Argument  # Up to the token.
    following: str  # The next token of its line, or the operator that starts the next line.


def placed_tokens(version: Version, stretches: Sequence[Lines]) -> Iterator[Placed]:
    """Those of these stretches of lines, which are in order."""
    code = _without_prose(version) if stretches else []
    argument, unread = Argument(), 1
    for lines in stretches:
        if lines.line - _LINES_OF_A_STATEMENT > unread:
            argument, unread = Argument(), lines.line - _LINES_OF_A_STATEMENT
        for number in range(unread, lines.end_line + 1):
            tokens = _tokens(code[number - 1], number, is_code=bool(version.language))
            if tokens and argument.tokens and not _continues(argument, tokens[0]):
                argument = argument._replace(tokens=(), earlier=())
            end = Token(_leading_operator(code[number]), number, "sign")
            for token, following in pairwise([*tokens, end]):
                if number >= lines.line:
                    yield Placed(token, argument, following.text)
                argument = _after(argument, token)
        unread = max(unread, lines.end_line + 1)


def _without_prose(version: Version) -> list[str]:
    """Its lines without comments, and without strings of several lines."""
    has_slashes = not version.path.endswith((".py", ".pyi", ".sh", ".yml", ".yaml"))
    comment = f"{_HASH_COMMENT}|{_SLASH_COMMENT}" if has_slashes else _HASH_COMMENT
    parts = re.compile(f"{_LONG_STRING}|(?P<kept>{literals.STRING})|{comment}")
    text = parts.sub(lambda found: found["kept"] or "\n" * found[0].count("\n"), version.text)
    return [line[:_LONGEST_LINE] for line in f"{text}\n".split("\n")]


def _tokens(line: str, number: int, *, is_code: bool) -> list[Token]:
    if not is_code and (entry := _PLAIN_ENTRY.fullmatch(" ".join(line.split()))):
        return [
            Token(f'"{entry["key"]}"', number, "string"),
            Token("=", number, "sign"),
            Token(entry["value"], number, "literal"),
        ]
    return [Token(found[0], number, found.lastgroup or "") for found in _TOKEN.finditer(line)]


def _leading_operator(line: str) -> str:
    start = line.lstrip()[:2]
    return start[0] if start in ("* ", "+ ") else ""


def _continues(argument: Argument, first_of_line: Token) -> bool:
    if argument.bracket == "(" and first_of_line.is_string and argument.tokens[-1].is_string:
        return True
    return argument.last == "=" or first_of_line.text in (".", ")", "]", "}", "??", "||", "+", "*")


def _after(argument: Argument, token: Token) -> Argument:
    if token.text in ("(", "[", "{"):
        return Argument(bracket=token.text, outer=argument)
    if token.text in (")", "]", "}"):
        inside = (each for tokens in (*argument.earlier, argument.tokens) for each in tokens)
        strings = [each for each in inside if each.is_string]
        return (
            _with(argument.outer, *strings[:_ARGUMENTS_KEPT], token)
            if argument.outer
            else Argument()
        )
    if token.text == ",":
        earlier = (*argument.earlier, argument.tokens)[:_ARGUMENTS_KEPT]
        return argument._replace(tokens=(), earlier=earlier)
    if token.text == ";":
        return argument._replace(tokens=(), earlier=())
    return _with(argument, token)


def _with(argument: Argument, *tokens: Token) -> Argument:
    return argument._replace(tokens=(*argument.tokens, *tokens)[-_TOKENS_KEPT:])
