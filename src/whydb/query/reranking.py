"""Have a cross-encoder read the best candidates of a track, and blend its word with theirs."""

import math

from whydb.query.reader import Reader
from whydb.query.request import Ranked, best_first
from whydb.results.hits import Hit
from whydb.semantic import models, shelf

_READ = 12
_TRUST = {"code": 0.012, "knowledge": 0.04, "tasks": 0.04}  # What one logit is worth.
_WIDEST = 12.0  # Logits.
_PASSAGE = 1500  # Characters.
_MOST_CACHED = 200_000


def rerank(reader: Reader, query: str, track: str, ranked: list[Ranked]) -> list[Ranked]:
    """Raises `ModelError` if the model fails."""
    model = models.reranker(reader.settings.rerank)
    if len(ranked) < 2 or track not in _TRUST:
        return ranked
    query, texts = query[:500], [_text(reader, each, each.make()) for each in ranked[:_READ]]
    keys = [shelf.digest(model.identity, query, text) for text in texts]
    with shelf.opened(reader.checkout.cache) as db:
        sql = "SELECT digest, score FROM scores WHERE digest IN (SELECT value FROM json_each(?))"
        known = dict(db.rows(sql, keys))
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            known |= zip(new, model.score(query, list(new.values())), strict=True)
            with db.transaction(write=True):
                db.many("INSERT OR REPLACE INTO scores VALUES (?, ?)", known.items())
                db.run("DELETE FROM scores WHERE rowid < ?", db.last_insert_rowid() - _MOST_CACHED)
    best = max(known.values())
    factors = [math.exp(-_TRUST[track] * min(best - known[key], _WIDEST)) for key in keys]
    for position, each in enumerate(ranked):
        each.factors["rerank"] = factors[position] if position < _READ else min(factors)
    return best_first(ranked)


def _text(reader: Reader, candidate: Ranked, hit: Hit) -> str:
    """Its inherited context, its title, and the passage that matched."""
    if hit.id:
        passage = reader.db.value("SELECT body FROM notes WHERE id = ?", hit.id)
    else:
        passage = reader.excerpt(candidate.path or "", hit.line or 1, hit.end_line)
    title = hit.ref if hit.symbol is not None else hit.title
    context = (reader.contexts.of(candidate.path) or "")[-500:]
    body = " ".join(passage[: 2 * _PASSAGE].lstrip("# ").removeprefix(title).split())
    return "\n".join(filter(None, (context, title, body[:_PASSAGE])))
