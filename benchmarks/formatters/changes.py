"""Change one token of a file. Pygments finds the tokens, so whydb does not set its own test."""

import re
from typing import NamedTuple

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Keyword, Literal, Name, Operator, String, Text

_OPPOSITES = (
    *(("+", "-"), ("==", "!="), ("===", "!=="), ("&&", "||"), ("and", "or"), ("<=", ">=")),
    *(("true", "false"), ("True", "False"), ("const", "let"), ("public", "private")),
    *(("int", "long"), ("break", "continue"), ("if", "while"), ("+=", "-=")),
)
_SWAPS = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}


class Change(NamedTuple):
    line: int
    offset: int
    old: str
    new: str

    def applied_to(self, text):
        return text[: self.offset] + self.new + text[self.offset + len(self.old) :]


def possible_changes(path, text):
    """One for each name, number, word of a string, and sign or keyword that has an opposite."""
    is_document = path.endswith(".md")
    if is_document:
        lexemes = [(found.start(), Text, found[0]) for found in re.finditer(r"[A-Za-z]{3,}", text)]
    else:
        known_path = re.sub(r"\.[cm]([jt]s)$", r".\1", path)
        lexemes = get_lexer_for_filename(known_path).get_tokens_unprocessed(text)
    changes = []
    line, counted = 1, 0
    for offset, kind, old in lexemes:
        line += text.count("\n", counted, offset)
        counted = offset
        if new := _other_than(old, kind, is_document):
            changes.append(Change(line=line, offset=offset, old=old, new=new))
    return changes


def _other_than(old, kind, is_document):
    if kind in Comment or kind in String.Doc or kind in String.Affix or kind in String.Escape:
        return None
    if kind in Keyword or kind in Operator:
        return _SWAPS.get(old)
    if kind in Literal.Number:
        return str(int(old) + 1) if old.isdecimal() else None
    if kind in Name or kind in Literal or is_document:
        changed = re.sub(r"[A-Za-z]+", r"\g<0>q", old, count=1)
        return changed if changed != old and "\n" not in old else None
    return None
