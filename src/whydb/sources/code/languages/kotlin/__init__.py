"""Kotlin. Its grammar has few fields, so children are found by their types."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    NAME,
    NOTHING,
    OPAQUE_SHAPE,
    THIS,
    Shape,
    Shapes,
    blanked,
    cast_to,
    child,
    first_child,
    word,
)
from whydb.sources.code.dialect import Accessor, Captured
from whydb.sources.code.facts import Import
from whydb.sources.code.languages.java import GENERIC_TYPES, Jvm
from whydb.sources.code.overriding import Overriding

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_NODES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_FUNCTION_BODIES = ("function_body", "block")
_CONSTRUCTOR_ON_OWN_LINE = pattern(rb"\bclass \w+\n(?://.*\n)* *((?:@?\w+ )*constructor\([^()]*\))")
_WITHOUT_ACCESSORS = pattern(rb"\b(?:private|const|JvmField)\b")
_IS_PREFIX = pattern(r"is[^a-z]")
_METHODS_RETURNING_RECEIVER = (b".apply", b".also")


def _user_type(node: Node, source: bytes) -> Shape:
    names = [each for each in node.children if each.type == "identifier"]
    if not names:
        return OPAQUE_SHAPE
    plain = Shape(name=names[-1], head=tuple(word(each, source) for each in names[:-1]))
    return GENERIC_TYPES.shape(word(names[-1], source), first_child(node, "type_arguments"), plain)


def _call(node: Node, source: bytes) -> Shape:
    function = node.children[0]
    if function.type == "call_expression" and node.children[-1].type == "annotated_lambda":
        return Shape(inner=(function,))  # A trailing lambda is one more argument of the same call.
    if source.endswith(_METHODS_RETURNING_RECEIVER, 0, function.end_byte) and function.children:
        return Shape(inner=(function.children[0],))
    return Shape(inner=(function,), then=(f.CALL,))


def _name(node: Node, source: bytes) -> Shape:
    return {"it": OPAQUE_SHAPE, "null": NOTHING}.get(word(node, source), NAME)


_TYPES: Shapes = {
    **dict.fromkeys(("nullable_type", "type_projection", "parenthesized_type"), Shape(inner=(-1,))),
    **dict.fromkeys(("constructor_invocation", "explicit_delegation"), Shape(inner=(0,))),
    "identifier": _name,  # An enum's name, as the base of its entries.
    "user_type": _user_type,
    "function_type": Shape(inner=(-1,), then=(f.FACTORY,)),
}
_VALUES: Shapes = {
    **dict.fromkeys(("string_literal", "multiline_string_literal", "number_literal"), BUILT_IN),
    **dict.fromkeys(("lambda_literal", "object_literal"), ANONYMOUS),
    "identifier": _name,
    "user_type": _user_type,
    "this_expression": lambda node, _: OPAQUE_SHAPE if node.named_children else THIS,
    "super_expression": Shape(head=(f.SUPER,)),
    "navigation_expression": Shape(inner=(0,), name=-1),
    "callable_reference": Shape(name=-1),
    "call_expression": _call,
    "constructor_invocation": Shape(inner=(0,), then=(f.INSTANCE,)),
    "index_expression": Shape(inner=(0,), then=(f.INDEX,)),
    "unary_expression": Shape(inner=("argument",)),
    "parenthesized_expression": Shape(inner=(0,)),
    "binary_expression": lambda node, _: (
        Shape(inner=("left",)) if first_child(node, "?:") else OPAQUE_SHAPE
    ),
    "as_expression": lambda node, source: cast_to(node.children[-1], source, _TYPES),
}


class Kotlin(Jvm):
    overriding = Overriding(
        virtual=pattern(r"\b(?:open|abstract|override) "), fixed=pattern(r"\bprivate (?:\w+ )*fun ")
    )
    value_shapes = _VALUES
    type_shapes = _TYPES
    reports_errors = False
    attributes = frozenset({"annotated_expression"})  # The grammar may misread `@A(b)` as this.

    def prepare(self, source: bytes) -> bytes:
        """The grammar fails on a primary constructor that starts a line."""
        return blanked(
            source, (found.span(1) for found in _CONSTRUCTOR_ON_OWN_LINE.finditer(source))
        )

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        if node.type == "class_declaration":
            kind = "interface" if first_child(node, "interface") else "class"
            body = first_child(node, "class_body", "enum_class_body")
            yield {f"define.{kind}": node, "name": node.child_by_field_name("name"), "body": body}
        elif node.type == "secondary_constructor":
            body = first_child(node, *_FUNCTION_BODIES)
            yield {
                "define.constructor": node,
                "name": first_child(node, "constructor"),
                "body": body,
            }
        elif node.type == "class_parameter":
            yield _class_parameter(node)
        elif function := _function(node):
            yield function
        elif variable := first_child(node, "variable_declaration"):
            yield _variable(node, variable)

    def accessors(self, node: Node, name: str, source: bytes) -> Iterator[Accessor]:
        """How Java sees a property, an object and a companion."""
        if node.type == "object_declaration":
            yield Accessor("INSTANCE", result=(f.SELF,))
        elif (body := first_child(node, "class_body")) and first_child(body, "companion_object"):
            yield Accessor("Companion", result=(f.SELF, f.CLASS))
        elif keyword := first_child(node, "val", "var"):
            if _WITHOUT_ACCESSORS.search(source, node.start_byte, keyword.start_byte):
                return
            has_prefix = _IS_PREFIX.match(name)
            stem = name.removeprefix("is") if has_prefix else name[0].upper() + name[1:]
            yield Accessor(name if has_prefix else f"get{stem}", result=(f.SELF, name))
            if keyword.type == "var":
                yield Accessor(f"set{stem}", arguments=1)

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        module = word(child(node, 0) or node, source)
        alias = first_child(node, "identifier", "*")
        yield Import(module, alias=word(alias, source) if alias else module.rpartition(".")[2])


def _function(node: Node) -> Captured | None:
    name = node.child_by_field_name("name")
    parameters = first_child(node, "function_value_parameters")
    if not name or not parameters:
        return None
    # A type before the name is an extension's receiver, and one after the parameters is the result.
    types = [each for each in node.children if each.type in _TYPE_NODES]
    return {
        "define.function": node,
        "name": name,
        "owner": next((each for each in types if each.start_byte < name.start_byte), None),
        "type": next((each for each in types if each.start_byte > parameters.start_byte), None),
        "parameters": parameters,
        "body": first_child(node, *_FUNCTION_BODIES),
    }


def _class_parameter(node: Node) -> Captured:
    name = first_child(node, "identifier")
    type_node = first_child(node, *_TYPE_NODES)
    if first_child(node, "val", "var"):
        return {"define.field": node, "name": name, "type": type_node}
    return {"bind": name, "type": type_node}


def _variable(statement: Node, variable: Node) -> Captured:
    """The match for a property, or for the variable of a `for` loop."""
    name = first_child(variable, "identifier")
    type_node = first_child(variable, *_TYPE_NODES)
    if statement.type == "for_statement":
        return {"bind": name, "type": type_node, "each": variable.next_named_sibling}
    equals_sign = first_child(statement, "=")
    value = equals_sign and equals_sign.next_named_sibling
    return {"define.variable": statement, "name": name, "type": type_node, "value": value}


DIALECT = Kotlin()
