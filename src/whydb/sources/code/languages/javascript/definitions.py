"""Find what a declaration or an assignment defines, which depends on its value.

Query patterns could say the same, but tree-sitter needs a quarter of a second to compile them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.sources.code.chains import first_child, text
from whydb.sources.code.dialect import Captured
from whydb.sources.code.languages.javascript.wrapping import EXPORTS

if TYPE_CHECKING:
    from tree_sitter import Node

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_FIELDS = ("field_definition", "public_field_definition")
_MAX_OWNER_BYTES = 200
_MAX_METHOD_KEYWORDS = 4  # As in `public static override get`.


def expand(node: Node, source: bytes) -> Iterator[Captured]:
    field = node.child_by_field_name
    if node.type == "assignment_expression":
        left = field("left")
        right = field("right")
        if left and right:
            yield from _assignment(node, left, right, source)
    elif node.type == "arrow_function":
        yield {"scope.function": node}
        yield {"bind.parameter": field("parameter")}
        if (body := field("body")) and body.type != "statement_block":
            yield {"return": body}
    elif node.type in ("required_parameter", "optional_parameter"):
        pattern = field("pattern")
        if pattern and pattern.type != "this":
            role = "bind.remaining" if pattern.type == "rest_pattern" else "bind.parameter"
            yield {role: pattern, "type": field("type")}
    elif node.type == "export_statement":
        # What a namespace exports, its file does not.
        is_in_namespace = node.parent is not None and node.parent.type == "statement_block"
        yield from (each for each in _export(node) if not (is_in_namespace and "export" in each))
    elif node.type == "method_definition":
        keywords = node.children[:_MAX_METHOD_KEYWORDS]
        kind = "property" if any(keyword.type == "get" for keyword in keywords) else "method"
        yield {f"define.{kind}": node, "name": field("name"), "body": field("body")}
    elif name := field("name") or field("property") or field("key"):
        yield _declaration(node, name, field("value"), source)


def _declaration(node: Node, name: Node, value: Node | None, source: bytes) -> Captured:
    type_node = node.child_by_field_name("type")
    if name.type.endswith("_pattern"):
        return {"bind": name, "type": type_node, "value": value}
    if value and (
        definition := _function_or_class(node, name, value, in_object=node.type == "pair")
    ):
        return definition
    if value and source.startswith(b"require(", value.start_byte):
        return {"bind": name, "value": value}
    kind = "field" if node.type in _FIELDS else "variable"
    return {f"define.{kind}": node, "name": name, "type": type_node, "value": value}


def _function_or_class(node: Node, name: Node, value: Node, in_object: bool = False) -> Captured:
    """The captures that define a function or class under a name; empty for any other value."""
    if value.type == "class":
        kind = "class"
    elif value.type in _FUNCTIONS:
        kind = "method" if in_object and value.type != "arrow_function" else "function"
    else:
        return {}
    body = value.child_by_field_name("body")
    return {f"define.{kind}": node, "name": name, "body": body, "scope": value}


def _assignment(node: Node, left: Node, value: Node, source: bytes) -> Iterator[Captured]:
    owner = left.child_by_field_name("object")
    name = left.child_by_field_name("property")
    if left.type == "identifier":
        yield {"assign": left, "value": value}
    elif owner is None or name is None or owner.end_byte - owner.start_byte > _MAX_OWNER_BYTES:
        return
    elif owner.type == "this":
        yield {"field": name, "value": value}
    elif text(left, source) == "module.exports":
        yield {"bind": left, "value": value}
        if own_name := value.child_by_field_name("name"):
            yield _function_or_class(value, own_name, value)
    elif text(owner, source) in EXPORTS:
        yield _function_or_class(node, name, value) or {"bind": name, "value": value}
    elif definition := _function_or_class(node, name, value):
        if text(owner, source).endswith(".prototype"):
            yield {**definition, "owner": owner.child_by_field_name("object")}
        elif owner.type == "identifier":
            yield {**definition, "owner": owner}


def _export(node: Node) -> Iterator[Captured]:
    declaration = node.child_by_field_name("declaration")
    if declaration and declaration.type == "ambient_declaration":
        declaration = declaration.named_child(0)
    name = declaration and declaration.child_by_field_name("name")
    if keyword := first_child(node, "default", "="):
        value = node.child_by_field_name("value") or name or keyword.next_named_sibling
        definition = (
            value and keyword.type == "default" and _function_or_class(node, keyword, value)
        )
        yield definition or {"bind": keyword, "value": value}
    elif name:
        yield {"export": name}
    elif declaration:
        for declarator in declaration.named_children:
            yield {"export": declarator.child_by_field_name("name")}
    is_reexport = node.child_by_field_name("source") is not None
    if is_reexport:
        yield {"import": node}
    for clause in node.named_children:
        if clause.type == "namespace_export":
            yield {"export": clause.children[-1]}
        elif clause.type == "export_clause":
            yield from _export_clause(clause, is_reexport)


def _export_clause(clause: Node, is_reexport: bool) -> Iterator[Captured]:
    for specifier in clause.named_children:
        name = specifier.child_by_field_name("name")
        alias = specifier.child_by_field_name("alias")
        yield {"export": alias or name}
        if alias and not is_reexport:
            yield {"bind": alias, "value": name}
