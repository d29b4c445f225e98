"""Whether two versions of some code say the same, and on which lines they do not."""

from collections import Counter
from itertools import chain
from typing import NamedTuple

from whydb.drift.alignment import Alignment
from whydb.lineage.code import Code, Definition, Fragment
from whydb.lineage.edit import lined_up
from whydb.lineage.version import words_of
from whydb.sources.code.tokens.records import Token

_LONG_CODE = 200  # Lines.
# They can turn lines that stay as they were into a comment or a string, or back into code.
_FENCES = (("/*", "*/"), ("=begin", "=end"), ("<!--", "-->"))
_QUOTES = ('"""', "'''")


class Difference(NamedTuple):
    """The tokens of the lines that differ in more than layout and comments."""

    old: list[Token]
    new: list[Token]


def between(old: Code, new: Code) -> Difference | None:
    """None if they say the same. Of long code, only the changed lines are read if that tells."""
    if isinstance(new, Fragment):
        return _by_all_tokens(old, new)
    before, after = (code.version.lines[code.line - 1 : code.end_line] for code in (old, new))
    steps = [step for step in lined_up(before, after) if not step.is_equal]
    changed_texts = [
        "".join(lines[positions.start : positions.stop])
        for step in steps
        for lines, positions in ((before, step.old), (after, step.new))
    ]
    hunks = [Difference(_tokens_at(old, step.old), _tokens_at(new, step.new)) for step in steps]
    if not any(hunk.old or hunk.new for hunk in hunks):
        return _by_all_tokens(old, new) if any(map(_has_half_a_fence, changed_texts)) else None
    old_words = Counter(word for hunk in hunks for word in words_of(hunk.old))
    new_words = Counter(word for hunk in hunks for word in words_of(hunk.new))
    may_be_same = _may_be_layout(old_words, new_words) or _is_renamed(old, new)
    return None if may_be_same and _are_the_same(old, new, hunks) else _joined(hunks)


def _are_the_same(old: Code, new: Code, hunks: list[Difference]) -> bool:
    """Of long code, only the definitions that hold the hunks are compared, if each has one."""
    if old.end_line - old.line < _LONG_CODE or _is_renamed(old, new):
        return old.says_the_same_as(new)
    pairs = {(_holder(old, each.old), _holder(new, each.new)) for each in hunks if any(each)}
    whole = [(was, now) for was, now in pairs if was and now and was.name == now.name]
    if len(whole) < len(pairs):
        return old.says_the_same_as(new)
    return all(was.says_the_same_as(now) for was, now in whole)


def _holder(code: Code, tokens: list[Token]) -> Definition | None:
    owner = code.version.owner_of(tokens[0].line, tokens[-1].line) if tokens else None
    return owner and Definition.of(code.version, owner)


def _by_all_tokens(old: Code, new: Code) -> Difference | None:
    if old.says_the_same_as(new):
        return None
    before, after = _by_line(old.tokens), _by_line(new.tokens)
    steps = Alignment([_texts(line) for line in before], [_texts(line) for line in after]).steps
    hunks = [
        Difference(
            old=[token for position in step.old for token in before[position]],
            new=[token for position in step.new for token in after[position]],
        )
        for step in steps
        if not step.is_equal
    ]
    only_nesting = Difference([*chain(*before)], [*chain(*after)])
    return _joined(hunks or [only_nesting])


def _joined(hunks: list[Difference]) -> Difference:
    """Without the hunks that were only wrapped or indented, unless there are no others."""
    telling = [hunk for hunk in hunks if _texts(hunk.old) != _texts(hunk.new)] or hunks
    return Difference(
        old=[token for hunk in telling for token in hunk.old],
        new=[token for hunk in telling for token in hunk.new],
    )


def _tokens_at(code: Code, positions: range) -> list[Token]:
    return code.version.code_on(code.line + positions.start, code.line + positions.stop - 1)


def _has_half_a_fence(text: str) -> bool:
    is_unpaired = any(text.count(opening) != text.count(closing) for opening, closing in _FENCES)
    return is_unpaired or any(text.count(quotes) % 2 for quotes in _QUOTES)


def _may_be_layout(old_words: Counter[str], new_words: Counter[str]) -> bool:
    """A formatter may cut and join the words of a string, and repeat its prefix, but no more."""
    lost, gained = (
        sorted("".join(word for word in words.elements() if len(word) > 1))
        for words in (old_words - new_words, new_words - old_words)
    )
    return lost == gained


def _is_renamed(old: Code, new: Code) -> bool:
    return isinstance(old, Definition) and isinstance(new, Definition) and old.short != new.short


def _by_line(tokens: list[Token]) -> list[list[Token]]:
    lines: dict[int, list[Token]] = {}
    for token in tokens:
        if not token.is_mark:
            lines.setdefault(token.line, []).append(token)
    return list(lines.values())


def _texts(tokens: list[Token]) -> str:
    return "\0".join(token.text for token in tokens)
