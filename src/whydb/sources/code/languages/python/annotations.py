"""Read a type annotation as chains. Python's own parser does it, since many are strings."""

import ast
import warnings
from functools import lru_cache

from whydb.sources.code import facts as f
from whydb.sources.code.facts import Chain

_MAX_CHARACTERS = 400
_UNKNOWN: list[Chain] = [(f.UNKNOWN,)]
_ANYTHING = {"Any", "object"}
_NO_TYPE = {"TypeAlias", "Final", "ClassVar", "Generic", "Protocol", "ABC"}
_TRANSPARENT = {
    "Annotated",
    "Awaitable",
    "ClassVar",
    "Final",
    "NotRequired",
    "Optional",
    "Required",
}
# These two sets are in lower case, so that they match both `list` and `typing.List`.
_MANY = {
    "list",
    "set",
    "frozenset",
    "deque",
    "abstractset",
    "mutableset",
    "weakset",
    "collection",
    "sequence",
    "mutablesequence",
    "iterable",
    "iterator",
    "generator",
    "asynciterable",
    "asynciterator",
    "asyncgenerator",
    "contextmanager",
}
_MAPPINGS = {"dict", "defaultdict", "ordereddict", "mapping", "mutablemapping", "chainmap"}


@lru_cache(maxsize=4096)
def read_annotation(text: str) -> list[Chain]:
    # The bound on length also bounds the recursion below.
    if len(text) > _MAX_CHARACTERS:
        return _UNKNOWN
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(ast.parse(f"({text}\n)", mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _UNKNOWN


def _read(node: ast.expr) -> list[Chain]:
    match node:
        case ast.Constant(value=str(text)):
            return read_annotation(text)
        case ast.Constant():
            return []
        case ast.BinOp(left=left, right=right):
            return _read(left) + _read(right)
        case ast.Tuple(elts=members):
            return [chain for member in members for chain in _read(member)]
        case ast.Subscript(value=generic, slice=inner):
            return _generic(generic, inner.elts if isinstance(inner, ast.Tuple) else [inner])
    path = _dotted_name(node)
    name = path[-1]
    if name in _ANYTHING:
        return _UNKNOWN
    if name in _NO_TYPE:
        return []
    return [(f.SELF,)] if name == "Self" else [(*path, f.INSTANCE)]


def _generic(generic: ast.expr, arguments: list[ast.expr]) -> list[Chain]:
    name = _dotted_name(generic)[-1]
    if not arguments:
        return _read(generic)
    if name in _TRANSPARENT:
        return _read(arguments[0])
    if name == "Union":
        return [chain for argument in arguments for chain in _read(argument)]
    if name == "Coroutine":
        return _read(arguments[-1])
    if name == "Callable":
        return _wrapped(arguments[-1], f.FACTORY)
    name = name.lower()
    if name == "type":
        return _wrapped(arguments[0], f.CLASS)
    if name in _MAPPINGS:
        return _wrapped(arguments[-1], f.MAPPING)
    any_length = isinstance(arguments[-1], ast.Constant) and arguments[-1].value is ...
    if name in _MANY or (name == "tuple" and any_length):
        return _wrapped(arguments[0], f.MANY)
    if name == "tuple":
        return [chain for i, each in enumerate(arguments) for chain in _wrapped(each, f.slot(i))]
    return _read(generic)


def _wrapped(node: ast.expr, step: str) -> list[Chain]:
    """The chains of a type argument, each followed by the step to its container."""
    return [(*chain, step) for chain in _read(node) or _UNKNOWN]


def _dotted_name(node: ast.expr) -> Chain:
    steps: Chain = ()
    while isinstance(node, ast.Attribute):
        steps = (node.attr, *steps)
        node = node.value
    return (node.id if isinstance(node, ast.Name) else f.UNKNOWN, *steps)
