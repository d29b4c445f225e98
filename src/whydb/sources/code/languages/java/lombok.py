"""Find the methods that Lombok's annotations generate."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import first_child, word
from whydb.sources.code.dialect import Accessor

if TYPE_CHECKING:
    from tree_sitter import Node

_ITSELF = (f.SELF,)
_BUILDERS = ("Builder", "SuperBuilder")
_IS_PREFIX = pattern(r"is(?=[^a-z])")


def of_type(declaration: Node, source: bytes) -> Iterator[Accessor]:
    """A builder is read as an object of the class that it builds."""
    if any(name in _annotations(declaration, source) for name in _BUILDERS):
        for name in ("builder", "toBuilder", "build"):
            yield Accessor(name, result=_ITSELF)


def of_field(field: Node, name: str, source: bytes) -> Iterator[Accessor]:
    """Those for one name of a field's declaration, but for what the class spells out itself."""
    body = field.parent
    if body and body.type == "enum_body_declarations":
        body = body.parent
    if body is None or body.parent is None:
        return
    modifiers = first_child(field, "modifiers")
    keywords = {each.type for each in modifiers.children} if modifiers else set()
    of_class = {} if "static" in keywords else _annotations(body.parent, source)
    annotations = of_class | _annotations(field, source)
    is_boolean = first_child(field, "boolean_type") is not None
    for accessor in _generated(name, annotations, is_boolean, is_final="final" in keywords):
        if not _is_written(accessor, field, source):
            yield accessor


def _generated(
    name: str, annotations: dict[str, str], is_boolean: bool, is_final: bool
) -> Iterator[Accessor]:
    def has(own: str, *implying: str) -> bool:
        if own in annotations:
            return "NONE" not in annotations[own]
        return any(each in annotations for each in implying)

    options = annotations.get("Accessors", "")
    is_fluent = "fluent=true" in options
    stem = name.removeprefix("is") if is_boolean and _IS_PREFIX.match(name) else name
    capital = stem[:1].upper() + stem[1:]
    if has("Getter", "Data", "Value"):
        getter = ("is" if is_boolean else "get") + capital
        yield Accessor(name if is_fluent else getter, result=(f.SELF, name))
    if has("Setter", "Data") and not is_final:
        yield Accessor(name if is_fluent else f"set{capital}", arguments=1, result=_ITSELF)
    if has("With"):
        yield Accessor(f"with{capital}", arguments=1, result=_ITSELF)
    if has(*_BUILDERS):
        yield Accessor(name, arguments=1, result=_ITSELF)


def _annotations(declaration: Node, source: bytes) -> dict[str, str]:
    """The arguments of each, without spaces, by its unqualified name."""
    modifiers = first_child(declaration, "modifiers")
    found = {}
    for annotation in modifiers.named_children if modifiers else ():
        if name := annotation.child_by_field_name("name"):
            arguments = annotation.child_by_field_name("arguments")
            short_name = word(name, source).rpartition(".")[2]
            found[short_name] = word(arguments, source) if arguments else ""
    if declaration.type == "field_declaration":
        found.pop("Value", None)  # On a field it is Spring's, which generates nothing.
    return found


def _is_written(accessor: Accessor, field: Node, source: bytes) -> bool:
    body = field.parent
    if (
        body is None
        or source.find(accessor.name.encode() + b"(", body.start_byte, body.end_byte) < 0
    ):
        return False
    for member in body.named_children:
        name = member.child_by_field_name("name")
        parameters = member.child_by_field_name("parameters")
        if (
            name
            and parameters
            and word(name, source) == accessor.name
            and parameters.named_child_count == accessor.arguments
        ):
            return True
    return False
