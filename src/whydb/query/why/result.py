"""The result of `why`."""

from dataclasses import dataclass

from whydb.results.base import Result
from whydb.results.hits import Hit


@dataclass(frozen=True, kw_only=True)
class Explained(Result):
    """Where some code came from, and for what reason.

    `origin` wrote it, and is None if that is unknown or not committed. `changes` are the commits
    that changed its tokens, name or place, the newest first and the origin last. Each of `reverted`
    is an attempt that was taken back, with the reason for that as its snippet. `reasons` are notes,
    comments, pull requests, and what the main commits wrote along with the code.
    """

    ref: str
    origin: Hit | None = None
    changes: tuple[Hit, ...] = ()
    reverted: tuple[Hit, ...] = ()
    reasons: tuple[Hit, ...] = ()
