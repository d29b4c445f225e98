"""How Go uses a name."""

from tree_sitter import Node

from whydb.patterns import pattern
from whydb.sources.code.occurrences.places import Place, slots
from whydb.sources.code.occurrences.records import Form, Occurrence
from whydb.sources.code.occurrences.usage import (
    Usage,
    key,
)

_COLLECTIONS = ("map_type", "slice_type", "array_type", "implicit_length_array_type")


class GoUsage(Usage):
    members = frozenset({"selector_expression", "qualified_type"})
    wrappers = slots("parenthesized_expression generic_type.type")
    calls = slots("call_expression.function")
    containers = slots("index_expression.operand")
    library_methods = pattern(
        r"(?:Go)?String|Format|Error|Unwrap|Is|As|ServeHTTP|RoundTrip|(?:M|Unm)arshal\w+"
        r"|Read(?:At|From)?|Write(?:At|To|Header)?|Seek|Close|Flush|Len|Less|Swap|Push|Pop|Scan|Value"
    )
    writes = slots(
        """assignment_statement.left inc_statement dec_statement range_clause.left
        receive_statement.left"""
    )
    groups = slots("expression_list")
    declarations = slots("short_var_declaration.left package_clause")
    imports = frozenset({"import_spec"})
    built_ins = frozenset(
        """append cap clear close copy delete error len make max min new panic print recover
        string""".split()  # noqa: SIM905
    )

    def special(self, name: Place) -> list[Occurrence] | None:
        if not name.up.is_in({"keyed_element.key"}) or name.up.type != "literal_element":
            return None
        type_node = self._type_of(name.up.up.up)
        if type_node and type_node.type in _COLLECTIONS:
            return None
        if type_node and type_node.type == "struct_type":
            return [Occurrence(Form.DECLARATION)]
        return [key(self.instances(type_node), self.word(name), Form.KEY_OR_NAME)]

    def _type_of(self, literal: Place) -> Node | None:
        """The type of the values in braces. Inside a slice or a map, it need not be written."""
        depth = 0
        while literal.up.type == "literal_element":
            literal, depth = literal.up.beyond({"keyed_element"}).up, depth + 1
        found = literal.sibling("type")
        for _ in range(depth):
            found = found and (
                found.child_by_field_name("element") or found.child_by_field_name("value")
            )
        return found


USAGE = GoUsage
