"""SQL: the objects that a file creates. All files share one namespace, without schemas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.sources.code.chains import Shape, Shapes, first_child
from whydb.sources.code.dialect import Captured, Dialect

if TYPE_CHECKING:
    from tree_sitter import Node

_VALUES: Shapes = {"object_reference": Shape(name="name")}
_KINDS = {
    "create_table": "table",
    "create_view": "view",
    "create_materialized_view": "view",
    "create_function": "function",
    "create_procedure": "function",
    "create_trigger": "trigger",
    "create_type": "type",
    "create_sequence": "sequence",
    "create_index": "index",
}
_BODIES = ("column_definitions", "create_query", "function_body", "procedure_body")


class Sql(Dialect):
    family = "sql"
    shared_packages = True
    reports_errors = False
    value_shapes = _VALUES

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        kind = _KINDS[node.type]
        if kind == "index":
            name = node.child_by_field_name("column")  # The grammar's field for the index's name.
        else:
            reference = first_child(node, "object_reference")
            name = reference and reference.child_by_field_name("name")
        yield {f"define.{kind}": node, "name": name, "body": first_child(node, *_BODIES)}


DIALECT = Sql()
