"""Find the object literals whose members belong to something else, or outlast a call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import stretches
from whydb.sources.code.chains import named_children, text
from whydb.sources.code.dialect import Captured

if TYPE_CHECKING:
    from tree_sitter import Node

# Functions whose result has the members of all their arguments.
_KEEPS_ITS_ARGUMENTS = pattern(
    rb"(?:Object\.(?:assign|create|freeze|seal|preventExtensions)|Promise\.resolve"
    rb"|(?:_|\$|jQuery)\.(?:assign|extend))\Z"
)
# The functions of well-known libraries that make a component, a store, a class or a watched object
# from an object of methods.
_TAKES_A_DEFINITION = pattern(
    rb"(?:define(?:Nuxt)?Component|defineStore|(?:React\.)?create(?:React)?Class|deepFreeze|markRaw"
    rb"|(?:shallowR|r)e(?:active|adonly)|observable|make(?:Auto)?Observable|[A-Z][\w.]*\.extend)\Z"
)
# In such a definition, the members of these objects are members of `this`.
_MEMBER_GROUPS = ("methods", "computed", "actions", "getters")
_MAX_CALLEE_BYTES = 60
EXPORTS = ("exports", "module.exports")


def passed_on(call: Node, source: bytes) -> list[Node]:
    """The arguments whose members the result of a call has; none for most calls."""
    function = call.children[0]
    start, end = function.start_byte, function.end_byte
    if end - start > _MAX_CALLEE_BYTES:
        return []
    if _KEEPS_ITS_ARGUMENTS.match(source, start, end):
        return _arguments(call)
    if _TAKES_A_DEFINITION.match(source, start, end):
        return [each for each in _arguments(call)[-1:] if _has_methods(each)]
    return []


def holds_methods(call: Node) -> bool:
    """Whether a call is handed an object with methods, which its result may well have too."""
    return any(map(_has_methods, _arguments(call)))


def expand_object(node: Node, source: bytes) -> Iterator[Captured]:
    """The matches for an object literal itself."""
    if owner := extended_by(node, source):
        yield {"extend": node, "owner": owner}
    elif not _is_member_group(node, source):
        yield {"scope.object": node}
        if (target := _assigned_to(node, source)) and text(target, source) in EXPORTS:
            yield {"bind": stretches.spanning(target, target), "value": node}
        for member in node.named_children:
            if member.type == "spread_element":
                yield {"base.value": member.named_child(0)}


def _arguments(call: Node) -> list[Node]:
    arguments = call.child_by_field_name("arguments")
    return named_children(arguments) if arguments and arguments.type == "arguments" else []


def _has_methods(node: Node) -> bool:
    """Whether this is an object literal with a function in it, or in an object in it."""
    pending = [node] if node.type == "object" else []
    while pending:
        for member in pending.pop().named_children:
            value = member.child_by_field_name("value") or member
            if value.type in ("method_definition", "arrow_function", "function_expression"):
                return True
            if value.type == "object":
                pending.append(value)
    return False


def extended_by(node: Node, source: bytes) -> Node | None:
    """`X` in `X.prototype = {...}`, and in `Object.assign` to `X.prototype` or to `X` itself."""
    outer = node.parent
    target = _assigned_to(node, source)
    if target and target.type == "identifier" and text(target, source) not in EXPORTS:
        statement = outer and outer.parent and outer.parent.parent
        is_statement = statement and statement.type == "expression_statement"
        return target if is_statement and _has_methods(node) else None
    if outer and outer.type == "assignment_expression":
        target = outer.child_by_field_name("left")
    if target and source.endswith(b".prototype", target.start_byte, target.end_byte):
        return target.child_by_field_name("object")
    return None


def _assigned_to(node: Node, source: bytes) -> Node | None:
    """The first argument of the `Object.assign` that has this node among its later ones."""
    arguments = node.parent
    if not (arguments and arguments.type == "arguments" and (call := arguments.parent)):
        return None
    function, first = call.children[0], arguments.named_child(0)
    merges = _KEEPS_ITS_ARGUMENTS.match(source, function.start_byte, function.end_byte)
    return first if merges and first != node else None


def _is_member_group(node: Node, source: bytes) -> bool:
    """Whether this is `methods: {...}` or the like, in the definition of a component or store."""
    pair = node.parent
    if pair is None or pair.type != "pair" or text(pair.children[0], source) not in _MEMBER_GROUPS:
        return False
    around = pair.parent and pair.parent.parent
    if around and around.type == "arguments" and (call := around.parent):
        function = call.children[0]
        is_vue = text(function, source) in ("new", "createApp", "Vue.component")
        return is_vue or bool(
            _TAKES_A_DEFINITION.match(source, function.start_byte, function.end_byte)
        )
    return around is not None and around.type == "export_statement"
