"""A short summary of tokens and their nesting, by which code is recognised later."""

import hashlib
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import Token

SCHEME = 1
"""Raise it with any change, outside a `tokens.scm`, that gives the same code other tokens."""

WEIGHT_MODULUS = 2**32

_WRITTEN = pattern(
    r"(?P<version>\d+\.\w+)\.(?P<size>\d{1,9})\.(?P<weight>[0-9a-f]{8})\.(?P<digest>[0-9a-f]{16})"
)


class Fingerprint(NamedTuple):
    version: str  # The scheme, and the edition of the grammar and its rules.
    size: int  # The number of tokens.
    weight: int  # The sum of their checksums: it ignores nesting, and can slide along a file.
    digest: str

    def __str__(self) -> str:
        return f"{self.version}.{self.size}.{self.weight:08x}.{self.digest}"

    def has_same_tokens_as(self, other: "Fingerprint") -> bool:
        """In whatever order and nesting."""
        return (self.size, self.weight) == (other.size, other.weight)


def of_tokens(tokens: Sequence[Token], edition: str) -> Fingerprint:
    weights = [weight(token) for token in tokens if not token.is_mark]
    digest = hashlib.sha256("\0".join(token.text for token in tokens).encode()).hexdigest()
    return Fingerprint(
        version=version(edition),
        size=len(weights),
        weight=sum(weights) % WEIGHT_MODULUS,
        digest=digest[:16],
    )


def version(edition: str) -> str:
    return f"{SCHEME}.{edition}"


def weight(token: Token) -> int:
    return zlib.crc32(token.text.encode())


def read(text: str) -> Fingerprint | None:
    found = _WRITTEN.fullmatch(text)
    if found is None:
        return None
    return Fingerprint(
        version=found["version"],
        size=int(found["size"]),
        weight=int(found["weight"], 16),
        digest=found["digest"],
    )
