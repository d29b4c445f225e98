"""The tokens of a whole file, looked up by their lines or by their checksums."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.sources.code.tokens.records import Token, without_outer_marks


class Run(NamedTuple):
    line: int
    end_line: int


class TokenStream:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens

    def on_lines(self, line: int, end_line: int) -> list[Token]:
        start, end = bisect_left(self._lines, line), bisect_right(self._lines, end_line)
        return without_outer_marks(self._tokens[start:end])

    def depth_at(self, line: int) -> int:
        """How many blocks enclose the first token of a line."""
        return self._tokens[bisect_left(self._lines, line)].depth

    def runs_like(self, wanted: Fingerprint) -> Iterator[Run]:
        """Each run of whole lines that has the same tokens, in whatever order and nesting."""
        if wanted.size == 0:
            return
        tokens = [token for token in self._tokens if not token.is_mark]
        sums = list(accumulate((fingerprints.weight(each.text) for each in tokens), initial=0))
        for start in range(len(tokens) - wanted.size + 1):
            end = start + wanted.size
            if (sums[end] - sums[start]) % fingerprints.WEIGHT_MODULUS == wanted.weight:
                run = Run(tokens[start].line, tokens[end - 1].line)
                starts_line = start == 0 or tokens[start - 1].line < run.line
                ends_line = end == len(tokens) or tokens[end].line > run.end_line
                if starts_line and ends_line:
                    yield run

    @cached_property
    def _lines(self) -> list[int]:
        """Each token's line, in order. A mark takes the line of the token before it."""
        return list(accumulate((token.line for token in self._tokens), max))
