"""Choose the lines of a hit that best show why it matched."""

from collections.abc import Sequence
from typing import NamedTuple

from whydb import terms
from whydb.render.safe import clipped
from whydb.storage.fulltext import Relevance

_WIDTH = 160
_LEAD = 40


class Snippet(NamedTuple):
    offset: int  # Of its line among those given.
    text: str


class SnippetChooser:
    """Looks for stems as substrings: near enough for display, and far quicker than tokenizing."""

    def __init__(self, relevance: Relevance) -> None:
        self._needles: dict[str, float] = {}
        for term, weight, strengths in relevance.matches:
            if strengths and len(term.phrase.terms) == 1:
                stem = term.phrase.terms[0]
                self._needles[stem[:-1] if stem[-1] in "ie" and len(stem) > 4 else stem] = weight
                if term.word:
                    self._needles.setdefault(term.word.lower().rstrip("*"), weight / 2)

    def best(self, lines: Sequence[str]) -> Snippet:
        """The part of the best line around its best word."""
        text = terms.plain("\n".join(lines)).lower()
        scores: dict[int, float] = {}
        for needle, weight in self._needles.items():
            at, counted, line = text.find(needle), 0, 0
            while at >= 0:
                line += text.count("\n", counted, at)
                scores[line] = scores.get(line, 0) + weight
                counted, end = at, text.find("\n", at)
                at = text.find(needle, end) if end >= 0 else -1
        filled = (n for n, line in enumerate(lines) if any(map(str.isalnum, line)))
        chosen = min(scores, key=lambda n: (-scores[n], n)) if scores else next(filled, None)
        return Snippet(0, "") if chosen is None else Snippet(chosen, self._window(lines[chosen]))

    def _window(self, line: str) -> str:
        line = " ".join(line.split())
        if len(line) <= _WIDTH:
            return line
        lower = line.lower()
        present = [needle for needle in self._needles if needle in lower]
        at = lower.find(max(present, key=self._needles.__getitem__)) if present else 0
        start = max(0, min(at - _LEAD, len(line) - _WIDTH))
        return ("…" if start else "") + clipped(line[start:], _WIDTH)
