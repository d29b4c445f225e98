"""The sentences of a document, without its headings, code and markup."""

import html

from whydb.patterns import pattern
from whydb.sources.documents.markups.prose import plain
from whydb.sources.documents.markups.records import Outline

_BREAK = pattern(r"<br\W*>")
_BADGE = pattern(r"\[!\[[^\[\]]*\][(\[][^()\[\]]*[)\]]\][(\[][^()\[\]]*[)\]]")
_EMPHASIS = pattern(r"(?<!\w)_([^\W_][^_]*)_(?!\w)")
_REFERENCE_LINK = pattern(r"\[([^\[\]]+)\](?:\[[^\[\]]*\])?")
_RST_LINK_END = pattern(r" ?\b_+(?=[\s,.])|(?<=\w)_(?=[\s,.])")
_SENTENCE_END = pattern(r"(?<!\b[ei]\.[ge]\.)(?<!\betc\.)(?<=[.!?])\s+")


def prose_lines(lines: list[str], structure: Outline) -> list[str]:
    """With blank lines in place of headings and code."""
    skipped = structure.code_lines | {
        number for each in structure.headings for number in range(each.line, each.end_line + 1)
    }
    return ["" if number in skipped else line.strip() for number, line in enumerate(lines, 1)]


def without_markup(block: str) -> str:
    spaced = _BREAK.sub(" ", _BADGE.sub("", block)).replace("`,`", "`, `")
    words = _EMPHASIS.sub(r"\1", html.unescape(plain(spaced)))
    return _RST_LINK_END.sub("", _REFERENCE_LINK.sub(r"\1", words))


def sentences_of(text: str) -> list[str]:
    """There is always one, if only an empty one."""
    return _SENTENCE_END.split(text)
