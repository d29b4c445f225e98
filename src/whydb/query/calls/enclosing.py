"""Find the functions around a nested definition: a change inside a function is a change to it."""

from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS, SymbolKind
from whydb.query.calls.graph import graph_of
from whydb.query.shared.reader import Reader
from whydb.refs import Location
from whydb.sources.code import facts as f
from whydb.storage.symbols import Span

_FUNCTION_KINDS = CALLABLE_KINDS | {SymbolKind.PROPERTY}


def functions_around(reader: Reader, symbol: Location) -> list[Location]:
    """The innermost first. A variable counts if it holds a function: `f = memo(() => {…})`."""
    symbols = reader.index.symbols
    found: dict[Location, None] = {}
    for inner in symbols.definitions(symbol) if "." in symbol.name else ():
        for outer in _definitions_around(reader, inner):
            is_function = outer.kind in _FUNCTION_KINDS or (
                outer.kind in VALUE_KINDS and _is_in_a_function(reader, inner)
            )
            if is_function and (whole := symbols.find(outer.path, outer.name)):
                found[whole] = None
    return list(found)


def with_functions_around(reader: Reader, span_ids: set[int]) -> set[int]:
    symbols = reader.index.symbols
    return span_ids | {
        definition.id
        for span in symbols.with_ids(span_ids)
        for outer in functions_around(reader, span.location)
        for definition in symbols.definitions(outer)
    }


def _definitions_around(reader: Reader, inner: Span) -> list[Span]:
    """A name alone does not tell: `Reply.prototype.send` lies outside the function `Reply`."""
    found, name = [], inner.parent
    while name:
        namesakes = reader.index.symbols.definitions(inner.location._replace(name=name, line=0))
        found += [x for x in namesakes if x.line <= inner.line and inner.end_line <= x.end_line]
        name = name.rpartition(".")[0]
    return found


def _is_in_a_function(reader: Reader, inner: Span) -> bool:
    return any(
        unit.scopes[scope].kind in f.FUNCTIONS
        for _, unit, binding in graph_of(reader).definitions({inner.id})
        for scope in unit.outward(binding.scope)
    )
