"""How near in meaning each row is to a query, for a hybrid search."""

from collections.abc import Iterable
from typing import Any

from whydb.index.changes import Progress
from whydb.query.reader import Reader
from whydb.query.relevance import Relevance, Scope
from whydb.results.status import Embedded
from whydb.semantic import models, shelf

_UNRELATED = 0.2  # The cosine below which two texts have nothing to do with each other.
_SHARE = 0.42  # Of a document's base.


def embed(reader: Reader, progress: Progress) -> Embedded:
    model = models.embedder(reader.settings.semantic)
    from whydb.semantic.embedding import Embeddings

    with shelf.opened(reader.checkout.cache) as vectors:
        found = Embeddings(reader.db, vectors, model, reader.uncached_text)
        found.fill(progress)
    return Embedded(
        model=model.name, chunks=found.embedded, covered=found.covered, files=len(found.items)
    )


class Meaning:
    """Raises `ModelError` if the model fails."""

    def __init__(self, reader: Reader, query: str) -> None:
        model = models.embedder(reader.settings.semantic)
        from whydb.semantic.embedding import Embeddings

        with shelf.opened(reader.checkout.cache) as vectors:
            found = Embeddings(reader.db, vectors, model, reader.uncached_text)
            self._query = found.query(query)
            found.catch_up()
            self._tables = found.load()
        if (covered := found.covered) < len(found.items):
            reader.warn(
                f"Only {covered:,} of {len(found.items):,} files and notes are embedded, and the "
                "rest can be found by their words alone. Run `whydb embed`."
            )

    def similar(self, table: str, scope: Scope, found: Relevance, pool: int) -> dict[int, float]:
        """From 0 to 1, for the nearest rows that pass the filters."""
        import numpy as np

        if table not in self._tables:
            return {}
        rows, matrix = self._tables[table]
        cosines = matrix @ self._query

        def among(values: Any, ids: Iterable[int]) -> Any:
            return np.isin(values, np.fromiter(ids, np.int64))

        allowed = (cosines > _UNRELATED) & ~among(rows, scope.barred)
        if scope.within:
            allowed &= among(rows >> 16, scope.within.files) | among(rows, scope.within.rows)
        for each in found.evidence:
            allowed &= among(rows, each.strengths) if each.term.required else True
        rows, cosines = rows[allowed], cosines[allowed]
        order = np.argsort(-cosines, kind="stable")[: 2 * pool]
        if not len(order):
            return {}
        floor = cosines[order[-1]] if len(order) == 2 * pool else _UNRELATED
        scaled = (cosines[order] - floor) / max(cosines[order[0]] - floor, 0.1)
        return dict(zip(rows[order][::-1].tolist(), scaled[::-1].tolist(), strict=True))

    def fuse(self, table: str, scope: Scope, found: Relevance, pool: int) -> Relevance:
        """Words and meaning are each measured against their own best, and then blended."""
        similar = self.similar(table, scope, found, pool)
        if not similar:
            return found
        best = max(found.scores.values(), default=0)
        words = {row: score / max(best, 0.15) for row, score in found.scores.items()}
        scores = {
            row: (1 - _SHARE) * words.get(row, 0) + _SHARE * similar.get(row, 0)
            for row in words.keys() | similar.keys()
        }
        return found._replace(scores=scores)
