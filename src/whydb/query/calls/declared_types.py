"""What a type declares: its symbol, its bases and its members."""

from whydb.kinds import SymbolKind
from whydb.linking.units import Unit
from whydb.query.calls import values as v
from whydb.query.calls.resolver import CallResolver
from whydb.query.calls.values import Value, Values
from whydb.query.shared.reader import Reader
from whydb.storage.symbols import Span


class DeclaredTypes:
    """The types of one family of languages. A type is given as the value of its scope."""

    def __init__(self, reader: Reader, resolver: CallResolver) -> None:
        self.resolver = resolver
        self.rules = resolver.dialect.overriding
        self._reader = reader
        self._spans: dict[int, Span] = {}
        self._used_names: dict[Unit, set[str]] = {}

    def span(self, span_id: int) -> Span:
        if span_id not in self._spans:
            self._spans[span_id] = self._reader.index.symbols.get(span_id)
        return self._spans[span_id]

    def symbol_of(self, value: Value) -> Span | None:
        """None for what has no name, such as an object literal."""
        span_id = value.span()
        return None if span_id is None else self.span(span_id)

    def lineage(self, type_: Value) -> Values:
        """A type, and the bases that it declares, as far as they are the project's."""
        return [each for each in self.resolver.lineage(type_) if each.unit]

    def members(self, type_: Value, name: str) -> Values:
        """The symbols that a type itself has under a name."""
        found = [x for x in self.resolver.own(type_, name, v.CALLED) if x.span() is not None]
        if found and (symbol := self.symbol_of(type_)) and symbol.kind is SymbolKind.STRUCT:
            return [each for each in found if each.kind != v.VARIABLE]  # A field is no method.
        return found

    def has_foreign_base(self, type_: Value) -> bool:
        return any(base.unit is None for base in self.resolver.lineage(type_))

    def names_used_by(self, unit: Unit) -> set[str]:
        if unit not in self._used_names:
            self._used_names[unit] = unit.used_names()
        return self._used_names[unit]

    def is_interface(self, type_: Value) -> bool:
        symbol = self.symbol_of(type_)
        return symbol is not None and symbol.kind is SymbolKind.INTERFACE

    def is_structural(self, type_: Value) -> bool:
        mark, symbol = self.rules.structural, self.symbol_of(type_)
        return bool(mark and symbol and mark.search(symbol.signature))
