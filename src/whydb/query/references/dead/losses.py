"""What became of a name or a path."""

from typing import NamedTuple

from whydb.query.references.dead.versions import Change
from whydb.query.references.owned import Owned


class Removal(NamedTuple):
    """Of a name from a file."""

    owned: Owned  # In the last version that had it.
    change: Change


class Loss(NamedTuple):
    commit: str | None  # The hash of the one that took it away. None until that is committed.
    now: str | None = None  # The ref of what took its place.
