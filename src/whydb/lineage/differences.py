"""Whether two versions of some code say the same, and on which lines they do not."""

from collections import Counter
from typing import NamedTuple

from whydb.drift.alignment import Alignment
from whydb.lineage.code import Code, Definition, Fragment
from whydb.lineage.version import words_of
from whydb.sources.code.tokens.records import Token


class Difference(NamedTuple):
    """The numbers of the lines that differ in more than layout and comments."""

    old_lines: list[int]
    new_lines: list[int]
    lost_words: frozenset[str]
    gained_words: frozenset[str]


class _Changed(NamedTuple):
    old: list[Token]
    new: list[Token]


def between(old: Code, new: Code) -> Difference | None:
    """None if they say the same. Of long code, only the changed lines are read if that tells."""
    if isinstance(new, Fragment):
        if old.says_the_same_as(new):
            return None
        hunks = _hunks_of_tokens(old.tokens, new.tokens)
    else:
        hunks = _hunks_of_lines(old, new)
    old_words = Counter(word for hunk in hunks for word in words_of(hunk.old))
    new_words = Counter(word for hunk in hunks for word in words_of(hunk.new))
    if not isinstance(new, Fragment):
        only_comments = not any(hunk.old or hunk.new for hunk in hunks)
        may_be_same = _may_be_layout(old_words, new_words) or _is_renamed(old, new)
        if only_comments or (may_be_same and old.says_the_same_as(new)):
            return None
    telling = [hunk for hunk in hunks if _texts(hunk.old) != _texts(hunk.new)] or hunks
    return Difference(
        old_lines=sorted({token.line for hunk in telling for token in hunk.old}),
        new_lines=sorted({token.line for hunk in telling for token in hunk.new}),
        lost_words=frozenset(old_words - new_words),
        gained_words=frozenset(new_words - old_words),
    )


def _may_be_layout(old_words: Counter[str], new_words: Counter[str]) -> bool:
    """A formatter may cut and join the words of a string, and repeat its prefix, but no more."""
    lost, gained = (
        sorted("".join(word for word in words.elements() if len(word) > 1))
        for words in (old_words - new_words, new_words - old_words)
    )
    return lost == gained


def _is_renamed(old: Code, new: Code) -> bool:
    return isinstance(old, Definition) and isinstance(new, Definition) and old.short != new.short


def _hunks_of_lines(old: Code, new: Code) -> list[_Changed]:
    before = old.version.lines[old.line - 1 : old.end_line]
    after = new.version.lines[new.line - 1 : new.end_line]
    return [
        _Changed(
            old=old.version.code_on(old.line + step.old.start, old.line + step.old.stop - 1),
            new=new.version.code_on(new.line + step.new.start, new.line + step.new.stop - 1),
        )
        for step in Alignment(before, after).steps
        if not step.is_equal
    ]


def _hunks_of_tokens(old: list[Token], new: list[Token]) -> list[_Changed]:
    before, after = _by_line(old), _by_line(new)
    steps = Alignment([_texts(line) for line in before], [_texts(line) for line in after]).steps
    hunks = [
        _Changed(
            old=[token for position in step.old for token in before[position]],
            new=[token for position in step.new for token in after[position]],
        )
        for step in steps
        if not step.is_equal
    ]
    return hunks or [_Changed(old, new)]  # Only the nesting differs.


def _by_line(tokens: list[Token]) -> list[list[Token]]:
    lines: dict[int, list[Token]] = {}
    for token in tokens:
        lines.setdefault(token.line, []).append(token)
    return list(lines.values())


def _texts(tokens: list[Token]) -> str:
    return "\0".join(token.text for token in tokens)
