"""Globs as in `.gitignore`, with `{a,b}` for alternatives."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from whydb.deferred import deferred
from whydb.errors import InputError

if TYPE_CHECKING:
    import pathspec
else:
    pathspec = deferred("pathspec")

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MAX_PATTERNS = 1000
_MAX_STARS = 8  # Each one multiplies the time that a failing match can take.


def matcher(globs: Iterable[str]) -> Callable[[str], bool]:
    """A function that tells whether a relative path matches. With no globs, no path does."""
    patterns = _expand_braces(list(globs))
    if not patterns:
        return lambda _: False
    try:
        return pathspec.GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        raise InputError(f"Bad glob among {', '.join(patterns)}: {error}.") from None


def is_tame(pattern: str) -> bool:
    """Whether a glob has few enough stars to be matched quickly."""
    return len(re.findall(r"\*+", pattern)) <= _MAX_STARS


def _expand_braces(pending: list[str]) -> list[str]:
    """Replace each glob that has braces by its alternatives, keeping the order."""
    expanded: list[str] = []
    while pending:
        glob = pending.pop(0)
        if not is_tame(glob) or len(expanded) + len(pending) > _MAX_PATTERNS:
            raise InputError(f"The glob {glob!r} has too many stars or alternatives. Simplify it.")
        if braces := _BRACES.search(glob):
            before, after = glob[: braces.start()], glob[braces.end() :]
            alternatives = [before + choice + after for choice in braces[1].split(",")]
            pending = alternatives + pending
        else:
            expanded.append(glob.removeprefix(".") if glob.startswith("./") else glob)
    return expanded
