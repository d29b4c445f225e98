"""Full-text retrieval by SQLite's FTS5. This is the only module that writes MATCH."""

import math
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from whydb import kept, terms
from whydb.storage import ids
from whydb.storage.connection import Db, among
from whydb.storage.fulltext import (
    FIELDS,
    Corpus,
    Phrase,
    Subset,
)
from whydb.storage.kept_rows import KeptRows
from whydb.storage.scoring import K1, Bm25, Query, Strengths, confined, odds_against

_POSTINGS_FOR_A_REQUEST = 4000  # So many more than it needs are read, for the sake of later ones.
_POSTING_BYTES = 100


class _Packed(NamedTuple):
    """A term's strengths, in a sixth of the room, until a search asks for them."""

    rows: "array[int]"
    strengths: "array[float]"


class Fts5(Bm25):
    """A `FullText`."""

    def __init__(self, db: Db, *, whole: KeptRows, history: KeptRows, knowledge: KeptRows) -> None:
        self._db = db
        self._kept = dict.fromkeys(Corpus, whole)
        self._kept |= {Corpus.COMMITS: history, Corpus.KNOWLEDGE: knowledge}
        self._sizes: dict[Corpus, int] = {}
        self._counts: dict[tuple[Corpus, Phrase], int] = {}

    def counts(self, corpus: Corpus, phrases: Sequence[Phrase]) -> list[int]:
        return [self._count(corpus, phrase) for phrase in phrases]

    def strengths_for(self, query: Query) -> Strengths:
        return lambda phrase, within: self._strengths(
            query.corpus, phrase, query.field_weights, within
        )

    def rows_with(self, corpus: Corpus, phrases: Sequence[Phrase], limit: int = -1) -> list[int]:
        if not phrases:
            return []
        query = " AND ".join(map(_match_syntax, phrases))
        return self._kept[corpus].column(
            f"SELECT rowid FROM {corpus}_text(?) LIMIT ?", query, limit
        )

    def size(self, corpus: Corpus) -> int:
        if corpus not in self._sizes:
            self._sizes[corpus] = self._kept[corpus].value(
                f"SELECT count(*) FROM {corpus}_text_docsize"
            )
        return self._sizes[corpus]

    def terms_starting(self, corpus: Corpus, start: str) -> list[str]:
        sql = f"SELECT term FROM {corpus}_vocabulary WHERE term >= ? AND term < ?"
        return self._db.column(sql, start, f"{start}\U0010ffff")

    def commonest_terms(self, corpus: Corpus, most: int) -> list[str]:
        sql = f"""SELECT term FROM {corpus}_vocabulary WHERE term NOT {among()}
                  ORDER BY doc DESC LIMIT ?"""
        return self._db.column(sql, terms.STOP_WORDS, most)

    def load(
        self, corpus: Corpus, wanted: Iterable[str], *, field_weights: Mapping[str, float]
    ) -> None:
        shelf = self._packed(corpus, field_weights)
        for phrase in (Phrase((term,)) for term in wanted):
            if shelf is not None and phrase not in shelf:
                read = self._read_strengths(corpus, phrase, field_weights, None)
                packed = _Packed(rows=array("q", read), strengths=array("d", read.values()))
                shelf.keep(phrase, packed)

    def _packed(self, corpus: Corpus, field_weights: Mapping[str, float]) -> kept.Shelf | None:
        return self._kept[corpus].shelf(("packed", corpus, *field_weights.items()))

    def _count(self, corpus: Corpus, phrase: Phrase) -> int:
        if (corpus, phrase) not in self._counts:
            sql = f"SELECT count(*) FROM {corpus}_text(?)"
            self._counts[corpus, phrase] = self._kept[corpus].value(sql, _match_syntax(phrase))
        return self._counts[corpus, phrase]

    def _strengths(
        self,
        corpus: Corpus,
        phrase: Phrase,
        field_weights: Mapping[str, float],
        within: Subset | None,
    ) -> dict[int, float]:
        """BM25's term factor, from 0 to 1, in the order of the rows. It must not be changed."""
        shelf = self._kept[corpus].shelf((corpus, *field_weights.items()))
        if shelf is None:
            return self._read_strengths(corpus, phrase, field_weights, within)
        if (of_all := shelf.get(phrase)) is None:
            loaded = self._packed(corpus, field_weights)
            if loaded and (packed := loaded.get(phrase)):
                of_all = dict(zip(packed.rows, packed.strengths, strict=True))
            elif within is None or self._is_worth_keeping(corpus, phrase, within):
                of_all = self._read_strengths(corpus, phrase, field_weights, None)
            else:
                return self._read_strengths(corpus, phrase, field_weights, within)
            shelf.keep(phrase, of_all, size=_POSTING_BYTES * len(of_all))
        return confined(corpus, of_all, within)

    def _is_worth_keeping(self, corpus: Corpus, phrase: Phrase, within: Subset) -> bool:
        """The more rows hold it, the more often it must be asked for before all are read."""
        requests = self._kept[corpus].shelf("requests")
        if requests is None or _has_only_notes(within) or not kept.is_worth_filling():
            return False
        times = requests.keep((corpus, phrase), requests.get((corpus, phrase), 0) + 1)
        return bool(self._count(corpus, phrase) <= times * _POSTINGS_FOR_A_REQUEST)

    def _read_strengths(
        self,
        corpus: Corpus,
        phrase: Phrase,
        field_weights: Mapping[str, float],
        within: Subset | None,
    ) -> dict[int, float]:
        """FTS5's own idea of rarity is divided away."""
        own_rarity = math.log(odds_against(self._count(corpus, phrase), among=self.size(corpus)))
        scale = -1 / ((own_rarity if own_rarity > 0 else 1e-6) * (K1 + 1))
        weights = ", ".join(str(field_weights.get(field, 0)) for field in FIELDS[corpus])
        sql = f"SELECT rowid, bm25({corpus}_text, {weights}) * ? FROM {corpus}_text(?)"
        parameters: list[Any] = [scale, _match_syntax(phrase)]
        if within is not None and _has_only_notes(within):
            sql += f" WHERE {ids.ROW_IS_NOTE}"
        elif within is not None:
            # The unary plus makes this one scan with a filter, instead of one search for each id.
            file_of_row = "+rowid" if corpus is Corpus.FILES else ids.FILE_OF_ROW
            tests = [ids.ROW_IS_NOTE if within.all_notes else "0"]
            for tested, listed in (("+rowid", within.rows), (file_of_row, within.files)):
                if listed:
                    tests.append(f"{tested} {among()}")
                    parameters.append(list(listed))
            sql += f" WHERE {' OR '.join(tests)}"
        return dict(self._db.rows(sql, *parameters))


def _has_only_notes(within: Subset) -> bool:
    """Their rows lie together, so FTS5 reads them without passing the others."""
    return within.all_notes and not (within.rows or within.files)


def _match_syntax(phrase: Phrase) -> str:
    quoted = " ".join(phrase.terms).replace('"', '""')
    fields = f"{{{' '.join(phrase.fields)}}} : " if phrase.fields else ""
    return f'{fields}"{quoted}"{" *" if phrase.prefix else ""}'
