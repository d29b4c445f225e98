"""Read any text as a query. `"a phrase"` and `word*` are the only syntax."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from os.path import commonprefix
from typing import NamedTuple

from whydb import terms
from whydb.patterns import pattern
from whydb.query.shared.pasted import Parts, parts_of
from whydb.storage.fulltext import Phrase, Term, phrase_of

_QUOTED = pattern(r'"([^"\n]{1,300})"|“([^”\n]{1,300})”')
_PREFIX = pattern(r"(?<![\w*])(\w{2,80})\*(?![\w*])")
_WHY = pattern(
    r"(?i)\b(?:why|how come|rationale|reasons? (?:for|behind|that)|purpose of|point of"
    r"|(?:who|when|which commit)\b.{0,80}\b(?:added|introduced|wrote|written|changed))\b"
)
_ENDINGS = ("", "n", "on", "ion", "g", "ng", "y")  # What may complete a half-typed suffix.
_PAIR = 0.2
_MOST_WORDS = 200
_SHORT = 16  # Words. Anything longer was pasted rather than composed, so its quotes bind nothing.
_CODE, _LOGS = 0.4, 0.2  # What a word counts for there, beside one of a report's prose.
_MOST_REPEATS = 16


class ParsedQuery(NamedTuple):
    text: str
    words: list[str]  # Distinct, as written, without stop words.
    terms: list[Term]
    pairs: list[Phrase]  # Neighbouring words.
    whole: Phrase | None  # All of it in order, if it is several words.
    is_short: bool
    parts: Parts | None = None  # Only a pasted report has them.

    @property
    def asks_why(self) -> bool:
        """A pasted report that happens to hold the word does not."""
        return bool(_WHY.search(self.text) if len(self.words) <= 2 * _SHORT else None)

    def with_pairs(self, pairs: int) -> list[Term]:
        """Its terms, and a small bonus for each of the first pairs that stands together."""
        return self.terms + [Term(pair, _PAIR) for pair in self.pairs[:pairs]]


def parse(text: str) -> ParsedQuery:
    written = terms.words(text)
    is_short = len(written) <= _SHORT
    if len(written) > 2 * _SHORT or (not is_short and "\n" in text.strip()):
        report = _report(text, written)
        if report.terms:
            return report
    prefixes = _PREFIX.findall(text) if is_short else []
    telling = [w for w in written if w.lower() not in terms.STOP_WORDS] or written
    found: dict[Phrase, Term] = {}
    repeats = Counter(telling)
    words = _most_telling(list(repeats))
    for word in words:
        for term in [_prefix(word)] if word in prefixes else _of_word(word):
            weight = term.weight * min(repeats[word], 8) ** 0.3
            weight *= 1.5 if not is_short and is_identifier(word) else 1
            if term.phrase not in found or weight > found[term.phrase].weight:
                found[term.phrase] = term._replace(weight=weight)
    for straight, curly in _QUOTED.findall(text)[:20]:
        if (phrase := phrase_of(straight or curly)).terms:
            found[phrase] = Term(phrase, 1.5, f'"{straight or curly}"', required=is_short)
    return ParsedQuery(
        text=text,
        words=words,
        terms=list(found.values()),
        pairs=_pairs(written, set(telling)),
        whole=_whole(text, written),
        is_short=is_short,
    )


def terms_of(parts: Parts) -> list[Term]:
    """A term weighs the root of how often a report has it. Code and logs count for less."""
    counts = _counts(parts)
    found: dict[Phrase, Term] = {}
    for word in _most_telling(list(counts)):
        for term in _of_word(word):
            known = found.get(term.phrase, term._replace(weight=0.0))
            weight = known.weight + term.weight * counts[word]
            found[term.phrase] = Term(term.phrase, weight, known.word or term.word)
    return [term._replace(weight=min(term.weight, _MOST_REPEATS) ** 0.5) for term in found.values()]


def is_identifier(word: str) -> bool:
    """Whether a word could not be English: `max_size`, `maxSize`, `_size`."""
    return "_" in word or (len(terms.parts(word)) > 1 and word.isalpha() and not word.isupper())


def _report(text: str, written: list[str]) -> ParsedQuery:
    parts = parts_of(text)
    counts = _counts(parts)
    return ParsedQuery(
        text=text,
        words=_most_telling(list(counts)),
        terms=terms_of(parts),
        pairs=_pairs(terms.words(f"{parts.title}\n{parts.prose}"), set(counts)),
        whole=_whole(text, written),
        is_short=False,
        parts=parts,
    )


def _counts(parts: Parts) -> dict[str, float]:
    counts: dict[str, float] = {}
    for text, worth in (
        (parts.title, 1),
        (parts.prose, 1),
        (parts.code, _CODE),
        (parts.logs, _LOGS),
    ):
        for word in terms.words(text):
            if word.lower() not in terms.STOP_WORDS:
                counts[word] = counts.get(word, 0) + worth
    return counts


def _most_telling(words: list[str]) -> list[str]:
    """Of too many words, the names and the opening say the most."""
    if len(words) <= _MOST_WORDS:
        return words
    names = sorted(words, key=lambda word: not is_identifier(word))[: _MOST_WORDS // 2]
    return list(dict.fromkeys([*names, *words[: len(names)]]))


def _pairs(written: list[str], telling: set[str]) -> list[Phrase]:
    pairs = (phrase_of(f"{a} {b}") for a, b in pairwise(written) if a in telling and b in telling)
    return [pair for pair in dict.fromkeys(pairs) if len(pair.terms) > 1]


def _whole(text: str, written: list[str]) -> Phrase | None:
    whole = phrase_of(text) if 1 < len(written) <= 4 * _SHORT else None
    return whole if whole and whole.terms else None


def _of_word(word: str) -> Iterator[Term]:
    pieces = terms.of_word(word)
    if terms.is_cjk(word):
        yield from (Term(Phrase((pair,)), 1.0, pair) for pair in pieces[1::2] or pieces)
    elif len(pieces) == 1:
        yield Term(Phrase((pieces[0],)), 1.0, word)
    elif pieces:
        yield Term(Phrase((pieces[0],)), 1.0, word)
        parts = [piece for piece in pieces[1:] if piece not in terms.STOP_WORDS]
        yield from (Term(Phrase((piece,)), 0.6) for piece in parts)


def _prefix(word: str) -> Term:
    """The index holds stems, so `configuration*` must be cut back to reach `configur`."""
    start = terms.whole(word)
    stems = [terms.stem(start + rest) for rest in _ENDINGS]
    shared = commonprefix([start, *stems])  # noqa: RUF071 - these are words, not paths.
    return Term(Phrase((shared or word,), prefix=True), 1.0, f"{word}*")
