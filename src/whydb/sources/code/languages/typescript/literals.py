"""Find the type that an object literal implements, from the place where it is written."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import named_children
from whydb.sources.code.dialect import Dialect
from whydb.sources.code.facts import Chain
from whydb.sources.code.languages.javascript import wrapping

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


def implemented(literal: Node, source: bytes, dialect: Dialect) -> list[Chain]:
    """In `const jobs: Job[] = [{…}]`, it is `Job`."""
    wraps: Chain = ()
    holder = _holder(literal, source)
    if holder and holder.type == "arguments":
        return _parameter_types(literal, holder, source, dialect)
    while holder and holder.type in _CONTAINERS:
        wraps += (_CONTAINERS[holder.type],)
        container = holder.parent if holder.type == "pair" else holder
        holder = _holder(container, source) if container else None
    declared = _declared_type(holder) if holder else None
    ending = (f.INSTANCE, *wraps)
    found = []
    for written in dialect.types(declared, source) if declared else ():
        chain = tuple(step for step in written if not step.startswith(f.GIVEN))
        if chain[-len(ending) :] == ending and f.is_name(chain[0]):
            found.append(written[: len(written) - len(wraps)])
    return found


def _holder(value: Node, source: bytes) -> Node | None:
    """What takes a value, past parentheses, choices, and calls such as `Object.freeze`."""
    while around := value.parent:
        call = around.parent if around.type == "arguments" else None
        if call and value in wrapping.passed_on(call, source):
            value = call
        elif around.type in _TRANSPARENT:
            value = around
        else:
            break
    return around


def _parameter_types(
    literal: Node, arguments: Node, source: bytes, dialect: Dialect
) -> list[Chain]:
    """Most literals that are passed hold only data, and those implement nothing."""
    members = (each.child_by_field_name("value") or each for each in literal.named_children)
    call = arguments.parent
    if call is None or literal.parent != arguments:
        return []
    if not any(member.type in _FUNCTIONS for member in members):
        return []
    callee = call.child_by_field_name("function") or call.child_by_field_name("constructor")
    step = f.parameter(named_children(arguments).index(literal))
    return [(*chain, step) for chain in (dialect.values(callee, source) if callee else ())]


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
