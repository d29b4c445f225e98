"""Guess what took the place of pinned code that is gone. A person decides whether it did."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz import fuzz

from whydb import refs, terms
from whydb.kinds import State
from whydb.query.drift.diffs import Code, Differ
from whydb.query.drift.owners import Owner, path_of, pins_behind
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.results.base import Record
from whydb.storage.fulltext import FIELDS, Corpus, Term, whole_words

_OFFERED = 3
_SEARCHED = 20  # Spans of other files that share most words with the old code.
_WORDS_SEARCHED = 60
_SHARE_OF_NAME = 0.3
_LEAST_LIKENESS = 0.4
_NEAR_THE_BEST = 0.8
_WAS_THERE_BEFORE = 0.6  # Code that stood beside the pinned one is less likely to have replaced it.


@dataclass(frozen=True, kw_only=True)
class Replacement(Record):
    ref: str
    likeness: float  # From 0 to 1.
    diff: str  # From the pinned code to this. Where the old text is lost, all of it is added.


def replacements(reader: Reader, differ: Differ, owner: Owner) -> dict[str, list[Replacement]]:
    """The likeliest first, by the ref of each pin that is gone."""
    differ.tree.begin(path_of(owner))
    found = {}
    for state, pin in zip(owner.pins, pins_behind(reader, owner), strict=True):
        if state.state == State.GONE and not refs.is_outside(state.ref):
            was = differ.tree.resolver.parse(state.ref)
            old = differ.pinned_code(pin) if pin else None
            text = old.text if old else " ".join([was.short, *(pin.words if pin else ())])
            found[state.ref] = _likeliest(reader, differ, was, old, text)
    return found


def _likeliest(
    reader: Reader, differ: Differ, was: Location, old: Code | None, old_text: str
) -> list[Replacement]:
    old_words, scored = _words(old_text), {}
    for location in dict.fromkeys(_candidates(reader, was, old_text)):
        likeness = _likeness(old_words, _words(reader.text_of(location)))
        if was.kind is not RefKind.LINES:
            of_name = fuzz.token_set_ratio(*(terms.of_text(x.short) for x in (was, location))) / 100
            likeness += _SHARE_OF_NAME * (of_name - likeness)
            if old and location.path == was.path and old.source.find(location._replace(line=0)):
                likeness *= _WAS_THERE_BEFORE
        scored[location] = likeness
    floor = max(_LEAST_LIKENESS, _NEAR_THE_BEST * max(scored.values(), default=0))
    best = sorted((x for x in scored if scored[x] >= floor), key=lambda x: (-scored[x], x.ref))
    return [
        Replacement(ref=each.ref, likeness=round(scored[each], 2), diff=differ.diff(old, each))
        for each in best[:_OFFERED]
    ]


def _candidates(reader: Reader, was: Location, old_text: str) -> Iterator[Location]:
    """What its own file has now, and what shares its rarest words."""
    index, file = reader.index, reader.index.files.at(was.path)
    if file and was.kind is RefKind.SECTION:
        yield from (section.location for section in index.documents.sections(file.id))
        return
    phrases = sorted(whole_words(old_text), key=lambda each: -index.text.rarity(Corpus.SPANS, each))
    relevance = index.text.score(
        Corpus.SPANS,
        [Term(phrase, weight=1.0) for phrase in phrases[:_WORDS_SEARCHED]],
        field_weights=dict.fromkeys(FIELDS[Corpus.SPANS], 1.0),
        pool=_SEARCHED,
    )
    spans = index.symbols.with_ids(relevance.best(_SEARCHED))
    spans = [span for span in spans if not refs.is_outside(span.path)]
    if was.kind is RefKind.FILE:
        yield from (each.location for each in index.files.at_paths({x.path for x in spans}))
        return
    spans += index.symbols.inside(file.location) if file else []
    symbols = (index.symbols.find(span.path, span.name) for span in spans if span.name)
    yield from filter(None, symbols)


def _words(text: str) -> Counter[str]:
    return Counter(terms.of_text(text).split())


def _likeness(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / (one.total() + other.total() or 1)
