"""Remember the results of lookups, so that none depends on which were made before it."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from whydb.query.calls import values as v
from whydb.query.calls.values import UNKNOWN, Value, Values

_DEEPEST = 40
_OUTERMOST = -1  # Lower than the number of any lookup.


class _Settled(NamedTuple):
    """A result that nothing outside its own lookup has cut short."""

    values: Values
    height: int  # How many lookups deep it went, itself included.
    cycle: frozenset[Hashable]  # The lookups inside it that led back to it.


class _Provisional(NamedTuple):
    """A result that was cut short. It holds until the lookup that it relies on ends."""

    values: Values
    depth: int
    relies_on: int


@dataclass(slots=True)
class _Running:
    number: int  # Lookups are numbered as they start.
    relies_on: int  # The earliest lookup that it has led back to, or else itself.
    height: int = 1


class Memory:
    """All recursion passes here, so cycles and long trails end here.

    A lookup that leads back to itself finds nothing there, and one that lies too deep is unknown.
    What is worked out from either is true only on that way to it, and so is not kept.
    """

    def __init__(self) -> None:
        self._settled: dict[Hashable, _Settled] = {}
        self._provisional: dict[Hashable, _Provisional] = {}
        self._running: dict[Hashable, _Running] = {}
        self._stack: list[_Running] = []
        self._numbers = count()

    def once(self, key: Hashable, work: Callable[[], Iterable[Value]]) -> Values:
        depth = len(self._stack)
        settled = self._settled.get(key)
        if settled and not depth:
            return settled.values
        if settled and self._holds_here(settled):
            self._reach(settled.height)
            return settled.values
        if running := self._running.get(key):
            self._rely_on(running.number)
            return []
        provisional = self._provisional.get(key)
        if provisional and (provisional.relies_on != _OUTERMOST or provisional.depth <= depth):
            self._rely_on(provisional.relies_on)
            return provisional.values
        if depth >= _DEEPEST:
            self._rely_on(_OUTERMOST)
            return [UNKNOWN]
        return self._run(key, work)

    def _holds_here(self, settled: _Settled) -> bool:
        """Whether working it out again, inside the running lookups, would give the same."""
        if len(self._stack) + settled.height > _DEEPEST:
            return False
        return not settled.cycle or self._running.keys().isdisjoint(settled.cycle)

    def _run(self, key: Hashable, work: Callable[[], Iterable[Value]]) -> Values:
        number, provisional_before = next(self._numbers), len(self._provisional)
        running = self._running[key] = _Running(number, relies_on=number)
        self._stack.append(running)
        values = v.distinct(work())
        self._stack.pop()
        del self._running[key]
        if self._stack and running.relies_on < number:
            self._provisional[key] = _Provisional(values, len(self._stack), running.relies_on)
            self._rely_on(running.relies_on)
        else:
            height = _DEEPEST if running.relies_on == _OUTERMOST else running.height
            self._settled[key] = _Settled(values, height, self._forget_after(provisional_before))
        self._reach(running.height)
        return values

    def _forget_after(self, kept: int) -> frozenset[Hashable]:
        """Drop the latest provisional results, and give their keys."""
        forgotten = set()
        while len(self._provisional) > kept:
            key, _ = self._provisional.popitem()
            forgotten.add(key)
        return frozenset(forgotten)

    def _rely_on(self, number: int) -> None:
        asker = self._stack[-1]
        asker.relies_on = min(asker.relies_on, number)

    def _reach(self, height: int) -> None:
        if self._stack:
            asker = self._stack[-1]
            asker.height = max(asker.height, height + 1)
