"""PHP. A class is found by the namespace that its file declares, which is what PSR-4 mirrors."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname, normpath
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code import stretches
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    CHILDREN,
    NAME,
    NOTHING,
    OPAQUE_SHAPE,
    THIS,
    Shape,
    Shapes,
    child,
    text,
    word,
)
from whydb.sources.code.dialect import Captured, Dialect, Origin, Project, in_packages
from whydb.sources.code.facts import Import
from whydb.sources.code.overriding import Overriding

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_REQUIRE_CHARACTERS = 300
_REQUIRED_PATH = pattern(r"""(dirname\(__DIR__\))?[^'"]*['"]([^'"$]+\.\w+)['"]\s*\)?\s*$""")
_RELATIVE_SCOPES = {"self": THIS, "static": THIS, "parent": Shape(head=(f.SUPER,))}
_PRIMITIVES = {
    "null": NOTHING,
    "void": NOTHING,
    "static": THIS,
    "string": BUILT_IN,
    "int": BUILT_IN,
}


def _name(node: Node, source: bytes) -> Shape:
    return _RELATIVE_SCOPES.get(word(node, source), NAME)


def _qualified(node: Node, source: bytes) -> Shape:
    *namespaces, _ = word(node, source).split("\\")
    return Shape(name=-1, head=tuple(namespace or f.ROOT for namespace in namespaces))


def _relative(node: Node, source: bytes) -> Shape:
    """`namespace\\Cart` starts in the namespace that it is written in."""
    _, *namespaces, _ = word(node, source).split("\\")
    return Shape(name=-1, head=tuple(filter(None, namespaces)))


def _member(node: Node, source: bytes) -> Shape:
    """A member whose name is in a variable cannot be followed."""
    name = node.child_by_field_name("name")
    if name is None or name.type != "name":
        return OPAQUE_SHAPE
    is_call = node.type.endswith("call_expression")
    return Shape(inner=(0,), name=name, then=(f.CALL,) if is_call else ())


def _static_property(node: Node, source: bytes) -> Shape:
    name_without_dollar = child(node.children[-1], 0)
    return Shape(inner=(0,), name=name_without_dollar)


def _binary(node: Node, source: bytes) -> Shape:
    operator = node.children[1]
    return Shape(inner=("left", "right")) if operator.type == "??" else BUILT_IN


def _primitive(node: Node, source: bytes) -> Shape:
    return _PRIMITIVES.get(word(node, source), OPAQUE_SHAPE)


_NAMES: Shapes = {
    "name": _name,
    "relative_scope": _name,
    "qualified_name": _qualified,
    "relative_name": _relative,
}
_TYPES: Shapes = {
    **_NAMES,
    **dict.fromkeys(("named_type", "optional_type"), Shape(inner=(0,))),
    **dict.fromkeys(("union_type", "intersection_type", "type_list"), Shape(inner=(CHILDREN,))),
    "primitive_type": _primitive,
}
_VALUES: Shapes = {
    **_NAMES,
    **dict.fromkeys(("string", "encapsed_string", "integer", "boolean"), BUILT_IN),
    **dict.fromkeys(("anonymous_function", "arrow_function", "anonymous_class"), ANONYMOUS),
    **dict.fromkeys(("member_access_expression", "nullsafe_member_access_expression"), _member),
    **dict.fromkeys(("member_call_expression", "nullsafe_member_call_expression"), _member),
    **dict.fromkeys(("parenthesized_expression", "clone_expression"), Shape(inner=(0,))),
    "scoped_call_expression": _member,
    "null": NOTHING,
    "variable_name": lambda node, source: THIS if word(node, source) == "$this" else NAME,
    "scoped_property_access_expression": _static_property,
    "class_constant_access_expression": Shape(inner=(0,), name=-1),
    "function_call_expression": Shape(inner=("function",), then=(f.CALL,)),
    "object_creation_expression": Shape(inner=(0,), then=(f.INSTANCE,)),
    "subscript_expression": Shape(inner=(0,), then=(f.INDEX,)),
    "assignment_expression": Shape(inner=("right",)),
    "conditional_expression": Shape(inner=("body", "alternative")),
    "binary_expression": _binary,
}


class Php(Dialect):
    family = "php"
    overriding = Overriding(fixed=pattern(r"\bprivate (?:\w+ )*function "))
    shared_packages = True
    methods_apart = True
    hoists = True
    value_shapes = _VALUES
    type_shapes = _TYPES
    constructors = frozenset({"__construct"})
    wrappers = frozenset({"const_declaration"})

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        if node.type == "namespace_definition":
            yield _namespace(node)
            return
        if node.type == "foreach_statement":
            target = child(node, 1)
            target = child(target, -1) if target and target.type == "pair" else target
            if target and target.type == "variable_name":
                yield {"bind": target, "each": child(node, 0)}
            return
        left = node.children[0]
        value = node.child_by_field_name("right")
        if left.type == "variable_name":
            yield {"bind": left, "value": value}
        elif left.type == "member_access_expression" and word(left.children[0], source) == "$this":
            yield {"field": left.child_by_field_name("name"), "value": value}

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        if node.type != "namespace_use_clause":
            if found := _REQUIRED_PATH.search(text(node, source)[:_MAX_REQUIRE_CHARACTERS]):
                in_parent_folder, written = found.groups()
                file = written.lstrip("/")
                # The name tells `locate` that this is a path, and not a namespace.
                yield Import(f"../{file}" if in_parent_folder else file, name="file")
            return
        prefix = None
        if node.parent and node.parent.type == "namespace_use_group":  # `use Prefix\{A, B};`
            prefix = node.parent.prev_named_sibling
        module = ".".join(self.name(part, source) for part in (prefix, child(node, 0)) if part)
        alias = node.child_by_field_name("alias")
        yield Import(module, alias=word(alias, source) if alias else module.rpartition(".")[2])

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        if not imported.name:
            return in_packages(project, self.family, imported.module)
        paths = (normpath(f"{folder or '.'}/{imported.module}") for folder in (dirname(path), ""))
        return next((Origin(each) for each in paths if project.exists(each)), None)

    def unbound(self, project: Project, path: str, name: str) -> Origin | None:
        """A function falls back on the global namespace; a variable never comes from a library."""
        if name.startswith("$"):
            return Origin()
        is_global = project.declaring(self.family, "", name)
        return Origin(package="", steps=(name,)) if is_global else None


def _namespace(node: Node) -> Captured:
    """A namespace without braces lasts until the next one. Mostly it is the file's only one."""
    name = node.child_by_field_name("name")
    last = node
    while (following := last.next_sibling) and following.type != node.type:
        last = following
    earlier = node.prev_sibling
    while earlier and earlier.type != node.type:
        earlier = earlier.prev_sibling
    if not earlier and not following:
        return {"package": name}
    return {"namespace": stretches.spanning(node, last), "name": name}


DIALECT = Php()
