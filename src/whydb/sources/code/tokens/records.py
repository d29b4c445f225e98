"""What a tokenizer returns."""

from typing import NamedTuple


class Token(NamedTuple):
    text: str
    line: int  # 0 for a mark, which stands for structure and is written nowhere in the file.
    start: int = 0  # The byte offset of the node that it comes from.
    depth: int = 0  # How many blocks enclose it.

    @property
    def is_mark(self) -> bool:
        return self.line == 0


class Tokens(NamedTuple):
    code: list[Token]
    prose: list[Token]  # The words of comments and docstrings.


class Piece(NamedTuple):
    """A token that does not know yet where in the file its text starts."""

    row: int  # How many line breaks come before it in that text.
    text: str


OPEN = Token("\x02", line=0, start=-1)
CLOSE = Token("\x03", line=0, start=-1)


def mark(label: object) -> Token:
    """A token for a fact that no text spells out, such as the place of a constant in its list."""
    return OPEN._replace(text=f"{OPEN.text}{label}")


def without_outer_marks(tokens: list[Token]) -> list[Token]:
    """The marks at either end of an excerpt belong to the code around it."""
    written = [position for position, token in enumerate(tokens) if token.line]
    return tokens[written[0] : written[-1] + 1] if written else []
