"""Gather candidates for the code track, measure their signals, and blend those into a base."""

import math
from collections import defaultdict
from heapq import nlargest
from typing import NamedTuple

from whydb.kinds import FileKind, Role
from whydb.policy import module_name
from whydb.query.search.code import citations, commits
from whydb.query.search.ranked import Search
from whydb.query.shared import vocabulary
from whydb.query.shared.names import named_in
from whydb.query.shared.vocabulary import NameMatcher
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, Relevance, RowFilter, Subset, best_with_ties, scaled
from whydb.storage.symbols import Span

# Each signal runs from 0 to 1, and the base is their weighted sum, scaled. docs/search.md says
# what each one means, and docs/benchmarks.md what it is worth and how the weights are fitted.
SIGNALS = {
    "text": 2.2,
    "name": 0.9,
    "file": 2.7,
    "path": 2.6,
    "file_name": 1.05,
    "others": 0.7,
    "commits": 2.3,
    "size": 2.5,
    "importance": 1.4,
    "named": 1.5,
    "notes": 2.5,
    "cited": 7.0,
    "meaning": 3.0,
}
_FULL = 16.0  # The sum that gives a base of 1.
SPAN_FIELDS = {"name": 6, "scope": 2, "signature": 1, "doc": 2, "body": 1}
FILE_FIELDS = {"path": 1.6, "names": 0.4, "doc": 0.5, "body": 0.12}
NOTE_FIELDS = {"title": 4, "heading": 1, "anchors": 6, "body": 1}
_NOTE_POOL = 10
_LEADING_FILES = 10  # They have two more of their spans weighed.
_ASIDE = 0.6  # Of the promise of a file that is not the product's code.
_WEAK = 0.3  # Of the best text score. A weaker span is not counted as a match.


class Measured(NamedTuple):
    spans: list[Span]
    signals: dict[int, dict[str, float]]  # By span.
    relevance: Relevance  # Its scores are the blended bases.
    exact: set[int]  # The definitions of a name, or the origin of a text, that is the query.
    total: int  # How many spans match, weighed or not.


