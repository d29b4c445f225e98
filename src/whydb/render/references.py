"""A dead reference as text."""

from collections.abc import Sequence

from whydb.caps import some
from whydb.render.safe import name, one_line
from whydb.results.references import DeadReference

_FATES_SHOWN = 2


def fate(dead: DeadReference) -> str:
    """As in "`old` is now a.py::new (commit:1a2b3c4d5e)"."""
    state = f"is now {name(dead.now)}" if dead.now else "is gone"
    return f"`{one_line(dead.text)}` {state} ({dead.commit or 'uncommitted'})"


def summary(found: Sequence[DeadReference]) -> str:
    return some(list(dict.fromkeys(map(fate, found))), _FATES_SHOWN)


def place(dead: DeadReference) -> str:
    return f"{name(dead.ref)}:{dead.line}" if dead.ref == dead.path else name(dead.ref)
