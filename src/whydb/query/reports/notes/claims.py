"""Read what a note's title claims, far enough to tell that another claims the opposite."""

import re
from typing import NamedTuple

from whydb import terms
from whydb.patterns import pattern

_CLAUSE_END = pattern(r"[,;:.()—](?:\s|$)|\s(?:but|so|because|since|and)\s")
_DENIAL = pattern(
    r"\b(?:not|no|never|cannot|without|avoid|stop|instead of|rather than)\b|n['\u2019]t\b",
    re.IGNORECASE,
)
_NUMBER = pattern(r"(?<![\w#.-])\d+(?:\.\d+)*")
_SPELT_NUMBERS = {word: str(number) for number, word in enumerate(terms.NUMBER_WORDS)}
_SPELT_NUMBERS |= {"once": "1", "twice": "2", "thrice": "3"}
_FILLERS = "always any all every each must never not no cannot don doesn use keep only time"
_OPPOSITES = (
    "enable disable",
    "allow forbid",
    "accept reject",
    "include exclude",
    "required optional",
    "before after",
    "first last",
    "sync async",
    "synchronous asynchronous",
    "synchronously asynchronously",
    "lazy eager",
    "lazily eagerly",
    "public private",
    "mutable immutable",
    "safe unsafe",
    "sensitive insensitive",
    "ascending descending",
    "up down",
    "true false",
    "client server",
    "local utc",
)
_OPPOSITE_TERMS = [frozenset(terms.meaningful(pair)) for pair in _OPPOSITES]
_NO_TOPIC = terms.meaningful(" ".join([_FILLERS, *_SPELT_NUMBERS]))


class Claim(NamedTuple):
    affirmed: frozenset[str]
    denied: frozenset[str]  # The terms after a "not" or its like, to the end of that clause.
    numbers: frozenset[str]

    @classmethod
    def of(cls, title: str) -> "Claim":
        affirmed, denied = set(), set()
        for clause in _CLAUSE_END.split(title):
            before, *after = _DENIAL.split(clause, maxsplit=1)
            affirmed |= _topic(before)
            denied |= _topic(" ".join(after))
        spelt = (_SPELT_NUMBERS.get(word.casefold()) for word in terms.words(title))
        numbers = {*_NUMBER.findall(title), *filter(None, spelt)}
        return cls(frozenset(affirmed), frozenset(denied - affirmed), frozenset(numbers))

    @property
    def topic(self) -> frozenset[str]:
        return self.affirmed | self.denied

    def opposes(self, other: "Claim") -> bool:
        """Given that the two are about one thing."""
        has_other_number = bool(self.numbers - other.numbers and other.numbers - self.numbers)
        only_here, only_there = self.affirmed - other.affirmed, other.affirmed - self.affirmed
        has_opposite_word = any(pair & only_here and pair & only_there for pair in _OPPOSITE_TERMS)
        return has_other_number or has_opposite_word or self._denies(other) or other._denies(self)

    def _denies(self, other: "Claim") -> bool:
        return 2 * len(self.denied & other.affirmed) >= len(self.denied) > 0


def _topic(text: str) -> set[str]:
    return terms.meaningful(_NUMBER.sub(" ", text)) - _NO_TOPIC