def measure(search: Search) -> Measured:
    reader, question, pool = search.reader, search.question, search.pool
    fulltext, allowed = reader.index.text, search.selection.code(Corpus.SPANS)
    wanted = question.terms + vocabulary.respellings(question)
    by_words = fulltext.score(
        Corpus.SPANS,
        wanted,
        field_weights=SPAN_FIELDS,
        pool=pool * 3 // 2,  # Tests alone may fill the pool with the rarest words.
        allowed=allowed,
    )
    meaning = search.meaning()
    similar = meaning.similar(Corpus.SPANS, allowed, by_words, pool) if meaning else {}
    if not (by_words.scores or similar):
        return Measured([], {}, by_words, set(), total=0)
    whole_files = fulltext.score(
        Corpus.FILES,
        wanted,
        field_weights=FILE_FIELDS,
        pool=pool // 4,
        allowed=search.selection.code(Corpus.FILES),
    )
    text = scaled(by_words.scores)
    files = _FileSignals(search, text, scaled(whole_files.scores))
    named, pinned = named_in(reader, question), noted(search)
    cited = citations.cited_in(reader, question.text)
    origins = citations.origins_of(reader, question)
    cited.spans.update(dict.fromkeys(origins, 1.0))

    pointed_at = (*named.strengths, *cited.spans, *pinned)
    candidates = {span for span in pointed_at if passes(span, allowed, by_words)}
    candidates.update(best_with_ties(similar, pool // 3))
    candidates.update(files.promising_spans())
    candidates.update(files.spans[file][0] for file in cited.files if file in files.spans)

    names, spans = NameMatcher(by_words, wanted), reader.index.symbols.with_ids(candidates)
    of_file = {
        file.id: files.signals(file, names)
        for file in reader.index.files.with_ids({span.file_id for span in spans})
    }
    signals = {
        span.id: {
            "text": text.get(span.id, 0.0),
            "name": names.spells(span.short),
            **of_file[span.file_id],
            **({"meaning": similar.get(span.id, 0.0)} if meaning else {}),
            "named": named.strengths.get(span.id, 0.0),
            "notes": pinned.get(span.id, 0.0),
            "cited": cited.spans.get(span.id) or cited.files.get(span.file_id, 0.0) / 3,
        }
        for span in spans
    }
    return Measured(
        spans=spans,
        signals=signals,
        relevance=by_words._replace(scores=blend(signals, SIGNALS)),
        exact=named.exact | origins if question.whole else named.exact,
        total=count_matches(candidates, text),
    )


class _FileSignals:
    """What is known of the files whose spans match."""

    def __init__(self, search: Search, text: dict[int, float], by_file: dict[int, float]) -> None:
        self._search, self._text, self._by_file = search, text, by_file
        self._commits = commits.changed_by(search.reader, commits.alike(search))
        self.spans: dict[int, list[int]] = {}  # Each file's matching spans, best first.
        for span in sorted(text, key=text.__getitem__, reverse=True):
            self.spans.setdefault(ids.file_of(span), []).append(span)

    def promising_spans(self) -> list[int]:
        """The signals that need no further lookup choose the files that are weighed in full."""
        promise = {
            file: self._text[spans[0]] + self._by_file.get(file, 0) + self._commits.get(file, 0)
            for file, spans in self.spans.items()
        }
        pool = self._search.pool // 3
        chosen = [file.id for file in most_promising(self._search, promise, pool)]
        each = max(pool // (len(chosen) or 1), 1)
        return [
            span
            for rank, file in enumerate(chosen)
            for span in self.spans[file][: each + 2 if rank < _LEADING_FILES else each]
        ]

    def signals(self, file: IndexedFile, names: NameMatcher) -> dict[str, float]:
        module = module_name(file.path)
        matches = sum(self._text[span] ** 2 for span in self.spans.get(file.id, ()))
        return {
            "file": self._by_file.get(file.id, 0.0),
            "path": names.found_in([module.stem, *module.folders[-2:]]),
            "file_name": names.spells(module.stem),
            "others": min(math.log1p(matches) / 3, 1),
            "commits": self._commits.get(file.id, 0.0),
            "size": min(math.log1p(file.lines) / 8, 1),
            "importance": file.importance,
        }


def most_promising(search: Search, promise: dict[int, float], most: int) -> list[IndexedFile]:
    """The best first. Tests and the like must not fill the pool, since they will be held back."""

    def promise_of(file: IndexedFile) -> float:
        is_product = file.role is Role.SOURCE and file.kind is FileKind.CODE
        return promise[file.id] * (1 if is_product else _ASIDE)

    by_path = search.reader.index.files.with_ids(best_with_ties(promise, 2 * most))
    return nlargest(most, by_path, key=promise_of)


def blend(signals: dict[int, dict[str, float]], weights: dict[str, float]) -> dict[int, float]:
    sums = {
        span: sum(weights[name] * strength for name, strength in each.items())
        for span, each in signals.items()
    }
    full = max([_FULL, *sums.values()])
    return {span: value / full for span, value in sums.items()}


def passes(span: int, allowed: RowFilter, by_words: Relevance) -> bool:
    """A clue may add a span that the words did not find, but none that a filter rules out."""
    if span in allowed.barred or (allowed.within and ids.file_of(span) not in allowed.within.files):
        return False
    return all(span in each.strengths for each in by_words.matches if each.term.required)


def count_matches(weighed: set[int], text: dict[int, float]) -> int:
    return len(weighed.union(span for span, score in text.items() if score >= _WEAK))


def noted(search: Search) -> dict[int, float]:
    """The symbols that notes with the query's words are pinned to."""
    index = search.reader.index
    if not index.notes.has_pins():
        return {}
    scores = index.text.score(
        Corpus.KNOWLEDGE,
        search.question.terms,
        field_weights=NOTE_FIELDS,
        pool=_NOTE_POOL,
        allowed=RowFilter(Subset(all_notes=True)),
    ).scores
    found: dict[int, float] = defaultdict(float)
    for row in best_with_ties(scores, _NOTE_POOL):
        for span in index.pinned_spans(ids.note_of_row(row)):
            found[span.id] = max(min(1.5 * scores[row], 1), found[span.id])
    return dict(found)
