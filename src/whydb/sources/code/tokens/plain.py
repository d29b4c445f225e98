"""Cut text that has no grammar into tokens."""

import re
from collections.abc import Iterable

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import CLOSE, OPEN, Token, Tokens, mark
from whydb.sources.code.tokens.spellings import lexemes

_LEAD = pattern(r"(?P<indent>\s*)(?:(?:[-*+]|\d+[.)]|#\.)\s+)?")
# What opens a literal of several lines, in TOML and in Terraform.
_LONG_LITERAL = pattern(r"""=.*?(?:(?P<quotes>"{3}|'{3})(?!.*(?P=quotes))|<<-?(?P<word>\w+)$)""")


def of_lines(text: str, has_comments: bool) -> Tokens:
    """Indentation may carry meaning, so lines are kept whole. In a literal, so does all else."""
    tokens = Tokens(code=[], prose=[])
    literal_end = None
    for number, line in enumerate(text.split("\n"), 1):
        if literal_end:
            tokens.code.append(Token(f"`{line}", number))
            literal_end = None if literal_end in line else literal_end
        elif has_comments and line.lstrip().startswith("#"):
            tokens.prose.append(Token(line.rstrip(), number))
        elif line.strip():
            # A blank after a backslash keeps it from joining the next line.
            tokens.code.append(Token(line if line.rstrip()[-1] == "\\" else line.rstrip(), number))
            if has_comments and (opened := _LONG_LITERAL.match(line, max(0, line.find("=")))):
                literal_end = opened["quotes"] or opened["word"]
    return tokens


def of_json(text: str, with_comments: bool = False) -> list[Token]:
    """Without trailing commas, which JSONC allows."""
    tokens: list[Token] = []
    last_code = 0
    for piece in lexemes(text, with_comments):
        if piece.text in ("]", "}") and tokens and tokens[last_code].text == ",":
            del tokens[last_code]
        if not piece.text.startswith("//"):
            last_code = len(tokens)
        tokens.append(Token(piece.text, line=piece.row + 1))
    return tokens


def of_prose(text: str) -> list[Token]:
    """Words, so that a paragraph can be filled anew, and where paragraphs and indents change."""
    tokens: list[Token] = []
    indents = [0]
    for number, (line, is_fenced) in enumerate(fenced_lines(text), 1):
        if not line.strip():
            if tokens and not tokens[-1].is_mark:
                tokens.append(mark("paragraph"))
            continue
        if is_fenced:
            tokens.append(Token(line.rstrip(), number))
            continue
        lead = _LEAD.match(line.expandtabs())
        assert lead
        while len(lead["indent"]) < indents[-1]:
            indents.pop()
            tokens.append(CLOSE)
        # The text of a list's item sets an indent too, whether or not it needs a second line.
        for indent in (len(lead["indent"]), lead.end()):
            if indent > indents[-1]:
                indents.append(indent)
                tokens.append(OPEN)
        tokens += (Token(word, number) for word in line.split())
    return tokens


def fenced_lines(text: str) -> Iterable[tuple[str, bool]]:
    """Each line of Markdown, and whether it lies between the two marks of a code fence.

    Released fingerprints depend on what this returns: `first_scheme` uses it.
    """
    fence = ""
    for line in text.split("\n"):
        found = re.match(r"\s*(`{3,}(?!.*`)|~{3,})", line)
        marker = found[1] if found else ""
        if fence and marker.startswith(fence) and line.strip() == marker:
            fence = ""
            yield line, False
        else:
            yield line, bool(fence)
            fence = fence or marker
