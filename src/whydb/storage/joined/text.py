"""Full-text retrieval over several stores, with statistics that are common to all."""

from collections.abc import Iterable, Mapping, Sequence

from whydb.storage.fulltext import Corpus, Phrase, Subset
from whydb.storage.joined.stores import Store
from whydb.storage.scoring import Bm25, Query, Strengths


class JoinedText(Bm25):
    """A `FullText`. Only the average length of a row is still each store's own."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores

    def size(self, corpus: Corpus) -> int:
        return sum(store.size(corpus) for store in self._stores)

    def counts(self, corpus: Corpus, phrases: Sequence[Phrase]) -> list[int]:
        by_store = (store.counts(corpus, phrases) for store in self._stores)
        return [sum(counts) for counts in zip(*by_store, strict=True)]

    def strengths_for(self, query: Query) -> Strengths:
        by_store = [store.strengths_for(query) for store in self._stores]

        def strengths(phrase: Phrase, within: Subset | None) -> dict[int, float]:
            found: dict[int, float] = {}
            for of_store in by_store:
                found |= of_store(phrase, within)
            return found

        return strengths

    def rows_with(self, corpus: Corpus, phrases: Sequence[Phrase], limit: int = -1) -> list[int]:
        rows: list[int] = []
        for store in self._stores if phrases else ():
            if limit < 0 or len(rows) < limit:
                rows += store.rows_with(corpus, phrases, limit if limit < 0 else limit - len(rows))
        return sorted(rows)

    def terms_starting(self, corpus: Corpus, start: str) -> list[str]:
        return sorted({x for store in self._stores for x in store.terms_starting(corpus, start)})

    def commonest_terms(self, corpus: Corpus, most: int) -> list[str]:
        """Empty: a joined index lasts for one request, so nothing is loaded ahead."""
        return []

    def load(
        self, corpus: Corpus, wanted: Iterable[str], *, field_weights: Mapping[str, float]
    ) -> None:
        return None
