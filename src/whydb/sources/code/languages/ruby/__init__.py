"""Ruby. All files share one namespace, in which classes and modules can be reopened."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING

from whydb.sources.code import facts as f
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    ITSELF,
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
from whydb.sources.code.dialect import Accessor, Captured, Dialect, Origin, Project
from whydb.sources.code.facts import Chain, Import
from whydb.sources.code.languages.ruby import macros

if TYPE_CHECKING:
    from tree_sitter import Node

_TARGET_LISTS = ("left_assignment_list", "destructured_left_assignment", "rest_assignment")


def _call(node: Node, source: bytes) -> Shape:
    method = node.child_by_field_name("method")
    receiver = node.child_by_field_name("receiver")
    if method is None:
        return OPAQUE_SHAPE
    if method.type == "super":
        return _super(method, source)
    if macros.is_unnamed_type(node, source):
        return ANONYMOUS
    name = word(method, source)
    if name == "new":
        return Shape(inner=(receiver,), then=(f.INSTANCE,)) if receiver else THIS
    if receiver and name in ("class", "freeze", "dup"):
        return Shape(inner=(receiver,))
    return Shape(inner=("receiver",), name=method, then=(f.CALL,))


def _super(node: Node, source: bytes) -> Shape:
    """`super` calls the base's method with the name of the enclosing method."""
    outer = node.parent
    while outer and outer.type not in ("method", "singleton_method"):
        outer = outer.parent
    name = outer and outer.child_by_field_name("name")
    return Shape(head=(f.SUPER, word(name, source), f.CALL)) if name else OPAQUE_SHAPE


def _symbol(node: Node, source: bytes) -> Shape:
    if node.parent and node.parent.type == "alias":
        return Shape(head=(macros.plain_name(node, source),))
    method = macros.named_by_symbol(node, source)
    return Shape(head=method) if method else BUILT_IN


def _scoped(node: Node, source: bytes) -> Shape:
    has_scope = node.named_child_count > 1  # As in `A::B`, and unlike `::B`.
    return Shape(inner=("scope",), name="name", head=() if has_scope else (f.ROOT,))


_VALUES: Shapes = {
    **dict.fromkeys(("identifier", "constant", "setter"), NAME),
    **dict.fromkeys(("integer", "regex", "true", "false"), BUILT_IN),
    **dict.fromkeys(("string", "simple_symbol"), _symbol),
    "module": ANONYMOUS,
    "instance_variable": Shape(name=ITSELF, head=(f.SELF,)),
    "self": THIS,
    "nil": NOTHING,
    "super": _super,
    "call": _call,
    "scope_resolution": _scoped,
    "parenthesized_statements": Shape(inner=(-1,)),
    "conditional": Shape(inner=("consequence", "alternative")),
    "array": Shape(head=(f.UNKNOWN, f.MANY)),
    "hash": Shape(head=(f.UNKNOWN, f.MAPPING)),
}


class Ruby(Dialect):
    family = "ruby"
    shared_packages = True
    open_types = True
    implicit_self = True
    calls_properties = True
    value_shapes = _VALUES
    type_shapes = _VALUES
    constructors = frozenset({"initialize"})

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        if node.type in ("assignment", "operator_assignment"):
            yield from _constant(node, source)
        elif node.type != "call":
            yield from _type(node, source)
        else:
            if macros.is_unnamed_type(node, source):
                yield {"scope.type": node}
            yield from macros.expand_call(node, source)

    def targets(self, node: Node, source: bytes) -> list[tuple[str, Chain]]:
        return [(macros.plain_name(node, source), ())]

    def callees(self, node: Node, source: bytes) -> tuple[list[Chain], Node | None]:
        """`a.size = 1` calls `size=`, and `a.size += 1` calls `size` as well."""
        chains, name = super().callees(node, source)
        around = node.parent
        if node.type != "call" or around is None:
            return chains, name
        setters = [(*each[:-2], f"{each[-2]}=", f.CALL) for each in chains if each[-1] == f.CALL]
        is_target = around.child_by_field_name("left") == node
        if around.type in _TARGET_LISTS or (around.type == "assignment" and is_target):
            return setters, name
        if around.type == "operator_assignment" and is_target:
            return chains + setters, name
        return chains, name

    def types(self, node: Node, source: bytes) -> list[Chain]:
        """Unlike a superclass, a mixin may be defined in the class that includes it."""
        if module := _module_beside(node, source):
            return [(f.LITERAL, f"<{module.start_byte}>", f.INSTANCE)]
        return super().types(node, source)

    def name(self, node: Node, source: bytes) -> str:
        return macros.defined_name(node, source)

    def accessors(self, node: Node, name: str, source: bytes) -> Iterator[Accessor]:
        return macros.accessors(node, name, source)

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        last = child(node.children[-1], -1)
        if last and last.type == "string" and "#{" not in (module := text(last, source)[1:-1]):
            relative = source.startswith(b"require_relative", node.start_byte)
            yield Import(f"./{module}" if relative else module)

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        file = imported.module.removesuffix(".rb") + ".rb"
        if file.startswith("."):
            target = normpath(join(dirname(path), file))
            return Origin(target if project.exists(target) else None)
        on_load_path = tuple(f"/{folder}/{file}" for folder in ("lib", "test", "spec"))
        found = [
            each for each in project.named(basename(file)) if f"/{each}".endswith(on_load_path)
        ]
        return Origin(min(found, key=len)) if found else None


def _module_beside(argument: Node, source: bytes) -> Node | None:
    """The module that an argument names, if it is defined in the same body as the call."""
    arguments = argument.parent
    if argument.type != "constant" or arguments is None or arguments.type != "argument_list":
        return None
    body = arguments.parent and arguments.parent.parent
    for statement in body.named_children if body and body.type == "body_statement" else ():
        name = statement.child_by_field_name("name") if statement.type == "module" else None
        if name and word(name, source) == word(argument, source):
            return statement
    return None


def _type(node: Node, source: bytes) -> Iterator[Captured]:
    """The matches for a class or a module."""
    if name := node.child_by_field_name("name"):
        yield {
            f"define.{node.type}": node,
            **_named(name),
            "body": node.child_by_field_name("body"),
        }
        if word(name, source) == "ClassMethods":  # By convention, its module mixes it in.
            yield {"base.outer": node}


def _constant(node: Node, source: bytes) -> Iterator[Captured]:
    name, value = node.child_by_field_name("left"), node.child_by_field_name("right")
    if name is None or value is None:
        return
    maker = macros.unfrozen(value, source)
    if kind := macros.kind_made_by(maker, source):
        body = maker.child_by_field_name("block")
        yield {f"define.{kind}": node, **_named(name), "body": body}
    else:
        yield {"define.constant": node, **_named(name), "value": value}


def _named(name: Node) -> Captured:
    """The captures for a name such as `Cart` or `Shop::Cart`."""
    return {
        "name": name.child_by_field_name("name") or name,
        "owner": name.child_by_field_name("scope"),
    }


DIALECT = Ruby()
