"""Cut text that has no grammar into tokens."""

import re
from collections.abc import Iterable

from whydb.sources.code.tokens.records import Piece, Token, Tokens
from whydb.sources.code.tokens.spellings import lexemes

_DOCUMENTS = (".md", ".mdx", ".markdown", ".rst", ".txt")
_DATA_NAMED_LIKE_DOCUMENTS = ("requirements", "cmakelists")
_HASH_COMMENTS = (".yml", ".yaml", ".toml", ".ini", ".cfg", ".properties", ".tf")


def of_file(path: str, text: str) -> Tokens:
    name = path.lower().rpartition("/")[2]
    if name.endswith(_DOCUMENTS) and not name.startswith(_DATA_NAMED_LIKE_DOCUMENTS):
        return Tokens(code=_of_document(text), prose=[])
    if name.endswith((".json", ".jsonc")):
        return Tokens(code=_placed(lexemes(text)), prose=[])
    return _of_lines(text, has_comments=name.endswith(_HASH_COMMENTS))


def fenced_lines(text: str) -> Iterable[tuple[str, bool]]:
    """Each line of Markdown, and whether it lies between the two marks of a code fence."""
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


def _of_lines(text: str, has_comments: bool) -> Tokens:
    """Indentation may carry meaning, so lines are kept whole."""
    tokens = Tokens(code=[], prose=[])
    for number, line in enumerate(text.split("\n"), 1):
        if has_comments and line.lstrip().startswith("#"):
            tokens.prose.append(Token(line.rstrip(), number))
        elif line.strip():
            tokens.code.append(Token(line.rstrip(), number))
    return tokens


def _of_document(text: str) -> list[Token]:
    """Words, so that a paragraph can be filled anew; whole lines inside a code fence."""
    tokens = []
    for number, (line, is_fenced) in enumerate(fenced_lines(text), 1):
        if is_fenced and line.strip():
            tokens.append(Token(line.rstrip(), number))
        else:
            tokens += (Token(word, number) for word in line.split())
    return tokens


def _placed(pieces: Iterable[Piece]) -> list[Token]:
    return [Token(piece.text, line=piece.row + 1) for piece in pieces]
