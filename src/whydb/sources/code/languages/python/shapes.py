"""How Python's expressions read as chains."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import ANONYMOUS, NAME, NOTHING, Shape, Shapes, child, text
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.python.annotations import read_annotation

if TYPE_CHECKING:
    from tree_sitter import Node

_CALL = Shape(inner=("function",), then=(f.CALL,))
_MEMBER = Shape(inner=("object",), name="attribute")
_MAX_BUILT_IN_NAME_BYTES = 20
_MAX_INDEX_DIGITS = 4
_CASTS = (b"cast", b"t.cast", b"typing.cast")
_TYPE_VARIABLES = (b"TypeVar", b"t.TypeVar", b"typing.TypeVar")
_SAME_TYPE = (b"copy", b"deepcopy", b"copy.copy", b"copy.deepcopy", b"reversed", b"sorted", b"iter")
# The functions whose result follows from their first argument, with the steps between the two.
_STEPS_FROM_ARGUMENT: dict[bytes, Chain] = {
    **dict.fromkeys(_SAME_TYPE + _CASTS + _TYPE_VARIABLES, ()),
    **dict.fromkeys((b"list", b"set", b"tuple", b"frozenset"), (f.EACH, f.MANY)),
    b"next": (f.EACH,),
    b"type": (f.CLASS,),
    b"enumerate": (f.EACH, f.slot(1), f.MANY),
}


def _call(node: Node, source: bytes) -> Shape:
    """A call's result. Some built-ins pass on the type of an argument."""
    function = node.children[0]
    start = function.start_byte
    name = source[start : min(function.end_byte, start + _MAX_BUILT_IN_NAME_BYTES)]
    if name == b"super":
        return Shape(head=(f.SUPER,))
    if name in (b"getattr", b"min", b"max"):
        return Shape(head=(f.UNKNOWN,))
    if name not in _STEPS_FROM_ARGUMENT:
        return _CALL
    arguments = node.children[-1]
    first = child(arguments, 0) if arguments.type == "argument_list" else None
    if first is None:
        return Shape(head=(f.UNKNOWN, f.MANY))
    if name in _CASTS:
        return _value_of_type(text(first, source))
    if name in _TYPE_VARIABLES:
        bound = re.search(r"bound\s*=\s*([^,)]+)", text(arguments, source))
        return _value_of_type(bound[1] if bound else "Any")
    return Shape(inner=(first,), then=_STEPS_FROM_ARGUMENT[name])


def _value_of_type(annotation: str) -> Shape:
    """The shape of a value with this annotation. Of a union, only the first member counts."""
    chains = read_annotation(annotation)
    return Shape(head=chains[0] if chains else (f.UNKNOWN,))


def _attribute(node: Node, source: bytes) -> Shape:
    if source.endswith(b".__class__", 0, node.end_byte):
        return Shape(inner=("object",), then=(f.CLASS,))
    return _MEMBER


def _subscript(node: Node, source: bytes) -> Shape:
    index = node.child_by_field_name("subscript")
    if index and index.type == "slice":
        return Shape(inner=("value",))
    if index and index.type == "integer" and text(index, source).isdecimal():
        position = int(text(index, source)[:_MAX_INDEX_DIGITS])
        return Shape(inner=("value",), then=(f.unpack(position),))
    return Shape(inner=("value",), then=(f.INDEX,))


_LITERALS = ("string", "concatenated_string", "integer", "float", "true", "false", "not_operator")
VALUES: Shapes = {
    "identifier": NAME,
    "attribute": _attribute,
    "call": _call,
    "subscript": _subscript,
    "none": NOTHING,
    "lambda": ANONYMOUS,
    "await": Shape(inner=(0,)),
    "parenthesized_expression": Shape(inner=(0,)),
    "assignment": Shape(inner=("right",)),
    "named_expression": Shape(inner=("value",)),
    "boolean_operator": Shape(inner=("left", "right")),
    "conditional_expression": Shape(inner=(0, 2)),
    **dict.fromkeys(_LITERALS, Shape(head=(f.LIBRARY,))),
    **dict.fromkeys(("list", "set", "tuple"), Shape(inner=(0,), then=(f.MANY,))),
    **dict.fromkeys(
        ("list_comprehension", "set_comprehension", "generator_expression"),
        Shape(head=(f.UNKNOWN, f.MANY)),
    ),
    **dict.fromkeys(("dictionary", "dictionary_comprehension"), Shape(head=(f.UNKNOWN, f.MAPPING))),
}
