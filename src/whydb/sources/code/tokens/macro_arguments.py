"""Find the punctuation that rustfmt adds and removes inside a macro, which the grammar leaves flat.

@arguments  A pair of brackets in a macro, and the tokens between them.
"""

from tree_sitter import Node

from whydb.sources.code.tokens.rules import Roles

_ENDS_OF_EXPRESSION = frozenset({",", ";", ")", "]", "}"})
_JUMPS = frozenset({"return", "break", "continue"})


def mark_optional_punctuation(group: Node, roles: Roles) -> None:
    """Give the children of a group the roles that they would have in parsed code."""
    children = _code_in(group)
    seen = set()
    for before, node, after in zip(children, children[1:], children[2:], strict=False):
        seen.add(before.type)
        if node.type == ",":
            ends_bounds = "where" in seen and _is_block(after)
            if ends_bounds or after.type in (">", ">>"):
                roles.add(node, "ignore")
        elif before.type in ("|", "||") and after.type in _ENDS_OF_EXPRESSION:
            _mark_braces_around_one_expression(node, roles)
        elif "match" in seen and _is_block(node):
            _mark_arms(node, roles)


def _mark_arms(block: Node, roles: Roles) -> None:
    children = _code_in(block)
    if not any(child.type == "=>" for child in children):
        return
    for before, node, after in zip(children, children[1:], children[2:], strict=False):
        starts_arm = before.type in ("{", ",") or _is_block(before)
        if node.type == "," or (node.type == "|" and starts_arm):
            roles.add(node, "ignore")
        elif before.type == "=>" and after.type not in (".", "?"):
            _mark_braces_around_one_expression(node, roles)


def _mark_braces_around_one_expression(node: Node, roles: Roles) -> None:
    inside = _code_in(node)[1:-1] if _is_block(node) else []
    semicolons = [child for child in inside if child.type == ";"]
    if inside and inside[0].type in _JUMPS and semicolons == inside[-1:]:
        roles.add(semicolons.pop(), "ignore")
    if inside and not semicolons:
        roles.add(node, "brackets")


def _is_block(node: Node) -> bool:
    first = node.child(0) if node.child_count else None
    return first is not None and first.type == "{"


def _code_in(node: Node) -> list[Node]:
    return [child for child in node.children if not child.is_extra]
