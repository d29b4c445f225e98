"""Full-text retrieval by OpenSearch. Queries are built from terms, and never from query syntax."""

from collections.abc import Mapping, Sequence

from whydb.hub import layout
from whydb.hub.client import Json
from whydb.hub.hub import Hub
from whydb.hub.layout import DocumentId
from whydb.storage import scoring
from whydb.storage.fulltext import FIELDS, Corpus, Phrase, Subset
from whydb.storage.joined.mounts import Mount
from whydb.storage.joined.stores import own_subset
from whydb.storage.scoring import K1, CountedTerm, Query, Strengths

_ROWS_FOR_EACH_OF_A_POOL = 4
_MOST_ROWS = 10_000  # OpenSearch gives no more for one search.
_ONLY_ADDRESSES = {"stored_fields": "_none_", "docvalue_fields": ["address"]}
_COUNTING = {"size": 0, "track_total_hits": True}


class HubText:
    def __init__(self, hub: Hub, mounts: Sequence[Mount]) -> None:
        self._hub = hub
        self._mounts = {mount.name: mount for mount in mounts}
        self._in_these = {"terms": {"repository": list(self._mounts)}}
        self._has_all = self._mounts.keys() >= hub.publications.keys()
        # By corpus and phrase; that of None is the corpus's size.
        self._counts: dict[tuple[Corpus, Phrase | None], int] = {}
        self._counts_in_hub: dict[tuple[Corpus, Phrase | None], int] = {}

    def size(self, corpus: Corpus) -> int:
        self._count(corpus, [])
        return self._counts[corpus, None]

    def counts(self, corpus: Corpus, phrases: Sequence[Phrase]) -> list[int]:
        self._count(corpus, phrases)
        return [self._counts[corpus, phrase] for phrase in phrases]

    def strengths_for(self, query: Query) -> Strengths:
        """One search finds the best rows, and tells each term's part in their scores."""
        corpus = query.corpus
        held = [each for each in query.terms if self._counts[corpus, each.term.phrase]]
        found: dict[Phrase, dict[int, float]] = {each.term.phrase: {} for each in query.terms}
        for address, hit in self._best(query, held) if held else ():
            row = self._joined_row(corpus, address)
            for position, score in hit.get("matched_queries", {}).items():
                each = held[int(position)]
                found[each.term.phrase][row] = min(score / each.weight, 1.0)
        return lambda phrase, within: scoring.confined(corpus, found[phrase], within)

    def rows_with(self, corpus: Corpus, phrases: Sequence[Phrase], limit: int) -> list[int]:
        tests = [self._in_these, *(_holding(corpus, phrase) for phrase in phrases)]
        body = {"query": {"bool": {"filter": tests}}, **_ONLY_ADDRESSES}
        client, index = self._hub.client, self._hub.indexes.text(corpus)
        if 0 <= limit <= _MOST_ROWS // 2:  # Twice as many, since some may be of another commit.
            hits = client.search(index, body | {"size": 2 * limit})["hits"]
        else:
            hits = list(client.scan(index, body, order=["address"]))
        rows = sorted(self._joined_row(corpus, address) for address, _ in self._hub.counting(hits))
        return rows if limit < 0 else rows[:limit]

    def _best(self, query: Query, held: list[CountedTerm]) -> list[tuple[DocumentId, Json]]:
        clauses: Json = {"filter": self._within(query), "must": [], "should": []}
        for position, each in enumerate(held):
            named = {"bool": {"must": self._scoring(query, each), "_name": str(position)}}
            clauses["must" if each.term.required else "should"].append(named)
        size = _ROWS_FOR_EACH_OF_A_POOL * query.pool + len(query.allowed.barred)
        body = {
            "query": {"bool": clauses | {"minimum_should_match": 0 if clauses["must"] else 1}},
            "size": min(size, _MOST_ROWS),
            "track_total_hits": False,
            **_ONLY_ADDRESSES,
        }
        index = self._hub.indexes.text(query.corpus)
        options = {"search_type": "dfs_query_then_fetch", "include_named_queries_score": "true"}
        return self._hub.counting(self._hub.client.search(index, body, **options)["hits"])

    def _scoring(self, query: Query, counted: CountedTerm) -> Json:
        """Its score is the term's weight, times its strength in a row."""
        corpus, phrase = query.corpus, counted.term.phrase
        weights = _weights_of(corpus, phrase, query.field_weights)
        if len(phrase.terms) > 1 or phrase.prefix or not weights:
            # As strong as if the best field had it once, in a row of the usual length.
            by_field = [
                {"constant_score": {"filter": _in_field(field, phrase), "boost": x / (x + K1)}}
                for field, x in (weights or {"body": 0.0}).items()
            ]
            return {"dis_max": {"queries": by_field, "boost": counted.weight}}
        # The engine multiplies by its own rarity, which is that in the whole hub.
        size, holding = (self._counts_in_hub[corpus, each] for each in (None, phrase))
        least = layout.LEAST_FIELD_WEIGHT[corpus]
        fields = [f"{field}^{max(weight / least, 1)}" for field, weight in weights.items()]
        combined = {"combined_fields": {"query": phrase.terms[0], "fields": fields}}
        boost = counted.weight / scoring.rarity(holding, among=size)
        return {"bool": {"must": combined, "boost": boost}}

    def _within(self, query: Query) -> Json:
        within = query.allowed.within
        if within is None:
            return self._in_these
        parts: list[Json] = [{"range": {"row": {"lt": 0}}}] if within.all_notes else []
        listed = Subset(files=within.files, rows=within.rows)
        for mount in self._mounts.values() if any(listed) else ():
            if any(own := own_subset(mount, query.corpus, listed)):
                is_listed = [{"terms": {"owner": own.files}}, {"terms": {"row": own.rows}}]
                is_own = {"term": {"repository": mount.name}}
                parts.append({"bool": {"filter": [is_own, {"bool": {"should": is_listed}}]}})
        any_part = {"bool": {"should": parts}} if parts else {"match_none": {}}
        return {"bool": {"filter": [self._in_these, any_part]}}

    def _count(self, corpus: Corpus, phrases: Sequence[Phrase]) -> None:
        new = [x for x in dict.fromkeys((None, *phrases)) if (corpus, x) not in self._counts]
        if not new:
            return
        in_hub = [_holding(corpus, phrase) if phrase else {"match_all": {}} for phrase in new]
        here = [] if self._has_all else [{"bool": {"filter": [self._in_these, x]}} for x in in_hub]
        bodies = [{"query": query, **_COUNTING} for query in (*in_hub, *here)]
        replies = self._hub.client.search_each(self._hub.indexes.text(corpus), bodies)
        totals = [reply["total"]["value"] for reply in replies]
        keys = [(corpus, phrase) for phrase in new]
        self._counts_in_hub.update(zip(keys, totals[: len(new)], strict=True))
        self._counts.update(zip(keys, totals[-len(new) :], strict=True))

    def _joined_row(self, corpus: Corpus, address: DocumentId) -> int:
        return self._mounts[address.repository].joined_text_row(corpus, address.row)


def _weights_of(corpus: Corpus, phrase: Phrase, given: Mapping[str, float]) -> dict[str, float]:
    return {field: given[field] for field in phrase.fields or FIELDS[corpus] if given.get(field)}


def _holding(corpus: Corpus, phrase: Phrase) -> Json:
    if not phrase.terms:
        return {"match_none": {}}
    return {"bool": {"should": [_in_field(x, phrase) for x in phrase.fields or FIELDS[corpus]]}}


def _in_field(field: str, phrase: Phrase) -> Json:
    if phrase.prefix and len(phrase.terms) == 1:
        return {"prefix": {field: phrase.terms[0]}}
    kind = "match_phrase_prefix" if phrase.prefix else "match_phrase"
    return {kind: {field: " ".join(phrase.terms)}}
