"""How a long step tells of its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Told the name of a step, how much of it is done, and of how much."""


def unseen(step: str, done: int, total: int) -> None:
    """The `Progress` that nobody watches."""
