"""Which of a repository's units count.

Each publish writes its new units in a batch of its own, and then replaces the repository's
document, provided that no other publish has. Only that makes its batch count. So a reader takes one
whole commit, and a batch that lost or was killed counts for nothing.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from whydb.hub.client import Json
from whydb.hub.layout import DocumentId

_TOKEN_CHARACTERS = 8
_NO_TOKEN = "-" * _TOKEN_CHARACTERS


@dataclass(frozen=True, kw_only=True)
class Ledger:
    tokens: str = ""  # Of the batch that won each generation, one after the other.
    dropped: frozenset[int] = frozenset()  # The units that the last publish ended.
    next_id: int = 1  # For a unit, or a file, note or commit.

    @classmethod
    def from_json(cls, stored: Json) -> "Ledger":
        dropped = frozenset(stored["dropped"])
        return cls(tokens=stored["tokens"], dropped=dropped, next_id=stored["next_id"])

    def to_json(self) -> Json:
        return {"tokens": self.tokens, "dropped": sorted(self.dropped), "next_id": self.next_id}

    @property
    def generation(self) -> int:
        """How many publishes there have been."""
        return len(self.tokens) // _TOKEN_CHARACTERS

    def batch_of(self, generation: int) -> str:
        end = generation * _TOKEN_CHARACTERS
        return f"{generation}.{self.tokens[end - _TOKEN_CHARACTERS : end]}"

    def counts(self, address: DocumentId) -> bool:
        is_of_a_winner = address.batch == self.batch_of(generation_of(address.batch))
        return is_of_a_winner and address.unit not in self.dropped

    def new_batch(self) -> str:
        return f"{self.generation + 1}.{os.urandom(_TOKEN_CHARACTERS // 2).hex()}"

    def after(self, batch: str, *, dropped: Iterable[int], next_id: int) -> "Ledger":
        tokens = self.tokens + batch.partition(".")[2]
        return Ledger(tokens=tokens, dropped=frozenset(dropped), next_id=next_id)

    def emptied(self) -> "Ledger":
        """The next generation, in which no batch counts."""
        return Ledger(tokens=_NO_TOKEN * (self.generation + 1), next_id=self.next_id)


def generation_of(batch: str) -> int:
    return int(batch.partition(".")[0])
