"""C, and all that C++ shares with it. What is not `static` lies in one global namespace."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath
from typing import TYPE_CHECKING

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.chains import blanked, child, text, word
from whydb.sources.code.dialect import Captured, Dialect, Origin, Project, in_packages
from whydb.sources.code.facts import Chain, Import
from whydb.sources.code.languages.c import declarations, heads, macros, shapes
from whydb.sources.code.overriding import Overriding

if TYPE_CHECKING:
    from tree_sitter import Node

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tpp", ".tcc", ".txx", ".cuh")
_CONDITIONAL = pattern(rb"^[ \t]*#[ \t]*(if\w*|el\w+|endif)(?:\\\n|(?!/\*).)*", re.MULTILINE)


class C(Dialect):
    family = "c"
    overriding = Overriding(virtual=pattern(r"\b(?:virtual|override|final)\b"))
    shared_packages = True
    nested_packages = True
    implicit_self = True
    overloads = True
    redeclares = True
    reports_errors = False
    headers = _HEADERS
    value_shapes = shapes.VALUES
    type_shapes = shapes.TYPES
    containers = shapes.CONTAINERS
    wrappers = frozenset({"template_declaration"})

    def prepare(self, source: bytes) -> bytes:
        """Blank the macros and the `#if` directives that the grammar cannot read."""
        spans = [*_conditionals_without_else(source), *macros.unreadable_spans(source)]
        prepared = blanked(source, spans)
        return blanked(prepared, heads.unreadable_spans(prepared))

    def expand(self, node: Node, source: bytes) -> Iterator[Captured]:
        return declarations.expand(node, source)

    def types(self, node: Node, source: bytes) -> list[Chain]:
        """The owner in `A::B::f` is captured as `B`, and means `A::B`."""
        found = super().types(node, source)
        outer = node.parent
        while outer and outer.type == "qualified_identifier":
            scope = outer.child_by_field_name("scope")
            if scope and scope != node:
                name = word(scope.child_by_field_name("name") or scope, source)
                found = [(name, *chain) for chain in found]
            outer = outer.parent
        return found

    def name(self, node: Node, source: bytes) -> str:
        if node.type == "nested_namespace_specifier":
            parts = (part.split() for part in text(node, source).split("::"))
            return ".".join(part[0] for part in parts if part and part[0] != "inline")
        return super().name(node, source).strip("`")

    def imports(self, node: Node, source: bytes) -> Iterator[Import]:
        if path := node.child_by_field_name("path"):
            yield Import(text(path, source))
        elif (alias := node.child_by_field_name("name")) and (used := child(node, -1)):
            yield Import(word(used, source).replace("::", "."), alias=word(alias, source))
        elif used := child(node, -1):
            module = word(used, source).replace("::", ".")
            is_wildcard = any(each.type == "namespace" for each in node.children)
            yield Import(module, alias=f.WILDCARD if is_wildcard else module.rpartition(".")[2])

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        if imported.alias:
            return in_packages(project, self.family, imported.module)
        file = imported.module[1:-1]
        quoted = imported.module.startswith('"')
        if quoted and project.exists(beside := normpath(join(dirname(path), file))):
            return Origin(beside)
        # Any folder may be on the include path. For a bare `<file>`, only `include` folders count.
        ending = f"/{file}" if quoted or "/" in file else f"/include/{file}"
        found = [each for each in project.named(basename(file)) if f"/{each}".endswith(ending)]
        return Origin(_nearest(path, found)[0]) if found else None

    def prefer(self, path: str, paths: list[str]) -> list[str]:
        """Keep every header, and only the nearest of the source files."""
        source_files = [each for each in paths if not each.endswith(_HEADERS)]
        chosen = [path] if path in source_files else _nearest(path, source_files)
        return [each for each in paths if each.endswith(_HEADERS) or each in chosen]


def _conditionals_without_else(source: bytes) -> Iterator[tuple[int, int]]:
    """The spans of each `#if` that has no `#else`, and of its `#endif`.

    Such an `#if` may cut through a declaration, and is safe to take as true, unless it is `#if 0`.
    """
    open_ifs: list[re.Match[bytes] | None] = []  # None for an `#if` that must stay.
    for directive in _CONDITIONAL.finditer(source):
        keyword = directive[1]
        if keyword.startswith(b"if"):
            is_disabled = directive[0].split()[-1] == b"0"
            open_ifs.append(None if is_disabled else directive)
        elif open_ifs and keyword != b"endif":
            open_ifs[-1] = None
        elif open_ifs and (opening := open_ifs.pop()):
            yield opening.span()
            yield directive.span()


def _nearest(path: str, candidates: list[str]) -> list[str]:
    """The candidates that share the most leading folders with `path`."""
    folders = path.split("/")[:-1]

    def shared_folders(candidate: str) -> int:
        for depth, (ours, theirs) in enumerate(zip(folders, candidate.split("/"), strict=False)):
            if ours != theirs:
                return depth
        return len(folders)

    most = max(map(shared_folders, candidates), default=0)
    return [candidate for candidate in candidates if shared_folders(candidate) == most]


DIALECT = C()
