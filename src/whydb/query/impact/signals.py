"""What can tie a file to the code that was asked about, and what each tie is worth."""

from enum import Enum, auto
from typing import NamedTuple

from whydb.query.shared.reasons import Reason


class Signal(Enum):
    EDGE = auto()
    CALLS_IT = auto()
    MAY_CALL_IT = auto()
    IMPORTS_IT = auto()
    REACHES_IT = auto()  # Through another file or symbol.
    NAMES_IT = auto()
    NAMED_AFTER_IT = auto()
    IMPORTED_BY_IT = auto()
    SAME_RARE_NAMES = auto()
    COCHANGE = auto()
    COCHANGE_LATELY = auto()
    COCHANGE_REPEATEDLY = auto()
    COCHANGE_USUALLY = auto()
    IS_TEST = auto()
    SIZE = auto()


class Weights(NamedTuple):
    as_file: float  # Fitted to later commits; see docs/benchmarks.md.
    as_test: float  # How directly such a test reaches the code.


WEIGHTS = {
    Signal.EDGE: Weights(as_file=20.0, as_test=20.0),
    Signal.CALLS_IT: Weights(as_file=4.0, as_test=6.0),
    Signal.MAY_CALL_IT: Weights(as_file=1.0, as_test=1.0),
    Signal.IMPORTS_IT: Weights(as_file=0.9, as_test=4.0),
    Signal.REACHES_IT: Weights(as_file=1.0, as_test=1.0),
    Signal.NAMES_IT: Weights(as_file=0.4, as_test=4.0),
    Signal.NAMED_AFTER_IT: Weights(as_file=1.7, as_test=6.0),
    Signal.IMPORTED_BY_IT: Weights(as_file=0.6, as_test=0.0),
    Signal.SAME_RARE_NAMES: Weights(as_file=3.9, as_test=0.0),
    Signal.COCHANGE: Weights(as_file=4.0, as_test=1.5),
    Signal.COCHANGE_LATELY: Weights(as_file=1.6, as_test=0.5),
    Signal.COCHANGE_REPEATEDLY: Weights(as_file=0.0, as_test=0.0),
    Signal.COCHANGE_USUALLY: Weights(as_file=0.0, as_test=0.0),
    Signal.IS_TEST: Weights(as_file=0.7, as_test=0.0),
    Signal.SIZE: Weights(as_file=2.5, as_test=0.0),
}
# These may be chance, so that a test with no other signal is not listed.
WEAK = frozenset(
    {
        Signal.COCHANGE,
        Signal.COCHANGE_LATELY,
        Signal.SAME_RARE_NAMES,
        Signal.IMPORTED_BY_IT,
        Signal.SIZE,
        Signal.IS_TEST,
    }
)


class Evidence:
    """The signals of one file, each from 0 to 1."""

    def __init__(self) -> None:
        self.strengths: dict[Signal, float] = {}
        self.reasons: dict[Signal, Reason] = {}
        self.line: int | None = None
        self.ref = ""  # Of a place in the file, if an edge names one.

    def add(self, signal: Signal, strength: float, reason: Reason | None = None) -> None:
        """Of one signal, the strongest instance is kept."""
        if strength > self.strengths.get(signal, 0):
            self.strengths[signal] = strength
            if reason:
                self.reasons[signal] = reason

    def has(self, *signals: Signal) -> bool:
        return any(signal in self.strengths for signal in signals)
