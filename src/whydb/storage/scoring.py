"""Score rows by BM25, whatever holds their postings.

Rare terms choose the candidates, and common ones only add to the best of those. So the cost of a
search follows its rare terms.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from whydb.storage import ids
from whydb.storage.fulltext import (
    ALL_ROWS,
    Corpus,
    Phrase,
    Relevance,
    RowFilter,
    Subset,
    Term,
    TermMatches,
    best_with_ties,
)

K1 = 1.2  # BM25's, as FTS5 has it.
_POSTINGS = 1500  # Scored in full, before common terms are confined to the best candidates.
_TELLING_TERMS = 60  # Of a long query, those with the most weight are scored.
_ABSENT = 0.5  # A word that no row has counts against all rows, with this share of a usual weight.


class CountedTerm(NamedTuple):
    term: Term
    rows: int  # How many hold it.
    weight: float  # The term's own, times its rarity.


class Query(NamedTuple):
    corpus: Corpus
    terms: Sequence[CountedTerm]
    field_weights: Mapping[str, float]
    pool: int
    allowed: RowFilter


Strengths = Callable[[Phrase, Subset | None], dict[int, float]]
"""BM25's term factor, from 0 to 1, for each row that holds a phrase. It must not be changed."""


class Bm25(ABC):
    """The part of a `FullText` that is the same for every store."""

    @abstractmethod
    def size(self, corpus: Corpus) -> int: ...

    @abstractmethod
    def counts(self, corpus: Corpus, phrases: Sequence[Phrase]) -> list[int]:
        """How many rows hold each."""

    @abstractmethod
    def strengths_for(self, query: Query) -> Strengths:
        """A store that is far away may leave out all but the query's best rows."""

    def rarity(self, corpus: Corpus, phrase: Phrase) -> float:
        return rarity(self.counts(corpus, [phrase])[0], among=self.size(corpus))

    def score(
        self,
        corpus: Corpus,
        wanted: Iterable[Term],
        *,
        field_weights: Mapping[str, float],
        pool: int,
        allowed: RowFilter = ALL_ROWS,
    ) -> Relevance:
        counted = self._counted(corpus, list(wanted))
        present = [each for each in counted if each.rows]
        chosen = nlargest(_TELLING_TERMS, present, key=lambda each: each.weight)
        chosen.sort(key=lambda each: (not each.term.required, each.rows))
        total = sum(each.weight for each in chosen)
        absent = [
            TermMatches(each.term, _ABSENT * (total / max(len(chosen), 1)), {})
            for each in counted
            if each.term.word and not each.rows
        ]
        if not chosen or any(each.term.required for each in absent):
            return Relevance({}, absent)
        total += sum(each.weight for each in absent[:_TELLING_TERMS])

        strengths_of = self.strengths_for(Query(corpus, chosen, field_weights, pool, allowed))
        scores: dict[int, float] = {}
        matches, within = [], allowed.within
        postings, takes_new_rows = 0, True
        for term, rows, weight in chosen:
            if takes_new_rows and postings + rows > _POSTINGS and len(scores) >= pool:
                best = best_with_ties(scores, pool + _POSTINGS // 5)
                scores = {row: scores[row] for row in best}
                within, takes_new_rows = Subset(rows=best), False
            strengths = strengths_of(term.phrase, within)
            if allowed.barred and not allowed.barred.isdisjoint(strengths):
                strengths = {row: x for row, x in strengths.items() if row not in allowed.barred}
            if term.required:
                scores = {row: scores.get(row, 0.0) for row in strengths}
                within, takes_new_rows = Subset(rows=list(strengths)), False
            share = weight / total
            for row, strength in strengths.items():
                scores[row] = scores.get(row, 0.0) + share * strength
            postings += len(strengths)
            matches.append(TermMatches(term, weight, strengths))
        return Relevance(scores, matches + absent)

    def _counted(self, corpus: Corpus, wanted: list[Term]) -> list[CountedTerm]:
        counts, size = self.counts(corpus, [term.phrase for term in wanted]), self.size(corpus)
        return [
            CountedTerm(term, rows, term.weight * rarity(rows, among=size))
            for term, rows in zip(wanted, counts, strict=True)
        ]


def odds_against(holding: int, *, among: int) -> float:
    return (among - holding + 0.5) / (holding + 0.5)


def rarity(holding: int, *, among: int) -> float:
    """The inverse document frequency, as Lucene has it too."""
    return math.log(1 + odds_against(holding, among=among))


def confined(
    corpus: Corpus, strengths: dict[int, float], within: Subset | None
) -> dict[int, float]:
    if within is None:
        return strengths
    rows = strengths.keys() & within.rows
    if within.all_notes:
        rows.update(filter(ids.is_note, strengths))
    if within.files and corpus is Corpus.FILES:
        rows |= strengths.keys() & within.files
    elif files := set(within.files):
        rows.update(row for row in strengths if ids.file_of(row) in files)
    return {row: strengths[row] for row in sorted(rows)}
