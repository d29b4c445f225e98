"""How a shell script uses a name."""

import re

from tree_sitter import Node

from whydb.sources.code.chains import text
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    Usage,
)


class ShellUsage(Usage):
    names = frozenset({"variable_name", "word"})
    calls = slots("command_name")
    writes = slots(
        "variable_assignment.name for_statement.variable postfix_expression unset_command"
    )
    wrappers = slots("subscript.name")
    runs_strings = True

    def special(self, name: Place) -> list[Occurrence] | None:
        """Any word may be an argument that is run later, as by `trap`."""
        if name.type == "word" and not name.is_in({"command_name", "function_definition.name"}):
            return [Occurrence(Form.STRING)]
        function = name.within({"function_definition"})
        if function and name.type == "variable_name" and self._is_local(name, function.node):
            return [Occurrence(Form.DECLARATION)]
        return None

    def _is_local(self, name: Place, function: Node) -> bool:
        declared = (
            rf"\b(?:local|declare|typeset)\b(?! -g)[^\n;]*?(?<=\s){re.escape(self.word(name))}\b"
        )
        return re.search(declared, text(function, self.source)) is not None


USAGE = ShellUsage
