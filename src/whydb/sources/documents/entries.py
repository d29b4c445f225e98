"""Cut a piece of prose, in any markup, into list entries, paragraphs and sentences."""

from collections.abc import Iterator, Sequence

from whydb.patterns import pattern

_BULLET = pattern(r"\s*(?:[-*+•]|o(?= )|\d{1,2}[.)])\s+")
_UNDERLINE = pattern(r"\s*([-=~^*#\"+])\1{2,}\s*")
_FENCE = pattern(r"\s*(?:```|~~~)")
# A heading, a directive, a link's target, a comment, frontmatter, or the date of a GNU ChangeLog.
_MARKUP = pattern(
    r"""\s*(?:\#{1,6}\s|={1,6}\s|\.\.\s|\.\w\w?\b|\[[^\]]+\]:\s|<!--|\d{4}-\d\d-\d\d\s.*<.*@"""
    r"""|["'][^"']+["']:\s*(?:major|minor|patch)\s*$|[\w-]+:\s*[|>]-?\s*$)"""
)
_SENTENCE_END = pattern(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`*\[:])")
_PLAIN_WORD = pattern(r"(?<!\S)[^\W\d_]+[,.:]?(?!\S)")
_LINK = pattern(r"\[[^\[\]]*\]\([^()]*\)")
_CODE_LINE = pattern(r"[;{}]\s*$|^\s*(?:>>>|\$ |//|import |from \S+ import |def |[\w.]+ :?= )")


def blocks(lines: Sequence[str]) -> Iterator[range]:
    """The positions of the lines of each list entry and each paragraph."""
    start = None
    for position, line in enumerate(lines):
        is_text = _is_text(line, following=lines[position + 1 : position + 2])
        if start is not None and (not is_text or _BULLET.match(line) or line.startswith("|")):
            yield range(start, position)
            start = None
        if start is None and is_text:
            start = position
    if start is not None:
        yield range(start, len(lines))


def joined(lines: Sequence[str]) -> str:
    """A block on one line, without its bullet."""
    text = "\n".join(lines)
    bullet = _BULLET.match(text)
    return " ".join(text[bullet.end() if bullet else 0 :].split())


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def is_prose(lines: Sequence[str]) -> bool:
    """Not an example or a list of links. A piece of a file does not tell what is fenced."""
    text = _LINK.sub("link", joined(lines))
    plain = len(_PLAIN_WORD.findall(text))
    return plain >= max(3, len(text.split()) / 2) and not any(map(_CODE_LINE.search, lines))


def _is_text(line: str, following: Sequence[str]) -> bool:
    if not line.strip() or _UNDERLINE.fullmatch(line) or _FENCE.match(line) or _MARKUP.match(line):
        return False
    is_underlined = any(map(_UNDERLINE.fullmatch, following))
    return not is_underlined or bool(_BULLET.match(line))
