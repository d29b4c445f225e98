"""Cut C or C++ into lexemes, and pair their brackets."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Token
from whydb.sources.code.tokens.spellings import comment_words

END_OF_DIRECTIVE = "\n"
CLOSER_OF = {"(": ")", "[": "]", "{": "}"}

# `>>` is two lexemes, since formatters write the end of two templates either way.
_LEXEME = pattern(
    r"""[ \t\f\v\r]*+(?:
        (?P<splice>\\\n)
      | (?P<breaks>\n(?:[ \t]*\n)*)
      | (?P<comment>//(?:\\\n|[^\n])*|/\*.*?(?:\*/|\Z))
      | (?P<code>(?:u8|[uUL])?(?:
            R"(?P<delimiter>[^\s()\\]{0,16})\(.*?(?:\)(?P=delimiter)"|\Z)
          | "(?:\\.|[^"\\\n])*+"
          | '(?:\\.|[^'\\\n])*+'
        )
      | \.?\d(?:[eEpP][+-]|'\w|[\w.])*
      | [\w$\x80-\xff]+
      | <=>|<<=?|>>=|->\*?|\.\.\.|\.\*|::|\#\#|\+\+|--|&&|\|\||[-+*/%&|^<>=!]=|.))""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class Lexeme(NamedTuple):
    text: str
    line: int
    start: int
    in_directive: bool
    follows_empty_line: bool


@dataclass
class Lexed:
    """Lexemes are known by their positions in `lexemes`."""

    lexemes: list[Lexeme] = field(default_factory=list)
    prose: list[Token] = field(default_factory=list)
    partner: dict[int, int] = field(default_factory=dict)  # Of each bracket that has one.
    enclosing: list[int | None] = field(default_factory=list)  # The bracket around each lexeme.
    unpaired: list[int] = field(default_factory=list)

    def text_at(self, position: int) -> str:
        """Empty beyond either end."""
        return self.lexemes[position].text if 0 <= position < len(self.lexemes) else ""


def lex(source: bytes) -> Lexed:
    lexed = Lexed()
    line = 1
    in_directive = follows_empty_line = False
    starts_line = True
    # In Latin-1, a character's offset is that of its byte.
    for found in _LEXEME.finditer(source.decode("latin-1") + "\n"):
        kind = found.lastgroup or 0
        text, start = found[kind], found.start(kind)
        if kind == "breaks":
            if in_directive:
                lexed.lexemes.append(Lexeme(END_OF_DIRECTIVE, line, start, True, False))
            in_directive, starts_line = False, True
            follows_empty_line = follows_empty_line or len(text) > 1
        elif kind == "comment":
            words = comment_words(source[start : found.end()].decode("utf-8", "replace"))
            lexed.prose += (Token(word.text, line + word.row, start) for word in words)
        elif kind == "code":
            in_directive = in_directive or (starts_line and text == "#")
            lexed.lexemes.append(Lexeme(text, line, start, in_directive, follows_empty_line))
            starts_line = follows_empty_line = False
        line += text.count("\n")
    _pair_brackets(lexed)
    return lexed


def _pair_brackets(lexed: Lexed) -> None:
    """Each branch of an `#if` starts from the brackets that were open before the first."""
    opener: int | None = None
    open_at_if: list[int | None] = []
    for position, lexeme in enumerate(lexed.lexemes):
        lexed.enclosing.append(opener)
        if lexeme.in_directive:
            keyword = lexed.text_at(position + 1) if lexeme.text == "#" else ""
            if keyword in ("if", "ifdef", "ifndef"):
                open_at_if.append(opener)
            elif keyword in ("else", "elif", "elifdef", "elifndef") and open_at_if:
                opener = open_at_if[-1]
            elif keyword == "endif" and open_at_if:
                open_at_if.pop()
        elif lexeme.text in CLOSER_OF:
            opener = position
        elif opener is not None and lexeme.text == CLOSER_OF[lexed.text_at(opener)]:
            lexed.partner[opener] = position
            lexed.partner[position] = opener
            opener = lexed.enclosing[position] = lexed.enclosing[opener]
        elif lexeme.text in (")", "]", "}"):
            lexed.unpaired.append(position)
            opener = _after_stray_closer(lexed, opener, position)
    while opener is not None:
        lexed.unpaired.append(opener)
        opener = lexed.enclosing[opener]
    lexed.unpaired.sort()


def _after_stray_closer(lexed: Lexed, opener: int | None, closer: int) -> int | None:
    """A brace also closes the round brackets that were left open, so that they spoil no more."""
    if lexed.text_at(closer) != "}":
        return opener
    while opener is not None and lexed.text_at(opener) != "{":
        opener = lexed.enclosing[opener]
    if opener is None:
        return None
    lexed.partner[opener] = closer
    lexed.partner[closer] = opener
    return lexed.enclosing[opener]
