"""How C's and C++'s expressions and types read as chains. A pointer reads as what it points at."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code import stretches
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    NAME,
    NOTHING,
    THIS,
    GenericTypes,
    Shape,
    Shapes,
    cast_to,
    child,
    word,
)
from whydb.sources.code.facts import Chain

if TYPE_CHECKING:
    from tree_sitter import Node

_STARTS_A_BODY = pattern(rb"\(\)\s*\{")
_GENERIC_TYPES = GenericTypes(
    many="vector list deque set unordered_set array span queue",
    mappings="map unordered_map",
    transparent="unique_ptr shared_ptr optional",
)
CONTAINERS: dict[str, Chain] = dict.fromkeys(("at", "front", "back", "top"), ())
# Function templates that return a value of their first type argument.
_CASTS_AND_MAKERS = (
    "make_unique",
    "make_shared",
    "static_cast",
    "dynamic_cast",
    "reinterpret_cast",
)


def _qualified(node: Node, source: bytes) -> Shape:
    """The grammar nests `a::b::c` to the right."""
    head: list[str] = []
    while node.type == "qualified_identifier" and (inner := node.child_by_field_name("name")):
        scope = node.child_by_field_name("scope")
        head.append(word(scope.child_by_field_name("name") or scope, source) if scope else f.ROOT)
        node = inner
    plain = Shape(name=node.child_by_field_name("name") or node, head=tuple(head))
    return _template(node, source, plain) if node.type == "template_type" else plain


def _template(node: Node, source: bytes, plain: Shape | None = None) -> Shape:
    """The arguments of the project's own templates are not followed."""
    plain = plain or Shape(name=0)
    shape = _GENERIC_TYPES.shape(word(node.children[0], source), node.children[-1], plain)
    return shape if shape.inner else plain


def _call(node: Node, source: bytes) -> Shape:
    if _STARTS_A_BODY.match(source, node.end_byte - 2):
        return NOTHING  # It is the head of `main() { }`.
    function = node.children[0]
    while function.type == "qualified_identifier":
        function = function.children[-1]
    if (
        function.type == "template_function"
        and word(function.children[0], source) in _CASTS_AND_MAKERS
    ):
        return cast_to(child(function.children[-1], 0), source, TYPES)
    return Shape(inner=("function",), then=(f.CALL,))


def _field(node: Node, source: bytes) -> Shape:
    member = node.children[-1]
    return Shape(inner=("argument",), name=member.child_by_field_name("name") or member)


_NAMES: Shapes = {
    **dict.fromkeys(("identifier", "type_identifier", "namespace_identifier"), NAME),
    "qualified_identifier": _qualified,
    "template_type": _template,
}
TYPES: Shapes = {
    **_NAMES,
    **dict.fromkeys(
        ("struct_specifier", "union_specifier", "class_specifier"), Shape(inner=("name",))
    ),
    **dict.fromkeys(("primitive_type", "sized_type_specifier", "enum_specifier"), BUILT_IN),
    "placeholder_type_specifier": NOTHING,
    "type_descriptor": Shape(inner=("type",)),
}
VALUES: Shapes = {
    **_NAMES,
    **dict.fromkeys(("string_literal", "number_literal"), BUILT_IN),
    **dict.fromkeys(("null", "nullptr"), NOTHING),
    **dict.fromkeys(("pointer_expression", "parenthesized_expression"), Shape(inner=(-1,))),
    stretches.STRETCH: stretches.shape,
    "this": THIS,
    "lambda_expression": ANONYMOUS,
    "template_function": Shape(name="name"),
    "field_expression": _field,
    "call_expression": _call,
    "new_expression": Shape(inner=("type",), then=(f.INSTANCE,)),
    "subscript_expression": Shape(inner=("argument",), then=(f.INDEX,)),
    "cast_expression": lambda node, source: cast_to(
        node.child_by_field_name("type"), source, TYPES
    ),
}
