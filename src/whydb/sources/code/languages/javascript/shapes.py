"""How JavaScript's and TypeScript's expressions and types read as chains."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    CHILDREN,
    NAME,
    NOTHING,
    OPAQUE_SHAPE,
    GenericTypes,
    Shape,
    Shapes,
    cast_to,
    child,
    text,
    word,
)
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.javascript import wrapping

if TYPE_CHECKING:
    from tree_sitter import Node

_LOADERS = ("import", "require")
_MEMBER = Shape(inner=("object",), name="property")
_TYPE_OPERATORS = {"ReturnType": (f.CALL,), "InstanceType": (f.INSTANCE,)}
_GENERIC_TYPES = GenericTypes(
    many="Array ReadonlyArray Set ReadonlySet Iterable AsyncIterable Generator",
    mappings="Map ReadonlyMap WeakMap Record",
    transparent="Promise PromiseLike Awaited Readonly Partial Required NonNullable Pick Omit",
)


def is_loader(function: Node, source: bytes) -> bool:
    return function.type in ("import", "identifier") and word(function, source) in _LOADERS


def loaded_module(call: Node, source: bytes) -> str | None:
    """The module that `require("...")` or `import("...")` spells out."""
    arguments = call.child_by_field_name("arguments")
    first = child(arguments, 0) if arguments else None
    if first is None or first.type not in ("string", "template_string"):
        return None
    module = text(first, source)[1:-1]
    return None if "${" in module else module


def loaded_name(module: str) -> str:
    """The name to which a loaded module is bound. It cannot clash with a name in the source."""
    return "import:" + "".join(module.split())


def _call(node: Node, source: bytes) -> Shape:
    function = node.children[0]
    if function.type == "super":
        return Shape(head=(f.SUPER, f.NEW, f.CALL))
    if is_loader(function, source):
        module = loaded_module(node, source)
        return OPAQUE_SHAPE if module is None else Shape(head=(loaded_name(module),))
    takes_values = source.endswith(b"Object.values", node.start_byte, function.end_byte)
    if takes_values and (holder := child(node.children[-1], 0)):
        return Shape(inner=(holder,), then=(f.INDEX, f.MANY))
    if passed_on := wrapping.passed_on(node, source):
        return Shape(inner=tuple(passed_on))
    return Shape(inner=("function",), then=(*_type_arguments(node), f.CALL))


def _new(node: Node, source: bytes) -> Shape:
    constructor = node.child_by_field_name("constructor")
    plain = Shape(inner=("constructor",), then=(*_type_arguments(node), f.INSTANCE))
    arguments = node.child_by_field_name("type_arguments")
    if constructor and arguments:  # `new Map<string, Job>()` holds jobs.
        as_type = _GENERIC_TYPES.shape(word(constructor, source), arguments, NOTHING)
        if as_type.inner:
            element = cast_to(child(node, as_type.inner[0]), source, TYPES)
            return Shape(head=element.head + as_type.then)
    return plain


def _type_arguments(node: Node) -> Chain:
    arguments = node.child_by_field_name("type_arguments")
    return (f.given(arguments.start_byte),) if arguments else ()


def _member(node: Node, source: bytes) -> Shape:
    if source.endswith(b".prototype", 0, node.end_byte):
        return Shape(inner=("object",), then=(f.INSTANCE,))
    if source.endswith((b".call", b".apply"), 0, node.end_byte):
        # `f.call(x)` calls `f`, but `rpc.call(x)` calls a method: only `this` tells them apart.
        if source.startswith(b"(this", node.end_byte):
            return Shape(inner=("object",))
    elif source.endswith(b".bind", 0, node.end_byte) and source.startswith(b"(this", node.end_byte):
        return Shape(inner=("object",), then=(f.FACTORY,))
    return _MEMBER


def _binary(node: Node, source: bytes) -> Shape:
    operator = node.child_by_field_name("operator")
    if operator and operator.type in ("||", "??"):
        return Shape(inner=("left", "right"))
    return Shape(inner=("right",)) if operator and operator.type == "&&" else BUILT_IN


def _cast(node: Node, source: bytes) -> Shape:
    if node.children[-1].type == "const":
        return Shape(inner=(0,))
    return cast_to(node.children[-1], source, TYPES)


def _generic(node: Node, source: bytes) -> Shape:
    name, arguments = word(node.children[0], source), node.children[-1]
    if name in _TYPE_OPERATORS and (operand := child(arguments, 0)):
        return Shape(inner=(operand,), then=_TYPE_OPERATORS[name])
    return _GENERIC_TYPES.shape(name, arguments, Shape(inner=("name",)))


def _extends(node: Node, source: bytes) -> Shape:
    return Shape(inner=("value",), then=_type_arguments(node))


def _tuple(node: Node, source: bytes) -> Shape:
    """Only as the type of `...arguments` is a tuple read, as a list of any of its members."""
    parameter = node.parent and node.parent.parent
    if parameter and source.startswith(b"...", parameter.start_byte):
        return Shape(inner=(CHILDREN,), then=(f.MANY,))
    return OPAQUE_SHAPE


def _lookup(node: Node, source: bytes) -> Shape:
    """`Shop["cart"]`, or `Carts[number]`."""
    key = child(node, -1)
    if key and key.type == "literal_type":
        return Shape(inner=(0,), name=key)
    return Shape(inner=(0,), then=(f.INDEX,))


def _subscript(node: Node, source: bytes) -> Shape:
    key = node.child_by_field_name("index")
    if key and key.type == "string" and word(key, source).isidentifier():
        return Shape(inner=("object",), name=key)
    return Shape(inner=("object",), then=(f.INDEX,))


def _predefined(node: Node, source: bytes) -> Shape:
    name = word(node, source)
    if name in ("void", "never"):
        return NOTHING
    return OPAQUE_SHAPE if name in ("any", "unknown", "object") else BUILT_IN


VALUES: Shapes = {
    **dict.fromkeys(("identifier", "type_identifier", "shorthand_property_identifier"), NAME),
    **dict.fromkeys(("null", "undefined"), NOTHING),
    **dict.fromkeys(("string", "template_string", "number", "regex", "true", "false"), BUILT_IN),
    **dict.fromkeys(("arrow_function", "function_expression", "class", "object"), ANONYMOUS),
    **dict.fromkeys(("await_expression", "non_null_expression"), Shape(inner=(0,))),
    **dict.fromkeys(("satisfies_expression", "instantiation_expression"), Shape(inner=(0,))),
    "this": Shape(head=(f.SELF,)),
    "super": Shape(head=(f.SUPER,)),
    "member_expression": _member,
    "call_expression": _call,
    "new_expression": _new,
    "subscript_expression": _subscript,
    "call_signature": ANONYMOUS,
    "nested_identifier": _MEMBER,
    "parenthesized_expression": Shape(inner=(-1,)),
    "assignment_expression": Shape(inner=("right",)),
    "ternary_expression": Shape(inner=("consequence", "alternative")),
    "binary_expression": _binary,
    "as_expression": _cast,
    "array": Shape(inner=(0,), then=(f.MANY,)),
}
TYPES: Shapes = {
    **dict.fromkeys(("identifier", "type_identifier"), NAME),
    **dict.fromkeys(("type_annotation", "parenthesized_type", "readonly_type"), Shape(inner=(0,))),
    **dict.fromkeys(("union_type", "intersection_type"), Shape(inner=(CHILDREN,))),
    "member_expression": _MEMBER,
    "nested_identifier": _MEMBER,
    "nested_type_identifier": Shape(inner=("module",), name="name"),
    "generic_type": _generic,
    "extends_clause": _extends,
    "array_type": Shape(inner=(0,), then=(f.MANY,)),
    "function_type": ANONYMOUS,
    "tuple_type": _tuple,
    "lookup_type": _lookup,
    "conditional_type": Shape(inner=("consequence", "alternative")),
    "type_predicate_annotation": BUILT_IN,
    "type_query": Shape(inner=(0,), then=(f.CLASS,)),
    "object_type": ANONYMOUS,
    "this_type": Shape(head=(f.SELF,)),
    "literal_type": NOTHING,
    "predefined_type": _predefined,
}
