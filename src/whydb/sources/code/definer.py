"""Turn definitions into symbols, and open the scopes of definitions and blocks."""

from collections.abc import Callable

from whydb import limits
from whydb.kinds import VALUE_KINDS, SymbolKind
from whydb.sources.code import facts as f
from whydb.sources.code.binder import SCOPES_WITH_FIELDS, Binder
from whydb.sources.code.captures import Match, first_capture
from whydb.sources.code.dialect import Dialect
from whydb.sources.code.facts import ANY_ARITY, NO_SYMBOL
from whydb.sources.code.outline import Outline
from whydb.sources.code.scopes import Scopes

_MAX_SYMBOLS = limits.PARTS_PER_FILE // 2  # The other half is left for chunks.
_CONSTRUCTOR = "constructor"  # The one `@define.KIND` that is not a `SymbolKind`: it is a method.
# A variable in any other scope is local, and gets no symbol.
_SCOPES_WITH_VARIABLE_SYMBOLS = frozenset({f.FILE, f.NAMESPACE, f.MODULE, f.TYPE, f.EXTENSION})
# A definition of any other kind opens the scope of a type.
_SCOPE_OF_KIND = {
    SymbolKind.FUNCTION: f.FUNCTION,
    SymbolKind.MACRO: f.FUNCTION,
    SymbolKind.PROTOTYPE: f.FUNCTION,
    SymbolKind.METHOD: f.METHOD,
    SymbolKind.PROPERTY: f.PROPERTY,
    SymbolKind.MODULE: f.MODULE,
}


