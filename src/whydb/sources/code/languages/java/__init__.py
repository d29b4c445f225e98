"""Java. It shares its packages with Kotlin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.callbacks import Callbacks
from whydb.sources.code.chains import (
    ANONYMOUS,
    BUILT_IN,
    CHILDREN,
    NAME,
    NOTHING,
    THIS,
    GenericTypes,
    Shape,
    Shapes,
    cast_to,
    child,
    first_child,
    word,
)
from whydb.sources.code.dialect import Accessor, Captured, Dialect, Origin, Project, in_packages
from whydb.sources.code.facts import Chain, Import
from whydb.sources.code.languages.java import lombok
from whydb.sources.code.overriding import Overriding

if TYPE_CHECKING:
    from tree_sitter import Node

GENERIC_TYPES = GenericTypes(
    many="""List ArrayList LinkedList Set HashSet Collection Iterable Iterator Queue Deque Optional
        Stream Supplier ThreadLocal AtomicReference MutableList MutableSet Sequence Array""",
    mappings="Map HashMap LinkedHashMap TreeMap ConcurrentMap ConcurrentHashMap MutableMap",
)
_CONTAINERS: dict[str, Chain] = {
    **dict.fromkeys(("get", "next", "peek", "poll", "pop", "orElse", "orElseThrow"), ()),
    **dict.fromkeys(("first", "last", "single", "firstOrNull", "getValue"), ()),
    **dict.fromkeys(("values", "iterator", "stream", "filter", "toList"), (f.MANY,)),
}
_CALLBACKS = Callbacks(
    each="""forEach map flatMap filter peek anyMatch allMatch noneMatch removeIf ifPresent mapToInt
        mapToLong mapToDouble"""
)


def _generic(node: Node, source: bytes) -> Shape:
    return GENERIC_TYPES.shape(word(node.children[0], source), node.children[-1], Shape(inner=(0,)))


def _constructor_call(node: Node, source: bytes) -> Shape:
    """`this(...)` or `super(...)` in a constructor."""
    calls_this = source.startswith(b"this", node.start_byte)
    return Shape(head=(f.SELF if calls_this else f.SUPER, f.NEW, f.CALL))


def _method_reference(node: Node, source: bytes) -> Shape:
    if node.children[-1].is_named:
        return Shape(inner=(0,), name=-1)
    return Shape(inner=(0,))  # `Type::new`


def _field_access(node: Node, source: bytes) -> Shape:
    if node.children[-1].type == "this":  # `Outer.this`
        return Shape(inner=("object",), then=(f.INSTANCE,))
    return Shape(inner=("object",), name="field")


_TYPES: Shapes = {
    **dict.fromkeys(("integral_type", "floating_point_type", "boolean_type"), BUILT_IN),
    **dict.fromkeys(("type_bound", "catch_type"), Shape(inner=(CHILDREN,))),
    **dict.fromkeys(("annotated_type", "wildcard"), Shape(inner=(-1,))),
    "type_identifier": lambda node, source: NOTHING if word(node, source) == "var" else NAME,
    "identifier": NAME,  # An enum's name, as the base of its constants.
    "scoped_type_identifier": Shape(inner=(0,), name=-1),
    "generic_type": _generic,
    "array_type": Shape(inner=("element",), then=(f.MANY,)),
    "void_type": NOTHING,
}
_VALUES: Shapes = {
    **dict.fromkeys(("identifier", "type_identifier"), NAME),
    **dict.fromkeys(("string_literal", "class_literal", "binary_expression"), BUILT_IN),
    **dict.fromkeys(("generic_type", "parenthesized_expression"), Shape(inner=(0,))),
    **dict.fromkeys(("scoped_type_identifier", "scoped_identifier"), Shape(inner=(0,), name=-1)),
    "method_reference": _method_reference,
    "this": THIS,
    "super": Shape(head=(f.SUPER,)),
    "null_literal": NOTHING,
    "lambda_expression": ANONYMOUS,
    "field_access": _field_access,
    "method_invocation": Shape(inner=("object",), name="name", then=(f.CALL,)),
    "explicit_constructor_invocation": _constructor_call,
    "object_creation_expression": Shape(inner=("type",), then=(f.INSTANCE,)),
    "array_access": Shape(inner=("array",), then=(f.INDEX,)),
    "ternary_expression": Shape(inner=("consequence", "alternative")),
    "assignment_expression": Shape(inner=("right",)),
    "cast_expression": lambda node, source: cast_to(
        node.child_by_field_name("type"), source, _TYPES
    ),
}


class Jvm(Dialect):
    """What Java and Kotlin have in common."""

    family = "jvm"
    shared_packages = True
    qualified_names = True
    implicit_self = True
    overloads = True
    calls_properties = True
    redeclares = True
    containers = _CONTAINERS

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        origin = in_packages(project, self.family, imported.module)
        if origin and origin.steps and (file := self.unbound(project, path, origin.steps[0])):
            return file._replace(steps=origin.steps[1:])
        return origin

    def unbound(self, project: Project, path: str, name: str) -> Origin | None:
        """Java knows what `Prices.kt` defines outside classes as the members of `PricesKt`."""
        stem = name.removesuffix("Kt")
        if not stem or stem == name:
            return None
        files = project.named(f"{stem}.kt") or project.named(f"{stem[0].lower()}{stem[1:]}.kt")
        return Origin(files[0]) if len(files) == 1 else None


class Java(Jvm):
    overriding = Overriding(fixed=pattern(r"\b(?:private|static) "))
    methods_apart = True
    value_shapes = _VALUES
    type_shapes = _TYPES
    wrappers = frozenset({"field_declaration", "constant_declaration"})

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        field = node.child_by_field_name
        kind = node.type.removesuffix("_declaration")
        if kind in ("method", "constructor"):
            yield {
                f"define.{kind}": node,
                "name": field("name"),
                "type": field("type"),
                "parameters": field("parameters"),
                "body": field("body"),
            }
        elif declarators := node.children_by_field_name("declarator"):
            for declarator in declarators:
                yield {
                    "define.field": node if len(declarators) == 1 else declarator,
                    "type": field("type"),
                    "name": declarator.child_by_field_name("name"),
                    "value": declarator.child_by_field_name("value"),
                }
        elif kind == "object_creation_expression":
            yield {"call": node, "arguments": field("arguments")}
            if node.children[-1].type == "class_body":
                yield {"scope.type": node.children[-1], "type": field("type")}
        elif kind == "spread_parameter":
            yield {"bind": child(node, -1)}
        else:
            yield from _variable(node)

    def accessors(self, node: Node, name: str, source: bytes) -> Iterator[Accessor]:
        field = node.parent if node.type == "variable_declarator" else node
        if field and field.type == "field_declaration":
            return lombok.of_field(field, name, source)
        return lombok.of_type(node, source)

    def expected(self, parameter: Node, position: int, source: bytes) -> list[Chain]:
        function = parameter.parent
        if function and function.type == "inferred_parameters":
            function = function.parent
        arguments = function and function.parent
        call = arguments and arguments.parent
        if not (function and call and call.type == "method_invocation"):
            return []
        called = [chain[:-1] for chain in self.values(call, source)]
        return _CALLBACKS.parameter(called, callback=function, position=position)

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        is_wildcard = first_child(node, "asterisk") is not None
        for each in node.named_children:
            if each.type.endswith("identifier"):
                module = word(each, source)
                yield Import(module, alias=f.WILDCARD if is_wildcard else module.rpartition(".")[2])


def _variable(node: Node) -> Iterator[Captured]:
    """The matches for a parameter, a resource, or the variable of a loop or an `instanceof`."""
    field = node.child_by_field_name
    # A `catch` parameter has its type in no field, just before its name.
    type_node = field("type") or field("right") or child(node, -2)
    value_capture = "each" if node.type == "enhanced_for_statement" else "value"
    yield {"bind": field("name"), "type": type_node, value_capture: field("value")}
    grandparent = node.parent and node.parent.parent
    if node.type == "instanceof_expression":
        yield {"use": type_node}
    elif grandparent and grandparent.type.startswith("record_"):  # A record's component.
        yield {"define.property": node, "name": field("name"), "type": type_node}


DIALECT = Java()
