"""A short summary of tokens and their nesting, by which code is recognised later."""

import hashlib
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.tokens.readers import Scheme
from whydb.sources.code.tokens.records import Token

WEIGHT_MODULUS = 2**32

_UNPARSED = "_unparsed"
_WRITTEN = pattern(
    rf"(?P<version>\d+\.\w+?)(?P<unparsed>{_UNPARSED})?"
    r"\.(?P<size>\d{1,9})\.(?P<weight>[0-9a-f]{8})\.(?P<digest>[0-9a-f]{16})"
)


class Fingerprint(NamedTuple):
    version: str  # The scheme, and the edition of the grammar and its rules.
    size: int  # The number of tokens.
    weight: int  # The sum of their checksums: it ignores nesting, and can slide along a file.
    digest: str
    unparsed: bool = False  # The code had a syntax error. The first scheme does not say.

    def __str__(self) -> str:
        version = self.version + _UNPARSED if self.unparsed else self.version
        return f"{version}.{self.size}.{self.weight:08x}.{self.digest}"

    @property
    def scheme(self) -> Scheme:
        """The one in which to read code that is to be compared with this."""
        if self.version.startswith(f"{Scheme.FIRST}."):
            return Scheme.FIRST
        return Scheme.AS_TEXT if self.is_of_text else Scheme.CURRENT

    @property
    def is_of_text(self) -> bool:
        """Whether it was made with no grammar."""
        return self.version.endswith(".text")

    @property
    def is_known_to_parse(self) -> bool:
        return self.scheme is not Scheme.FIRST and not self.unparsed

    def has_same_tokens_as(self, other: "Fingerprint") -> bool:
        """In whatever order and nesting."""
        return (self.size, self.weight) == (other.size, other.weight)


def of_tokens(tokens: Sequence[Token], version: str) -> Fingerprint:
    weights = [weight(token.text) for token in tokens if not token.is_mark]
    digest = hashlib.sha256("\0".join(token.text for token in tokens).encode()).hexdigest()
    return Fingerprint(
        version=version,
        size=len(weights),
        weight=sum(weights) % WEIGHT_MODULUS,
        digest=digest[:16],
    )


def weight(text: str) -> int:
    return zlib.crc32(text.encode())


def read(text: str) -> Fingerprint | None:
    found = _WRITTEN.fullmatch(text)
    if found is None:
        return None
    return Fingerprint(
        version=found["version"],
        size=int(found["size"]),
        weight=int(found["weight"], 16),
        digest=found["digest"],
        unparsed=bool(found["unparsed"]),
    )
