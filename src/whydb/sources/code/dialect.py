"""The rules of a language that its tree-sitter query cannot express.

Each language's folder has a subclass of `Dialect`, and an instance of it named `DIALECT`.
Dialects are also loaded to answer queries, so they must not import tree-sitter at run time.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol, TypeAlias, TypeVar

from whydb.patterns import pattern
from whydb.sources.code import chains
from whydb.sources.code.facts import ANY_ARITY, Chain, Import
from whydb.sources.code.languages import LANGUAGES
from whydb.sources.code.overriding import Overriding

if TYPE_CHECKING:
    from tree_sitter import Node

Captured: TypeAlias = "Mapping[str, Node | None]"
"""The captures, by name, of one match that `Dialect.expand` yields. None counts as absent."""
T = TypeVar("T")
AMBIENT = "<ambient>"  # A package that no code can name.
DETAILS = frozenset({"call", "use", "return", "returns", "narrow", "given"})
"""The roles that only the resolving of calls reads, in any language."""
_OPTIONAL_OR_VARIADIC = pattern(rb"=|\.\.\.|\b(?:params|vararg) |\(void\)")


class Project(Protocol):
    """All that a dialect may know of other files.

    Each question is recorded, and a file is linked again when an answer that it got may have
    changed. So a dialect keeps no state, and caches only through `cached`.
    """

    def exists(self, path: str) -> bool:
        """Whether this file is indexed."""

    def read(self, path: str) -> str | None:
        """The text of an indexed file, such as a manifest."""

    def other_repositories(self) -> list[str]:
        """The top folders of those that are read together with this one."""

    def named(self, name: str) -> list[str]:
        """The sorted paths of all files with this base name."""

    def declaring(self, family: str, package: str, name: str) -> list[str]:
        """The sorted paths of the files that define a name directly in a shared package."""

    def has_package(self, family: str, package: str) -> bool:
        """Whether any file lies in this shared package or below it."""

    def cached(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """The result of `function(project, *arguments)`, which is computed only once."""


class Origin(NamedTuple):
    """Where an import leads: to a file or a shared package, and from there along `steps`.

    With neither `path` nor `package`, the target is in the project but could not be found.
    """

    path: str | None = None
    package: str | None = None
    steps: Chain = ()
    # Where to look the name up, if that differs from `path`, which the importer depends on.
    through: Origin | None = None


class Accessor(NamedTuple):
    """A member that an annotation, a macro or the compiler adds. Using it uses its definition."""

    name: str
    arguments: int = 0
    result: Chain = ()  # Empty if unknown.


class Dialect:
    """The defaults suit a language with C's comments and one scope for each file."""

    family = ""
    """Calls are linked only within a family, such as JavaScript with TypeScript."""

    # Reading a file.

    value_shapes: ClassVar[chains.Shapes] = {}
    type_shapes: ClassVar[chains.Shapes] = {}
    wrappers: frozenset[str] = frozenset()
    """Types of node that belong to the span of the one definition inside: `export`, `template`."""
    attributes: frozenset[str] = frozenset()
    """Types of node that belong to the span of the definition after them."""
    constructors: frozenset[str] = frozenset()
    """Names that make a method the constructor; `@define.constructor` does so too."""
    reports_errors = True
    """False if the grammar often fails on valid code, because of macros or language variants.

    Syntax errors are then reported only if they cover more than a quarter of the file.
    """

    needs_grammar = True
    """False if `expand` reads the whole file by itself, so that no syntax error matters."""

    deferred_roles: frozenset[str] = frozenset()
    """The roles or variants that no symbol, import or declaration depends on; see `DETAILS`.

    If there are any, a build leaves the facts for later. Not for a language with `shared_packages`.
    """

    def prepare(self, source: bytes) -> bytes:
        """The text to parse: `source`, with spaces in place of what the grammar cannot read."""
        return source

    def expand(self, node: Node, source: bytes) -> Iterable[Captured]:
        """The matches that an `@expand` stands for, each as its captures."""
        return ()

    def values(self, node: Node, source: bytes) -> list[Chain]:
        """The chains for the value of this expression."""
        found, _ = chains.read(node, source, self.value_shapes)
        return found

    def types(self, node: Node, source: bytes) -> list[Chain]:
        """The chains for a value of this type."""
        found, _ = chains.read(node, source, self.type_shapes)
        return [chains.as_instance(chain) for chain in found]

    def callees(self, node: Node, source: bytes) -> tuple[list[Chain], Node | None]:
        """The chains of a `@call`, and the node of the called name."""
        return chains.read(node, source, self.value_shapes)

    def mentions(self, node: Node, source: bytes) -> list[Chain]:
        """The chains of a `@use`, which is a value or else a type."""
        if node.type in self.value_shapes:
            return self.values(node, source)
        return self.types(node, source)

    def targets(self, node: Node, source: bytes) -> Iterable[tuple[str, Chain]]:
        """The names that a `@bind` binds, each with the steps that destructure the value."""
        return [(chains.word(node, source), ())]

    def expected(self, parameter: Node, position: int, source: bytes) -> list[Chain]:
        """The chains for a parameter without a type, going by where its function is passed."""
        return []

    def imports(self, node: Node, source: bytes) -> Iterable[Import]:
        """The imports in an `@import` node. If one has no `line`, it gets the node's."""
        return ()

    def name(self, node: Node, source: bytes) -> str:
        """The name of a definition, or the dotted name of a package."""
        return chains.word(node, source).replace("::", ".").replace("\\", ".")

    def kind(self, kind: str, node: Node, source: bytes) -> str | None:
        """Correct the KIND of a `@define.KIND`. None means that the node defines nothing."""
        return kind

    def accessors(self, node: Node, name: str, source: bytes) -> Iterable[Accessor]:
        """The members that are generated beside a field, or else inside a type."""
        return ()

    def docstring(self, node: Node, source: bytes) -> str:
        """The documentation inside a definition or a file. If empty, the comment above is used."""
        return ""

    def arity(self, parameters: Node, source: bytes) -> tuple[int, int]:
        """The fewest and the most arguments that a `@parameters` node takes."""
        if _OPTIONAL_OR_VARIADIC.search(source, parameters.start_byte, parameters.end_byte):
            return ANY_ARITY
        count = len(chains.named_children(parameters))
        return count, count

    # Looking a name up.

    shared_packages = False
    """Files of one package see each other's definitions. Package "" is a global namespace."""
    nested_packages = False
    """Code in package `a.b` also sees what `a` and the root define."""
    qualified_names = False
    """A name may start with a package that was never imported: `java.util.List`."""
    package_edges = True
    """Using a name from a shared package counts as importing the file that defines it."""
    headers: tuple[str, ...] = ()
    """The suffixes of header files, which are included whole, so nothing in them is private."""
    open_types = False
    """Types with the same qualified name are one type, as with partial and reopened classes."""
    implicit_self = False
    """A bare name may be a member of the enclosing type."""
    ignores_case = False
    """A function or type is also known by its name in lower case."""
    overloads = False
    """A base's method stays visible beside one of the same name that takes other arguments."""
    overriding = Overriding()
    """Which methods may take the place of which, when a call is dispatched."""
    methods_apart = False
    """Calling a name never means a variable of that name."""
    calls_properties = False
    """A property may also be called, as if it were a method."""
    merges_modules = False
    """Modules of one name are one: in a file, and among the files without imports or exports."""
    types_apart = False
    """A type and a variable can share a name, and are then unrelated."""
    defaults = False
    """Using a module as a value may mean its default export, which it binds to DEFAULT."""
    hoists = False
    """A variable belongs to its whole scope, and a file's statements run in order."""
    redeclares = False
    """Binding a name again makes a new variable, to which the earlier type does not apply."""
    containers: ClassVar[Mapping[str, Chain]] = {}
    """The methods of built-in containers, each with the steps from an element to its result."""
    protocols: ClassVar[Mapping[str, Chain]] = {}
    """The steps that CALL, INDEX or EACH mean on the project's objects, such as `__call__`."""

    def package(self, path: str, declared: str) -> str:
        """The shared package of a file, given its `@package`."""
        return declared

    def spellings(self, name: str) -> list[str]:
        """A file with deferred facts that uses this name has one of these among its words."""
        return [name]

    def prefer(self, path: str, paths: list[str]) -> list[str]:
        """Choose which of the files that define a name in a shared package `path` refers to."""
        return paths

    def locate(self, project: Project, path: str, imported: Import) -> Origin | None:
        """Where an import of the file at `path` leads; None for a library."""
        return None

    def submodule(self, project: Project, path: str, name: str) -> Origin | None:
        """Where a member of the module at `path` leads, if the module's text does not bind it."""
        return None

    def is_ambient(self, path: str) -> bool:
        """Whether a file's exports are declared in AMBIENT, for `unbound` to find."""
        return False

    def sees_ambient(self, project: Project, path: str) -> bool:
        """Whether a framework lets this file use such exports without importing them."""
        return False

    def unbound(self, project: Project, path: str, name: str) -> Origin | None:
        """Where a name leads that no visible scope binds; None for a built-in."""
        return None


@cache
def dialect_of(language: str) -> Dialect:
    folder = next(each.folder for each in LANGUAGES if each.name == language)
    dialect: Dialect = import_module(f"whydb.sources.code.languages.{folder}").DIALECT
    return dialect


def in_packages(project: Project, family: str, dotted: str) -> Origin | None:
    """Split a qualified name into the longest package that it starts with, and further steps."""
    parts = [part for part in dotted.split(".") if part]
    for length in range(len(parts), 0, -1):
        if project.has_package(family, package := ".".join(parts[:length])):
            return Origin(package=package, steps=tuple(parts[length:]))
    if parts and project.declaring(family, "", parts[0]):
        return Origin(package="", steps=tuple(parts))
    return None
