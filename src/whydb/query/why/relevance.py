"""Measure how much a text has to do with some code, and with the subject of its commit."""

from collections.abc import Collection
from typing import NamedTuple

from whydb import terms
from whydb.storage.fulltext import Corpus, FullText, Phrase

# A term is common if more than this share of the project's spans, and more than a few, have it.
_COMMON_SHARE = 0.03
_FEW_SPANS = 5
_SUBJECT_WEIGHT = 0.7
_EMPTY_WORDS = terms.STOP_WORDS | frozenset(
    """add all also any bug change chore doc docs false feat fix get make more new nil no none not
    now null only remove return self set some support test true update use""".split()  # noqa: SIM905
)


class Overlap(NamedTuple):
    score: float
    is_distinctive: bool  # Chance would hardly give it.


class Relevance:
    def __init__(self, index: FullText, words: Collection[str], subject: str) -> None:
        self._index = index
        code = " ".join(words)
        self._empty = set(terms.of_text(" ".join(_EMPTY_WORDS)).split())
        self._of_code, self._of_subject = self._terms(code), self._terms(subject)
        self._identifiers = _identifiers(f"{code} {subject}")
        self._most_spans = max(_FEW_SPANS, int(_COMMON_SHARE * index.size(Corpus.SPANS)))
        self._is_rare: dict[str, bool] = {}

    def of(self, text: str) -> Overlap:
        """Distinctive is a rare identifier of several parts, two rare words, or the subject."""
        own = self._terms(text)
        shared = own & (self._of_code | self._of_subject)
        rare = set(filter(self._is_rare_term, shared))
        repeats_subject = len(own & self._of_subject) >= max(3, 0.7 * len(self._of_subject))
        return Overlap(
            score=sum(map(self._weight, sorted(shared))),
            is_distinctive=bool(rare & self._identifiers) or len(rare) >= 2 or repeats_subject,
        )

    def _terms(self, text: str) -> set[str]:
        return {term for term in terms.of_text(text).split() if len(term) > 2} - self._empty

    def _weight(self, term: str) -> float:
        wanted = (term in self._of_code) + _SUBJECT_WEIGHT * (term in self._of_subject)
        return wanted * self._index.rarity(Corpus.SPANS, Phrase((term,)))

    def _is_rare_term(self, term: str) -> bool:
        if term not in self._is_rare:
            rows = self._index.rows_with(Corpus.SPANS, [Phrase((term,))], self._most_spans + 1)
            self._is_rare[term] = len(rows) <= self._most_spans
        return self._is_rare[term]


def _identifiers(text: str) -> set[str]:
    """The term of each whole word that has several parts."""
    return {found[0] for found in map(terms.of_word, terms.words(text)) if len(found) > 2}
