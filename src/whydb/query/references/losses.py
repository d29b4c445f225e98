"""What became of a name or a path."""

from typing import NamedTuple


class Loss(NamedTuple):
    commit: str | None  # The hash of the one that took it away. None until that is committed.
    now: str | None = None  # The ref of what took its place.
