"""Cut the text of one node into pieces, in one spelling where formatters write several."""

import re
from collections.abc import Callable

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Piece

_COMMENT_MARKS = pattern(r"""^\s*(?:[#*]+|//[/!]*|/\*+|--|\w?["']{3})|(?:\*+/|["']{3})\s*$""")
_DECIMAL = pattern(r"(?P<whole>\d*)\.(?P<fraction>\d*?)0*(?!\d)(?P<rest>.*)")
_LEXEME = pattern(
    r"(?P<skipped>//[^\n]*|/\*.*?\*/|\\\n)"
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\+\+|--|&&|\S""",
    re.DOTALL,
)


def words(text: str) -> list[Piece]:
    return [Piece(row, word) for row, line in enumerate(text.split("\n")) for word in line.split()]


def comment_words(text: str) -> list[Piece]:
    """Without the marks that open each line, so that filling a comment anew changes nothing."""
    return words("\n".join(_COMMENT_MARKS.sub("", line) for line in text.split("\n")))


def exact_lines(text: str) -> list[Piece]:
    """A piece for each line, so that a pin can hold part of a long literal."""
    return [Piece(row, f"`{line}") for row, line in enumerate(text.split("\n"))]


def lexemes(text: str, with_comments: bool = False) -> list[Piece]:
    """Names, quoted strings and signs, as C and JSON write them. A comment's words start `//`.

    Released fingerprints depend on what this returns without comments: `first_scheme` uses it.
    """
    pieces = []
    row = offset = 0
    for found in _LEXEME.finditer(text):
        row += text.count("\n", offset, found.start())
        offset = found.start()
        if not found["skipped"]:
            pieces.append(Piece(row, found[0]))
        elif with_comments:
            pieces += (Piece(row + word.row, f"//{word.text}") for word in words(found[0]))
    return pieces


def plain_number(text: str) -> str:
    """In lower case, without separators and without zeros that say nothing."""
    text = text.lower().replace("_", "")
    if text.startswith("0x"):
        return text
    text = re.sub(r"e\+?(-?)0*(?=\d)", r"e\1", text)
    if decimal := _DECIMAL.fullmatch(text):
        return f"{decimal['whole'] or 0}.{decimal['fraction']}{decimal['rest']}"
    return text


def _float(text: str) -> list[Piece]:
    """For a language in which `1.0`, `1e0` and `1` are one number."""
    number = plain_number(text)
    return [Piece(0, number if number.startswith("0x") else re.sub(r"\.(?!\d)|e-?0$", "", number))]


def _continued_lines(text: str) -> list[Piece]:
    """For a string that skips the blanks after a backslash at the end of a line."""
    return exact_lines(re.sub(r"(\\\n)[ \t]+|(\\.)", r"\1\2", text))


SPELLINGS: dict[str, Callable[[str], list[Piece]]] = {
    "header": comment_words,
    "directive": comment_words,
    "verbatim": exact_lines,  # Every character counts.
    "continued": _continued_lines,
    "words": words,  # Text in which the kind and amount of white space do not count.
    "macro": lexemes,  # Code that the grammar leaves unparsed.
    "number": lambda text: [Piece(0, plain_number(text))],
    "float": _float,
    "flags": lambda text: [Piece(0, "".join(sorted(text)))],  # Letters in any order.
    "caseless": lambda text: words(text.lower()),
    "bare": lambda text: [Piece(0, text[1:-1])],  # A name whose quotes are optional.
}
"""How the text of a node is read, by its role. Of several roles, the first one here applies."""
