"""Match the words of a report, and of its title and its prose by themselves."""

import math
from typing import NamedTuple

from whydb.query.search.code.signals import FILE_FIELDS, SPAN_FIELDS
from whydb.query.search.ranked import Search
from whydb.query.shared import question, vocabulary
from whydb.query.shared.pasted import Parts
from whydb.query.shared.vocabulary import NameMatcher
from whydb.storage.fulltext import Corpus, FullText, Relevance, Term, scaled

_PAIRS = 40
_IN_NAMES = 0.25  # The power of the share of a word's files that have it in a name.


class Matches(NamedTuple):
    whole: Relevance  # Of the spans, to the whole report.
    of_spans: dict[str, dict[int, float]]  # By signal, and then by id.
    of_files: dict[str, dict[int, float]]
    names: tuple[NameMatcher, ...]  # For the whole report, and for its title.


def match(search: Search, parts: Parts) -> Matches:
    fulltext = search.reader.index.text

    def score(corpus: Corpus, wanted: list[Term]) -> Relevance:
        return fulltext.score(
            corpus,
            wanted,
            field_weights=SPAN_FIELDS if corpus is Corpus.SPANS else FILE_FIELDS,
            pool=search.pool * (8 if corpus is Corpus.SPANS else 2),
            allowed=search.selection.code(corpus),
        )

    whole = _topical(fulltext, search.question.terms)
    prose = _topical(fulltext, question.terms_of(Parts(prose=parts.prose or parts.title)))
    title = question.terms_of(Parts(title=parts.title))
    title += vocabulary.respellings(question.parse(parts.title))
    pairs = [Term(pair, 1.0) for pair in search.question.pairs[:_PAIRS]]
    by_whole, by_title = score(Corpus.SPANS, whole), score(Corpus.SPANS, title)
    return Matches(
        whole=by_whole,
        of_spans={
            "text": scaled(by_whole.scores),
            "title": scaled(by_title.scores),
            "pairs": scaled(score(Corpus.SPANS, pairs).scores),
        },
        of_files={
            "file": scaled(score(Corpus.FILES, whole).scores),
            "prose": scaled(score(Corpus.FILES, prose).scores),
            "file_pairs": scaled(score(Corpus.FILES, pairs).scores),
        },
        names=(NameMatcher(by_whole, whole), NameMatcher(by_title, title)),
    )


def _topical(fulltext: FullText, wanted: list[Term]) -> list[Term]:
    """A word such as "happens" is rare in code, but no topic: nothing is named after it."""

    def share_in_names(term: Term) -> float:
        in_names = term.phrase._replace(fields=("path", "names"))
        rarity = fulltext.rarity(Corpus.FILES, term.phrase)
        return math.exp(rarity - fulltext.rarity(Corpus.FILES, in_names))

    return [t._replace(weight=t.weight * share_in_names(t) ** _IN_NAMES) for t in wanted]
