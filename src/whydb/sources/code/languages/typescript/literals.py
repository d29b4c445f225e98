"""Find the type that an object literal implements, from the place where it is written."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.facts import Chain

if TYPE_CHECKING:
    from tree_sitter import Node

_TRANSPARENT = ("parenthesized_expression", "ternary_expression", "binary_expression")
_CASTS = ("satisfies_expression", "as_expression")
_DECLARATIONS = ("variable_declarator", "public_field_definition", "required_parameter")
_FUNCTIONS = (
    "arrow_function",
    "function_declaration",
    "function_expression",
    "method_definition",
)
# The nodes that hold a container's elements, each with the mark of such a container.
_CONTAINERS = {"array": f.MANY, "pair": f.MAPPING}


def implemented(literal: Node, read_type: Callable[[Node], list[Chain]]) -> list[Chain]:
    """In `const jobs: Job[] = [{…}]`, it is `Job`."""
    wraps: Chain = ()
    node = literal.parent
    while node and (node.type in _TRANSPARENT or node.type in _CONTAINERS):
        if node.type in _CONTAINERS:
            wraps += (_CONTAINERS[node.type],)
        is_pair = node.type == "pair"
        node = node.parent
        if node and is_pair:
            node = node.parent  # Past the object that the pair is in.
    declared = _declared_type(node) if node else None
    ending = (f.INSTANCE, *wraps)
    return [
        chain[: len(chain) - len(wraps)]
        for chain in (read_type(declared) if declared else ())
        if chain[-len(ending) :] == ending and f.is_name(chain[0])
    ]


def _declared_type(holder: Node) -> Node | None:
    if holder.type in _CASTS:
        return holder.children[-1]
    if holder.type in _DECLARATIONS:
        return holder.child_by_field_name("type")
    if holder.type not in ("return_statement", "arrow_function"):
        return None
    function: Node | None = holder
    while function and function.type not in _FUNCTIONS:
        function = function.parent
    return function.child_by_field_name("return_type") if function else None
