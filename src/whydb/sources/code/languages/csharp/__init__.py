"""C#."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.callbacks import Callbacks
from whydb.sources.code.chains import blanked, child, word
from whydb.sources.code.dialect import Accessor, Captured, Dialect, Origin, Project, in_packages
from whydb.sources.code.facts import Chain, Import
from whydb.sources.code.languages.csharp import shapes
from whydb.sources.code.overriding import Overriding

if TYPE_CHECKING:
    from tree_sitter import Node

_TYPE_KINDS = {
    "class": "class",
    "record": "class",
    "struct": "struct",
    "interface": "interface",
    "enum": "enum",
    "delegate": "type",
}
_CALLBACKS = Callbacks(
    each="""ForEach Where Select SelectMany Any All Count Sum Min Max First FirstOrDefault Single
        Last OrderBy OrderByDescending GroupBy ToDictionary"""
)
_CONDITIONAL = pattern(rb"^[ \t]*#[ \t]*(?:else\s*;|(?:if|else|elif|endif)\b.*)", re.MULTILINE)
_MAKES_A_PROPERTY = pattern(rb"[\[,.]\s*(?:ObservableProperty|Reactive)\b")
_GLOBAL_USING = pattern(r"^\s*global\s+using\s+([\w.]+)\s*;", re.MULTILINE)
_USING_FILES = ("GlobalUsings.cs", "Usings.cs", "_Usings.cs", "Globals.cs")


class CSharp(Dialect):
    family = "csharp"
    overriding = Overriding(
        virtual=pattern(r"\b(?:virtual|abstract|override) "),
        fixed=pattern(r"^[^(]*\bprivate (?!protected)"),
        hiding=pattern(r"^[^(]*\bnew "),
    )
    shared_packages = True
    nested_packages = True
    qualified_names = True
    open_types = True
    implicit_self = True
    overloads = True
    redeclares = True
    reports_errors = False
    value_shapes = shapes.VALUES
    type_shapes = shapes.TYPES
    containers = shapes.CONTAINERS
    wrappers = frozenset({"field_declaration", "event_field_declaration"})

    def prepare(self, source: bytes) -> bytes:
        """Blank the `#if` directives, which may cut through any declaration.

        Both branches are then read, except an `#else` branch that is only a `;`.
        """
        return blanked(source, (found.span() for found in _CONDITIONAL.finditer(source)))

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        field = node.child_by_field_name
        kind = node.type.removesuffix("_declaration")
        name = field("name")
        type_node = field("returns") or field("type")
        if kind in _TYPE_KINDS:
            yield {f"define.{_TYPE_KINDS[kind]}": node, "name": name, "body": field("body")}
        elif kind in ("invocation_expression", "object_creation_expression"):
            yield {"call": node, "arguments": field("arguments")}
        elif kind == "constructor":
            yield from _function(node, "constructor", source)
        elif kind in ("method", "local_function_statement"):
            yield from _function(node, "function", source)
        elif kind in ("property", "enum_member") or _is_record_parameter(node):
            yield {"define.field": node, "name": name, "type": type_node}
        elif kind == "variable":
            declarators = [each for each in node.children if each.type == "variable_declarator"]
            for each in declarators:
                yield {
                    "define.field": node if len(declarators) == 1 else each,
                    "name": each.child_by_field_name("name"),
                    "type": type_node,
                    "value": child(each, -1) if each.named_child_count > 1 else None,
                }
        else:
            yield {"bind": name or field("left"), "type": type_node, "each": field("right")}

    def accessors(self, node: Node, name: str, source: bytes) -> Iterator[Accessor]:
        """`[ObservableProperty] Cart _cart` has the property `Cart`."""
        declaration = node.parent if node.type == "variable_declarator" else node
        field = declaration and declaration.parent
        type_node = declaration and declaration.child_by_field_name("type")
        if not (field and type_node and field.type == "field_declaration"):
            return
        bare = name.removeprefix("m_").lstrip("_")
        if bare and _MAKES_A_PROPERTY.search(source, field.start_byte, type_node.start_byte):
            for result in self.types(type_node, source):
                yield Accessor(bare[0].upper() + bare[1:], result=result)

    def expected(self, parameter: Node, position: int, source: bytes) -> list[Chain]:
        argument = parameter.parent and parameter.parent.parent
        arguments = argument and argument.parent
        call = arguments and arguments.parent
        if not (argument and call and call.type == "invocation_expression"):
            return []
        called = self.values(call.children[0], source)
        return _CALLBACKS.parameter(called, callback=argument, position=position)

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        alias = node.child_by_field_name("name")
        if target := child(node, -1):
            module = word(target, source).removeprefix("global::").partition("<")[0]
            yield Import(module, alias=word(alias, source) if alias else f.WILDCARD)

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        return in_packages(project, self.family, imported.module)

    def unbound(self, project: Project, path: str, name: str) -> Origin | None:
        for package in project.cached(_global_usings, dirname(path)):
            if project.declaring(self.family, package, name):
                return Origin(package=package, steps=(name,))
        return None


def _is_record_parameter(node: Node) -> bool:
    """Such a parameter is a property too."""
    declaration = node.parent and node.parent.parent
    is_in_record = declaration is not None and declaration.type == "record_declaration"
    return node.type == "parameter" and is_in_record


def _function(node: Node, kind: str, source: bytes) -> Iterator[Captured]:
    field = node.child_by_field_name
    name = field("name")
    parameters = field("parameters")
    yield {
        f"define.{kind}": node,
        "name": name,
        "type": field("returns") or field("type"),
        "parameters": parameters,
        "body": field("body"),
    }
    first_parameter = parameters and child(parameters, 0)
    owner = first_parameter and first_parameter.child_by_field_name("type")
    if first_parameter and owner and source.startswith(b"this ", first_parameter.start_byte):
        # An extension method stays a member of its class, and the extended type gets its name.
        yield {"extend": name, "owner": owner}
        yield {"field": name, "value": name}


def _global_usings(project: Project, folder: str) -> list[str]:
    """The project's own namespaces that a `global using` makes visible in this folder.

    Only the files that hold such directives by convention are read.
    """
    namespaces: list[str] = []
    for file_name in _USING_FILES:
        for path in project.named(file_name):
            project_folder = dirname(path).removesuffix("/Properties")
            if not project_folder or f"{folder}/".startswith(f"{project_folder}/"):
                namespaces += _GLOBAL_USING.findall(project.read(path) or "")
    return [name for name in namespaces if project.has_package("csharp", name)]


DIALECT = CSharp()
