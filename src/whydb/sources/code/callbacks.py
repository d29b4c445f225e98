"""Spell the type of a callback's parameter, by the call that the callback is passed to."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.facts import Chain

if TYPE_CHECKING:
    from tree_sitter import Node

_MOST_ARGUMENTS = 20


class Callbacks:
    """The methods of a language's library that take a callback, with spaces between the names.

    One in `each` hands it the elements of its receiver, and one in `same` the receiver itself.
    """

    def __init__(self, each: str, same: str = "") -> None:
        self._steps: dict[str, Chain] = {
            **dict.fromkeys(each.split(), (f.EACH,)),
            **dict.fromkeys(same.split(), ()),
        }

    def parameter(self, called: list[Chain], *, callback: Node, position: int) -> list[Chain]:
        """The chains for the parameter at `position`, of a callback among the arguments."""
        argument = position_among_arguments(callback)
        found = []
        for chain in called:
            found.append((*chain, f.parameter(argument), f.parameter(position)))
            receiver, method = chain[:-1], chain[-1]
            if receiver and method in self._steps and argument == position == 0:
                found.append(receiver + self._steps[method])
        return found


def position_among_arguments(argument: Node) -> int:
    position = 0
    while (before := argument.prev_named_sibling) and position < _MOST_ARGUMENTS:
        position += not before.is_extra
        argument = before
    return position
