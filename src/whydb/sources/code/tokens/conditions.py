"""The conditions of the preprocessor under which each part of a file is compiled."""

import re
from bisect import bisect_right
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.tokens.spellings import lexemes

_CONDITIONAL = pattern(
    rb"^[ \t]*#[ \t]*(?P<keyword>if\w*|el\w+|endif)\b(?:\\\n|/\*(?s:.*?)\*/|.)*", re.MULTILINE
)
# An include guard, or a default for a macro. Either holds wherever the definition is moved to.
_GUARD = pattern(
    rb"\s*#\s*(?:ifndef|if\s*!\s*defined)[\s(\\]*(\w+)[^\n]*\n"
    rb"(?:\s|//[^\n]*|/\*(?s:.*?)\*/)*+#\s*define[\s\\]+\1\b"
)


class _Branch(NamedTuple):
    """A branch of an `#if`, which also depends on the branches before it and around it."""

    words: list[str]
    earlier: "_Branch | None"
    outer: "_Branch | None"


class Conditions:
    def __init__(self, source: bytes) -> None:
        self._offsets = [0]
        self._branches: list[_Branch | None] = [None]
        branch = None
        for found in _CONDITIONAL.finditer(source):
            words = [piece.text for piece in lexemes(found[0].decode("utf-8", "replace"))]
            if found["keyword"].startswith(b"if"):
                is_guard = _GUARD.match(source, found.start())
                branch = _Branch([] if is_guard else words, earlier=branch, outer=branch)
            elif branch and found["keyword"] == b"endif":
                branch = branch.outer
            elif branch:
                branch = _Branch(words, earlier=branch, outer=branch.outer)
            self._offsets.append(found.end())
            self._branches.append(branch)

    def at(self, offset: int) -> list[str]:
        """The words of the directives that lead to an offset, the nearest one first."""
        words = []
        branch = self._branches[bisect_right(self._offsets, offset) - 1]
        while branch:
            words += branch.words
            branch = branch.earlier
        return words
