"""Resolve guessed names, and learn from the answers."""

from typing import TYPE_CHECKING

from whydb.workspace.core import Core

if TYPE_CHECKING:
    from whydb.results.lookups import Resolved


class Resolving(Core):
    def resolve(self, guess: str, *, means: str | None = None, limit: int = 5) -> "Resolved":
        """The real symbols behind a guessed, misspelt or outdated name. `means` teaches one."""
        from whydb.query.resolve.answer import resolve

        if means is not None:
            self._learn(guess, means, taught=True)
        return self._read(resolve, guess, limit)

    def _learn(self, guess: str, means: str, taught: bool) -> None:
        from whydb.query.resolve.answer import lesson
        from whydb.sources import synonyms

        synonyms.append(self._checkout.synonyms, self._read(lesson, guess, means, taught))
