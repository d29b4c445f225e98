"""Find what a C or C++ declaration defines. Its name lies deep inside nested declarators."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from whydb.sources.code import facts as f
from whydb.sources.code import stretches
from whydb.sources.code.chains import child, word
from whydb.sources.code.dialect import Captured

if TYPE_CHECKING:
    from tree_sitter import Node

_NAMES = ("identifier", "field_identifier", "type_identifier", "destructor_name", "operator_name")
_KINDS = {"struct": "struct", "union": "struct", "enum": "enum", "class": "class"}
_FUNCTION_HEADS = ("function_definition", "lambda_expression", "catch_clause")


class _Declared(NamedTuple):
    """What a declarator declares."""

    name: Node | None
    owner: Node | None  # The class before `::`.
    function: Node | None  # The function declarator; None for a variable or a function pointer.


def expand(node: Node, source: bytes) -> Iterator[Captured]:
    field = node.child_by_field_name
    if node.type in ("compound_statement", "for_statement"):
        yield _without_type_or_parameters(node, source) or {"scope": node}
    elif node.type == "namespace_definition":
        yield _namespace(node, source)
    elif node.type == "parameter_list":
        if not _belongs_to_a_body(node):
            yield {"scope": node}
    elif node.type.endswith("_specifier"):
        if (body := field("body")) and (tag := field("name")):
            kind = _KINDS[node.children[0].type]
            name, owner, _ = _unwrap(tag)
            yield {f"define.{kind}": node, "name": name, "owner": owner, "body": body}
    elif node.type == "for_range_loop":
        yield {"scope": node}
        yield {
            "bind": _unwrap(field("declarator")).name,
            "type": field("type"),
            "each": field("right"),
        }
    elif node.type.endswith("parameter_declaration"):
        yield {"bind": _unwrap(field("declarator")).name, "type": field("type")}
    else:
        declarators = node.children_by_field_name("declarator")
        for declarator in declarators:
            if node.type == "type_definition":
                yield _typedef(node, declarator, source)
            else:
                span = node if len(declarators) == 1 else declarator
                yield from _declaration(node, span, declarator, source)


def _namespace(node: Node, source: bytes) -> Captured:
    """What an inline or anonymous namespace defines belongs to the one around it."""
    name = node.child_by_field_name("name")
    if name is None:
        return {}
    if node.children[0].type != "inline":
        return {"namespace": node, "name": name}
    around: list[str] = []
    while outer := node.parent:
        if outer.type == "namespace_definition" and (written := outer.child_by_field_name("name")):
            around[:0] = word(written, source).split("::")
        node = outer
    return {"bind": name, "value": stretches.spanning(name, name, (f.ROOT, *filter(None, around)))}


def _without_type_or_parameters(block: Node, source: bytes) -> Captured | None:
    """The grammar reads `main() { }` as a call, and then a block."""
    if block.parent is None or block.parent.type != "translation_unit":
        return None
    statement = block.prev_named_sibling
    call = statement and statement.type == "expression_statement" and statement.named_child(0)
    if not (call and call.type == "call_expression" and source.endswith(b"()", 0, call.end_byte)):
        return None
    if not _may_name_a_function(call.children[0], source):
        return None
    return {
        "define.function": stretches.spanning(call, block),
        "name": call.children[0],
        "body": block,
    }


def _declaration(node: Node, span: Node, declarator: Node, source: bytes) -> Iterator[Captured]:
    """The matches for one declarator of a declaration. Its symbol covers the node `span`."""
    name, owner, function = _unwrap(declarator)
    if name is None:
        return
    type_node = node.child_by_field_name("type")
    body = node.child_by_field_name("body")
    enclosing_class = _enclosing_class(node)
    is_static = _is_static(node, source)
    is_local = node.parent is not None and node.parent.type == "compound_statement"
    if body and not function and not is_local and _may_name_a_function(type_node, source):
        yield {"define.function": span, "name": type_node, "body": body}  # `main(void) { }`
        return
    if is_static and not is_local and not enclosing_class:
        yield {"private": name}

    # Inside a function, `Lock held(mutex);` looks like a prototype, but is a variable.
    if function is None or (is_local and not body):
        value = declarator.child_by_field_name("value")
        if type_node and type_node.child_by_field_name("body"):  # `struct { ... } name;`
            span = declarator
        kind = "field" if enclosing_class else "variable"
        yield {f"define.{kind}": span, "name": name, "type": type_node, "value": value}
        has_arguments = function or (value and value.type.endswith("_list"))
        if is_local and type_node and has_arguments:
            yield {"call.new": type_node}
        return

    parameters = function.child_by_field_name("parameters")
    name_text = word(name, source)
    class_name = owner or (enclosing_class and enclosing_class.child_by_field_name("name"))
    is_pure_virtual = enclosing_class and source.endswith(b"0;", 0, node.end_byte)
    if class_name and word(class_name, source).partition("<")[0] == name_text:
        kind = "constructor"
    elif body or is_pure_virtual:
        kind = "function"
    elif enclosing_class or (type_node and not is_static):
        kind = "prototype"
    else:
        return  # The forward declaration of a static function, or the call of a macro.
    if body and parameters and not type_node and not class_name and name_text.isupper():
        last = child(parameters, -1)  # `TEST(Suite, name) { }` is named by its last argument.
        name = (last and child(last, 0)) or name
    yield {
        f"define.{kind}": span,
        "name": name,
        "type": type_node,
        "parameters": parameters,
        "body": body,
        "owner": owner,
    }


def _may_name_a_function(node: Node | None, source: bytes) -> bool:
    return node is not None and node.type in _NAMES and not word(node, source).isupper()


def _is_static(declaration: Node, source: bytes) -> bool:
    first_two = declaration.children[:2]  # As in `inline static`.
    return any(word(each, source) == "static" for each in first_two if each.is_named)


def _typedef(node: Node, declarator: Node, source: bytes) -> Captured:
    name = _unwrap(declarator).name
    type_node = node.child_by_field_name("type")
    body = type_node and type_node.child_by_field_name("body")
    tag = type_node and type_node.child_by_field_name("name")
    if name is None or (tag and word(tag, source) == word(name, source)):
        return {}
    if type_node and body and not tag:
        return {f"define.{_KINDS[type_node.children[0].type]}": node, "name": name, "body": body}
    return {"define.type": declarator if body else node, "name": name, "type": type_node}


def _unwrap(node: Node | None) -> _Declared:
    owner = function = None
    while node is not None and node.type not in _NAMES:
        if node.type == "qualified_identifier":
            owner = node.child_by_field_name("scope")
        elif node.type == "function_declarator":
            function = node
        elif node.type == "parenthesized_declarator":
            inside = child(node, 0)  # `int (name)(void)` is a function all the same.
            function = function if inside and inside.type in _NAMES else None
        elif node.type == "primitive_type":  # As in `typedef long ssize_t`.
            break
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or (child(node, -1) if node.type.endswith("_declarator") else None)
    return _Declared(node, owner, function)


def _enclosing_class(node: Node) -> Node | None:
    outer = node.parent
    while outer and outer.type.startswith(("template_declaration", "preproc_")):
        outer = outer.parent
    return outer.parent if outer and outer.type == "field_declaration_list" else None


def _belongs_to_a_body(parameters: Node) -> bool:
    """Whether these parameters are in the scope of a body, unlike those of a prototype."""
    outer = parameters.parent
    while outer and outer.type.endswith("_declarator"):
        outer = outer.parent
    return outer is not None and outer.type in _FUNCTION_HEADS
