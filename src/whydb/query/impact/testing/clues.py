"""What can tie a test to some code, and what each tie is worth."""

from enum import Enum, auto

from whydb.query.shared.reasons import Reason


class Clue(Enum):
    CALLS = auto()
    REACHES = auto()  # Through the callers of the code.
    IMPORTS = auto()
    NAMED_AFTER = auto()
    WORDS = auto()  # Its text has the words of the change.
    PATH_WORDS = auto()  # Its text has the words of the code's path.
    NAME_IN_WORDS = auto()  # The change has the words of its name.
    FILE_COMMITS = auto()
    OWN_COMMITS = auto()  # Those of the symbols.
    JUST_CHANGED = auto()


# Fitted to the tests that commits edited; see docs/benchmarks.md.
WEIGHTS = {
    Clue.CALLS: 1.5,
    Clue.REACHES: 0.8,
    Clue.IMPORTS: 1.0,
    Clue.NAMED_AFTER: 1.6,
    Clue.WORDS: 3.0,
    Clue.PATH_WORDS: 2.2,
    Clue.NAME_IN_WORDS: 1.5,
    Clue.FILE_COMMITS: 1.8,
    Clue.OWN_COMMITS: 1.9,
    Clue.JUST_CHANGED: 3.6,
}


class Ties:
    """The clues of one file, each from 0 to 1. One that may be chance has no reason."""

    def __init__(self) -> None:
        self.strengths: dict[Clue, float] = {}
        self.reasons: dict[Clue, Reason] = {}
        self.lines: set[int] = set()  # Of its calls that lead to the code.

    def add(self, clue: Clue, strength: float, reason: Reason | None = None) -> None:
        """Of one clue, the strongest instance is kept."""
        is_stronger = strength > self.strengths.get(clue, 0)
        if is_stronger:
            self.strengths[clue] = strength
        if reason and (is_stronger or clue not in self.reasons):
            self.reasons[clue] = reason

    def total(self) -> float:
        return sum(map(self._part, self.strengths))

    def best_reasons(self) -> list[Reason]:
        return [self.reasons[c] for c in sorted(self.reasons, key=self._part, reverse=True)]

    def _part(self, clue: Clue) -> float:
        return self.strengths.get(clue, 0) * WEIGHTS[clue]
