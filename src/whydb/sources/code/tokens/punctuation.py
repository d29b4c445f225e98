"""Tell which children of a node are punctuation that a formatter may add or remove."""

from tree_sitter import Node

from whydb.sources.code.tokens.rules import Roles

_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "<": ">"}
_CLOSERS = frozenset(_CLOSER_OF.values())


def has_optional_brackets(node: Node, roles: Roles) -> bool:
    own = roles.of(node)
    return "brackets" in own and "keep" not in own


def optional_children(node: Node, roles: Roles, source: bytes) -> set[int]:
    """The ids of the ignored children, of optional brackets and of a trailing comma."""
    optional = set()
    code = []
    for child in node.children:
        own = roles.of(child)
        if "ignore" in own and "keep" not in own:
            optional.add(child.id)
        elif "comment" not in own:
            code.append(child)
    if len(code) < 2 or node.is_error:
        return optional
    first, last = code[0], code[-1]
    is_enclosed = len(code) > 2 and _CLOSER_OF.get(first.type) == last.type
    if is_enclosed and has_optional_brackets(node, roles):
        optional |= {first.id, last.id}
    items = code[:-1] if last.type in _CLOSERS else code
    commas_count = "commas" in roles.of(node)
    if _ends_with_comma(items) and not (
        commas_count or _is_tuple_of_one(node, items, roles, source)
    ):
        optional.add(items[-1].id)
    return optional


def _ends_with_comma(items: list[Node]) -> bool:
    return len(items) > 1 and items[-1].type == "," and items[-2].type not in _CLOSER_OF


def _is_tuple_of_one(node: Node, items: list[Node], roles: Roles, source: bytes) -> bool:
    if sum(item.type == "," for item in items) != 1:
        return False
    before = source[node.start_byte - 1 : node.start_byte]
    follows_name = before.isalnum() or before in b"_!>"
    own = roles.of(node)
    return "tuple" in own or ("tuple.spaced" in own and not follows_name)
