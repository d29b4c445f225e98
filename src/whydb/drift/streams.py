"""The tokens of a whole file, looked up by their lines or by their checksums."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.sources.code.tokens.records import Token, without_outer_marks


class Run(NamedTuple):
    line: int
    end_line: int


class _Border(NamedTuple):
    """A place in the stream where one line ends and the next begins."""

    weight_before: int
    line_before: int
    line_after: int


class TokenStream:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._runs: dict[int, dict[int, list[Run]]] = {}  # By size, and then by weight.

    def on_lines(self, line: int, end_line: int) -> list[Token]:
        start, end = bisect_left(self._lines, line), bisect_right(self._lines, end_line)
        return without_outer_marks(self._tokens[start:end])

    def depth_at(self, line: int) -> int:
        """How many blocks enclose the first token of a line."""
        return self._tokens[bisect_left(self._lines, line)].depth

    def runs_like(self, wanted: Fingerprint, within: Run) -> list[Run]:
        """Each run of whole lines that has the same tokens, in whatever order and nesting."""
        if wanted.size not in self._runs:
            self._runs[wanted.size] = self._runs_of_size(wanted.size)
        runs = self._runs[wanted.size].get(wanted.weight, [])
        first = bisect_left(runs, within.line, key=lambda run: run.line)
        return runs[first : bisect_right(runs, within.end_line, key=lambda run: run.end_line)]

    def _runs_of_size(self, size: int) -> dict[int, list[Run]]:
        by_weight: dict[int, list[Run]] = {}
        for position, start in self._borders.items():
            end = self._borders.get(position + size)
            if end and size:
                weight = (end.weight_before - start.weight_before) % fingerprints.WEIGHT_MODULUS
                by_weight.setdefault(weight, []).append(Run(start.line_after, end.line_before))
        return by_weight

    @cached_property
    def _borders(self) -> dict[int, _Border]:
        """By the number of written tokens before them."""
        written = [token for token in self._tokens if not token.is_mark]
        borders = {}
        weight = line = 0
        for position, token in enumerate(written):
            if token.line > line:
                borders[position] = _Border(weight, line_before=line, line_after=token.line)
            weight += fingerprints.weight(token.text)
            line = token.line
        borders[len(written)] = _Border(weight, line_before=line, line_after=line)
        return borders

    @cached_property
    def _lines(self) -> list[int]:
        """Each token's line, in order. A mark takes the line of the token before it."""
        return list(accumulate((token.line for token in self._tokens), max))
