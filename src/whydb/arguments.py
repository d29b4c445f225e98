"""Describe and check the arguments of operations."""

from collections.abc import Iterable
from typing import NamedTuple

from whydb import limits
from whydb.errors import InputError


class Help(NamedTuple):
    """Annotates a parameter of an operation. A keyword parameter without it gets no flag."""

    text: str = ""
    metavar: str | None = None  # What stands for its value in a usage line.
    choices: tuple[str, ...] = ()
    free_text: bool = False  # Any words, which a command joins; `-` reads standard input.
    from_stdin: bool = False  # `-` reads standard input.
    as_option: bool = False  # A command takes it as a flag, although it is positional.
    flag: str = ""  # Its flag, if that is not its name.


def check_limit(limit: int) -> int:
    if not isinstance(limit, int) or not 1 <= limit <= limits.LIST_LENGTH:
        raise InputError(f"The limit must be from 1 to {limits.LIST_LENGTH}, not {limit!r}.")
    return limit


def check_depth(depth: int) -> int:
    if not isinstance(depth, int) or not 1 <= depth <= limits.DEPTH:
        raise InputError(f"The depth must be from 1 to {limits.DEPTH}, not {depth!r}.")
    return depth


def check_text(text: str, what: str) -> str:
    """The text, with any character replaced that cannot be stored."""
    if len(text) > limits.QUERY_CHARACTERS:
        raise InputError(f"The {what} is longer than {limits.QUERY_CHARACTERS:,} characters.")
    return text.encode("utf-8", "replace").decode().replace("\0", " ")


def as_list(values: str | Iterable[str]) -> list[str]:
    """A lone string is one value, not a list of letters."""
    return [values] if isinstance(values, str) else list(values)
