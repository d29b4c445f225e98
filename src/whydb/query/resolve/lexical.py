"""What a guess's own words say: against names, their surroundings, docstrings and bodies."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from whydb import terms
from whydb.kinds import VALUE_KINDS, Role, SymbolKind
from whydb.query.shared import vocabulary
from whydb.query.shared.reasons import Reason, Why
from whydb.query.shared.vocabulary import stems
from whydb.storage.fulltext import Corpus, Phrase, Term
from whydb.storage.reader import IndexReader
from whydb.storage.symbols import Span

_SYNONYM = 0.55
_TYPO = 0.8
_MISSPELT = 0.9
_VERB = 0.5  # An opening verb is the part of a name that people agree on least.
_POOL = 150
_TYPES = (
    SymbolKind.CLASS,
    SymbolKind.STRUCT,
    SymbolKind.INTERFACE,
    SymbolKind.TRAIT,
    SymbolKind.ENUM,
    SymbolKind.TYPE,
)
_IN_TEXT = {"signature": 0.5, "doc": 4, "body": 2}
_IN_NAME = {"name": 8}
_MOST_WORDS = 12


class Guess:
    """A guessed name or phrase, taken apart into the stems of its words."""

    def __init__(self, index: IndexReader, text: str) -> None:
        self._index, self.text = index, text
        written = terms.words(text)
        self.is_name = not any(map(str.isspace, text))
        self.short = "".join(written[-1:]) if self.is_name else "_".join(written)
        self.scope = stems(" ".join(written[:-1])) if self.is_name else ()
        self._written = {terms.stem(part): part for part in terms.parts(self.short)}
        parts = list(self._written)
        self.words = ([s for s in parts if s not in terms.STOP_WORDS] or parts)[:_MOST_WORDS]
        self.likeness = cache(self._likeness)
        self._typos = {word: self._meant(word) for word in self.words}
        self._weights = [self._rarity(min(self._typos[w], default=w)) for w in self.words]
        if len(self.words) > 1 and self.words[0] == parts[0] and _has_synonyms(parts[0]):
            self._weights[0] = _VERB * min(self._weights[0], max(self._weights[1:]))
        self._text = index.text.score(
            Corpus.SPANS, self._terms(), field_weights=_IN_TEXT, pool=_POOL
        )
        pairs = (Phrase(pair, fields=("doc", "body")) for pair in pairwise(self.words))
        self._pairs = [set(index.text.rows_with(Corpus.SPANS, [pair], 2000)) for pair in pairs]
        self._holders = {e.term.phrase.terms[0]: e.strengths for e in self._text.matches}

    def candidates(self) -> set[int]:
        index, names = self._index, self._index.symbols.short_names()
        in_names = [t._replace(phrase=t.phrase._replace(fields=("name",))) for t in self._terms()]
        by_name = index.text.score(Corpus.SPANS, in_names, field_weights=_IN_NAME, pool=_POOL)
        near = process.extract(
            terms.whole(self.short[:100]), names, scorer=fuzz.ratio, processor=str.lower, limit=30
        )
        spelled = (
            span.id
            for name, _, _ in near
            for span in index.symbols.named(name, any_case=True, limit=20)
        )
        return {*self._text.best(_POOL), *by_name.best(_POOL), *spelled}

    def weigh(self, symbol: Span) -> tuple[dict[str, float], list[Reason]]:
        """The signals, each from 0 to 1, and what they rest on."""
        own = [piece for part in stems(symbol.short) for piece in self._split(part)]
        around = stems(f"{symbol.parent} {symbol.path.rpartition('.')[0]}")
        name, near, documented = map(self._found, (own, around, stems(symbol.summary)))
        text = [self._in_text(word, symbol.id) for word in self.words]
        anywhere = list(map(max, name, near, documented, text))
        spelling = fuzz.ratio(terms.whole(self.short), terms.whole(symbol.short)) / 100
        signals = {
            "name": (_share(self._weights, name) + _share([1] * len(name), name)) / 2,
            "spelling": spelling,
            "misspelt": float(spelling >= _MISSPELT),
            "anywhere": _share(self._weights, anywhere),
            "every_word": min(anywhere, default=0),
            "text": _share(self._weights, text),
            "pairs": sum(symbol.id in rows for rows in self._pairs) / (len(self._pairs) or 1),
            "style": float(self._suits(symbol)),
            "scope": sum(word in around for word in self.scope) / (len(self.scope) or 1),
            "source": float(symbol.role is Role.SOURCE),
            "size": min(math.log1p(symbol.end_line - symbol.line) / 4, 1),
        }
        if signals["misspelt"]:
            return signals, [Reason(Why.SPELT_ALIKE)]
        places = {"name": name, "class or path": near, "docstring": documented, "code": text}
        return signals, self._reasons(places, own)

    def _reasons(self, places: dict[str, list[float]], own: list[str]) -> list[Reason]:
        found: dict[str, list[str]] = {}
        for position, word in enumerate(self.words):
            place = next((p for p, each in places.items() if each[position] >= 0.5), None)
            place = place or ("code" if places["code"][position] else None)
            written = self._written[word]
            if place == "name" and word not in own:
                written = f"a word for {written}"
            if place:
                found.setdefault(place, []).append(written)
        return [
            Reason(Why.HAS_WORDS, place=place, words=", ".join(found[place]))
            for place in places
            if place in found
        ]

    def _found(self, parts: Sequence[str]) -> list[float]:
        """How well each word of the guess is matched among these parts."""
        return [
            max((self.likeness(word, part) for part in parts), default=0) for word in self.words
        ]

    def _in_text(self, word: str, span: int) -> float:
        spellings = (word, *self._others(word))
        return max(
            self.likeness(word, s) * self._holders.get(s, {}).get(span, 0) for s in spellings
        )

    def _likeness(self, word: str, part: str) -> float:
        if part in self._typos[word]:
            return _TYPO
        alike = vocabulary.spelling_likeness(word, part)
        return max(alike, _SYNONYM * (part in vocabulary.synonyms(word)))

    def _split(self, part: str) -> list[str]:
        """`getopt` and `copytree` are two words each, to one who guesses either half."""
        if len(part) < 5 or any(self.likeness(word, part) >= _TYPO for word in self.words):
            return [part]
        for known in (s for word in self.words for s in (word, *vocabulary.abbreviations(word))):
            start = known[:-1] if known[-1] == "i" else known  # The stem of `copy` is `copi`.
            if 2 < len(known) < len(part) - 1:
                if part.endswith(known):
                    return [terms.stem(part[: -len(known)]), known]
                if part.startswith(start) and len(part) - len(known) > 2:
                    return [known, part[len(known) :]]
        return [part]

    def _others(self, word: str) -> list[str]:
        return sorted(
            vocabulary.abbreviations(word) | vocabulary.synonyms(word) | self._typos[word]
        )

    def _terms(self) -> Iterator[Term]:
        yield from (Term(Phrase((word,)), 1.0, word) for word in self.words)
        others = {s: self.likeness(word, s) for word in self.words for s in self._others(word)}
        for stem in sorted(others.keys() - self.words):
            yield Term(Phrase((stem,)), others[stem] ** 2)

    def _rarity(self, word: str) -> float:
        return self._index.text.rarity(Corpus.SPANS, Phrase((word,)))

    def _meant(self, word: str) -> set[str]:
        """The project's words that are a slip of the finger from one that it does not have."""
        if len(word) < 4 or self._index.text.rows_with(Corpus.SPANS, [Phrase((word,))], 1):
            return set()
        known = self._index.text.terms_starting(Corpus.SPANS, word[0])
        slips = 2 if len(word) > 7 else 1
        near = process.extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=3)
        # In so short a word, anything but a swap of letters makes another word.
        return {each for each, *_ in near if len(word) > 4 or sorted(each) == sorted(word)}

    def _suits(self, symbol: Span) -> bool:
        """`MAX_SIZE` means a constant, `Cart` a type or an exported name, and `save` a function."""
        guessed, real = self.short.lstrip("_"), symbol.short.lstrip("_")
        if symbol.short.startswith("__") and not self.short.startswith("__"):
            return False
        if not self.is_name:
            return symbol.kind not in VALUE_KINDS
        if guessed.isupper() or symbol.kind in VALUE_KINDS:
            return guessed.isupper() and real.isupper()
        if guessed[:1].isupper():
            return symbol.kind in _TYPES or real[:1].isupper()
        return symbol.kind not in _TYPES or not real[:1].isupper()


def _has_synonyms(stem: str) -> bool:
    return any(map(vocabulary.synonyms, (stem, *vocabulary.abbreviations(stem))))


def _share(weights: list[float], parts: Iterable[float]) -> float:
    return sum(w * part for w, part in zip(weights, parts, strict=True)) / (sum(weights) or 1)