class Definer:
    """The handlers of the roles that make a symbol or a scope. `report` records a flaw."""

    def __init__(
        self,
        dialect: Dialect,
        source: bytes,
        *,
        outline: Outline,
        scopes: Scopes,
        binder: Binder,
        report: Callable[[Match, str], None],
    ) -> None:
        self._dialect = dialect
        self._source = source
        self._outline = outline
        self._scopes = scopes
        self._binder = binder
        self._report = report
        # By the node of a variable's value, the prefix of that variable's name. In `a = b = 1`,
        # the value defines `b`, which stands beside `a`. In `a, b = pair`, the same node does.
        self._prefixes_of_values: dict[int, str] = {}

    def define(self, match: Match) -> None:
        name_node = first_capture(match.captures, "name")
        if (
            name_node is None
            or name_node.start_byte in self._binder.claimed_names
            or name_node.is_missing
        ):
            return
        kind = self._dialect.kind(match.variant, match.node, self._source)
        if kind is None:
            return
        self._binder.claimed_names.add(name_node.start_byte)
        name = self._dialect.name(name_node, self._source)
        if "owner" in match.captures:
            self.extend(match)
        symbols_before = len(self._outline.symbols)
        if kind == _CONSTRUCTOR:
            self._open_definition(match, name, SymbolKind.METHOD, marked_constructor=True)
        elif kind in VALUE_KINDS:
            self._define_variable(match, name, SymbolKind(kind), at=name_node.end_byte)
        elif kind == SymbolKind.FUNCTION and self._scopes.kind in (f.TYPE, f.EXTENSION):
            self._open_definition(match, name, SymbolKind.METHOD)
        else:
            self._open_definition(match, name, SymbolKind(kind))
        if self._scopes.kind in SCOPES_WITH_FIELDS and len(self._outline.symbols) > symbols_before:
            symbol = symbols_before if kind in VALUE_KINDS else NO_SYMBOL
            self._add_accessors(match, name, symbol)

    def _add_accessors(self, match: Match, name: str, symbol: int) -> None:
        scopes, at = self._scopes, match.start
        for accessor in self._dialect.accessors(match.node, name, self._source):
            scope = scopes.add_closed(accessor.name, match.node, symbol, accessor.arguments)
            scopes.bind(scopes.current, accessor.name, f.DEFINED, link=scope, at=at, symbol=symbol)
            if accessor.result:
                scopes.bind(scope, f.RETURNS, f.DECLARED, accessor.result, link=scope, at=at)

    def _define_variable(self, match: Match, name: str, kind: SymbolKind, at: int) -> None:
        symbol = NO_SYMBOL
        if self._scopes.kind in _SCOPES_WITH_VARIABLE_SYMBOLS:
            value = first_capture(match.captures, "value") or match.node
            self._prefixes_of_values[value.id] = self._prefix_of(match)
            symbol = self._add_symbol(match, name, SymbolKind.CONSTANT if name.isupper() else kind)
        self._binder.bind_value(match, self._scopes.current, name, at=at, symbol=symbol)

    def _open_definition(
        self, match: Match, name: str, kind: SymbolKind, marked_constructor: bool = False
    ) -> None:
        """Add a function, type or module: its symbol, the binding of its name, and its scope."""
        scopes = self._scopes
        symbol = self._add_symbol(match, name, kind)

        if kind is SymbolKind.MODULE and self._dialect.merges_modules:
            *outer_names, name = name.split(".")  # `namespace A.B` also opens `A`.
            for outer in filter(None, outer_names):
                scopes.bind(scopes.current, outer, f.DEFINED, link=len(scopes.all), at=match.start)
                scopes.open(f.MODULE, match.node, name=outer)
            name = name or f.UNKNOWN

        # A constructor that is named after its type must not hide that type.
        bound_names = [] if marked_constructor else [name]
        if self._dialect.ignores_case and name != name.lower():
            bound_names.append(name.lower())
        is_constructor = marked_constructor or name in self._dialect.constructors
        if is_constructor and scopes.kind in f.TYPES:
            bound_names.append(f.NEW)
        new_scope = len(scopes.all)
        for bound in bound_names:
            scopes.bind(
                scopes.current, bound, f.DEFINED, link=new_scope, at=match.start, symbol=symbol
            )

        parameters = first_capture(match.captures, "parameters")
        arity = self._dialect.arity(parameters, self._source) if parameters else ANY_ARITY
        scope_kind = _SCOPE_OF_KIND.get(kind, f.TYPE)
        if scope_kind == f.MODULE and self._dialect.open_types:  # It can be mixed into a class.
            scope_kind = f.TYPE
        scope_node = first_capture(match.captures, "scope") or match.node
        scopes.open(scope_kind, scope_node, name=name, symbol=symbol, arity=arity)
        if body := first_capture(match.captures, "body"):
            scopes.absorb(body)
        type_meaning = f.RETURNS if scope_kind in f.FUNCTIONS else f.BASE
        self._binder.bind_value(match, scopes.current, type_meaning, at=match.start)

    def _add_symbol(self, match: Match, name: str, kind: SymbolKind) -> int:
        """Return the new symbol's position, or NO_SYMBOL if the file has too many."""
        if len(self._outline.symbols) >= _MAX_SYMBOLS:
            self._report(match, f"Only the first {_MAX_SYMBOLS:,} symbols are mapped.")
            return NO_SYMBOL
        dotted_name = self._prefix_of(match) + name
        symbol = self._outline.add(
            name=dotted_name,
            kind=kind,
            node=match.node,
            name_node=match.captures["name"][0],
            body=first_capture(match.captures, "body"),
        )
        self._scopes.enter_symbol(symbol, dotted_name, match.node.end_byte)
        return symbol

    def _prefix_of(self, match: Match) -> str:
        is_assignment = "assignment" in match.node.type
        chained = self._prefixes_of_values.get(match.node.id) if is_assignment else None
        return self._scopes.prefix if chained is None else chained

    def extend(self, match: Match) -> None:
        owners = self._dialect.types(match.captures["owner"][0], self._source)
        owner, scopes = owners[0] if owners else (f.UNKNOWN,), self._scopes
        outside, start, end = scopes.current, match.start, match.node.end_byte
        if match.role == "extend":
            scopes.absorb(match.node)
        scopes.enter_extension(owner, match.node, in_full=self._dialect.open_types)
        self._binder.extension_start = start
        if any(step.startswith(f.GIVEN) for step in owner):
            scopes.bind(
                scopes.current, f.EXTENDED, f.DECLARED, owner, link=outside, at=start, until=end
            )

    def namespace(self, match: Match) -> None:
        name_node = first_capture(match.captures, "name")
        name = self._dialect.name(name_node, self._source) if name_node else ""
        self._scopes.open_namespace(name, match.node)

    def package(self, match: Match) -> None:
        self._scopes.set_package(self._dialect.name(match.node, self._source))

    def inline(self, match: Match) -> None:
        """What a block defines belongs to the type around it."""
        if (owner := self._scopes.nearest(f.TYPES)) is not None:
            self._scopes.absorb(match.node)
            self._scopes.reenter(owner, match.node)

    def scope(self, match: Match) -> None:
        if self._scopes.open(match.variant or f.BLOCK, match.node):
            type_meaning = f.BASE if match.variant == f.TYPE else f.RETURNS
            self._binder.bind_value(match, self._scopes.current, type_meaning, at=match.start)
