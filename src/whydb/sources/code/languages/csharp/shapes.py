"""How C#'s expressions and types read as chains."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    NAME,
    NOTHING,
    OPAQUE_SHAPE,
    THIS,
    GenericTypes,
    Shape,
    Shapes,
    cast_to,
    word,
)
from whydb.sources.code.facts import Chain

if TYPE_CHECKING:
    from tree_sitter import Node

_GENERIC_TYPES = GenericTypes(
    many="""List IList IReadOnlyList IEnumerable IAsyncEnumerable ICollection IReadOnlyCollection
        HashSet ISet Queue Stack Span ReadOnlySpan ImmutableArray""",
    mappings="Dictionary IDictionary IReadOnlyDictionary ConcurrentDictionary",
    transparent="Task ValueTask",
)
CONTAINERS: dict[str, Chain] = {
    **dict.fromkeys(("First", "FirstOrDefault", "Single", "Last", "Dequeue", "Pop", "Peek"), ()),
    **dict.fromkeys(("Where", "ToList", "ToArray", "OrderBy"), (f.MANY,)),
}


def _without_type_arguments(node: Node | None) -> Node | None:
    return node.children[0] if node and node.type == "generic_name" else node


def _member(node: Node, source: bytes) -> Shape:
    return Shape(
        inner=(node.children[0],), name=_without_type_arguments(node.child_by_field_name("name"))
    )


def _alias_qualified(node: Node, source: bytes) -> Shape:
    """`global::Shop`, or the same with the alias of a namespace."""
    alias = word(node.children[0], source)
    name = _without_type_arguments(node.child_by_field_name("name"))
    return Shape(name=name, head=(f.ROOT if alias == "global" else alias,))


def _conditional_member(node: Node, source: bytes) -> Shape:
    """In `a?.B()`, the receiver `a` is not a child of `.B`, but of a node further up."""
    outer = node.parent
    while outer and (
        outer.type != "conditional_access_expression" or outer.start_byte == node.start_byte
    ):
        outer = outer.parent
    name = _without_type_arguments(node.child_by_field_name("name"))
    return Shape(inner=(outer.children[0],), name=name) if outer else OPAQUE_SHAPE


def _generic(node: Node, source: bytes) -> Shape:
    return _GENERIC_TYPES.shape(word(node.children[0], source), node.children[-1], Shape(name=0))


def _constructor_call(node: Node, source: bytes) -> Shape:
    """`: this(...)` or `: base(...)` after a constructor's parameters."""
    calls_this = any(each.type == "this" for each in node.children)
    return Shape(head=(f.SELF if calls_this else f.SUPER, f.NEW, f.CALL))


TYPES: Shapes = {
    **dict.fromkeys(("nullable_type", "ref_type", "pointer_type"), Shape(inner=("type",))),
    "identifier": NAME,
    "implicit_type": NOTHING,
    "predefined_type": BUILT_IN,
    "qualified_name": _member,
    "alias_qualified_name": _alias_qualified,
    "generic_name": _generic,
    "primary_constructor_base_type": Shape(inner=(0,)),
    "array_type": Shape(inner=("type",), then=(f.MANY,)),
}
VALUES: Shapes = {
    **dict.fromkeys(("string_literal", "interpolated_string_expression"), BUILT_IN),
    **dict.fromkeys(("predefined_type", "typeof_expression", "integer_literal"), BUILT_IN),
    **dict.fromkeys(("await_expression", "parenthesized_expression"), Shape(inner=(0,))),
    **dict.fromkeys(("member_access_expression", "qualified_name"), _member),
    "identifier": NAME,
    "generic_name": Shape(name=0),
    "alias_qualified_name": _alias_qualified,
    "this": THIS,
    "base": Shape(head=(f.SUPER,)),
    "null_literal": NOTHING,
    "lambda_expression": ANONYMOUS,
    "member_binding_expression": _conditional_member,
    "conditional_access_expression": Shape(inner=(-1,)),
    "postfix_unary_expression": Shape(inner=(0,)),
    "invocation_expression": Shape(inner=("function",), then=(f.CALL,)),
    "object_creation_expression": Shape(inner=("type",), then=(f.INSTANCE,)),
    "constructor_initializer": _constructor_call,
    "element_access_expression": Shape(inner=("expression",), then=(f.INDEX,)),
    "conditional_expression": Shape(inner=("consequence", "alternative")),
    "cast_expression": lambda node, source: cast_to(
        node.child_by_field_name("type"), source, TYPES
    ),
    "as_expression": lambda node, source: cast_to(node.children[-1], source, TYPES),
}
