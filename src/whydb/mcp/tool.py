"""A tool: which operation it runs, and with which of its parameters."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from whydb.arguments import Help
from whydb.engine.operations import OPERATIONS
from whydb.engine.parameters import Parameter, parameters_of

BUDGET = Parameter("budget", int, help=Help("Tokens"))


class Call(NamedTuple):
    operation: str
    arguments: Mapping[str, Any]
    listed: int | None = None  # How many items the text shows, where the operation has no limit.


class Tool(NamedTuple):
    name: str
    description: str
    operation: str  # Its usual one, which also says whether it writes.
    parameters: tuple[Parameter, ...]
    choose: Callable[..., Call] | None = None  # Makes the call, if the arguments differ.

    def call(self, arguments: Mapping[str, Any]) -> Call:
        return self.choose(**arguments) if self.choose else Call(self.operation, arguments)


def taken_from(operation: str, /, **descriptions: str) -> tuple[Parameter, ...]:
    """Some of an operation's parameters, each with the few words that a tool can afford."""
    known = {each.name: each for each in parameters_of(OPERATIONS[operation])}
    return tuple(
        known[name]._replace(help=Help(text, choices=tuple(known[name].choices)))
        for name, text in descriptions.items()
    )
