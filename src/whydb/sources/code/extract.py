"""Gather a file's symbols and facts in one pass over its matches, whatever the language.

Each role of a match has a handler here. docs/languages.md explains the roles.
"""

from collections import Counter
from collections.abc import Callable

from whydb import limits
from whydb.kinds import VALUE_KINDS, SymbolKind
from whydb.sources.code import facts as f
from whydb.sources.code.captures import Match, first_capture
from whydb.sources.code.chains import named_children, type_arguments, word
from whydb.sources.code.dialect import Dialect
from whydb.sources.code.facts import ANY_ARITY, NO_SYMBOL, Call, Chain, Facts, Import
from whydb.sources.code.outline import Outline
from whydb.sources.code.scopes import Scopes
from whydb.sources.code.syntax import first_line
from whydb.sources.files.text import Flaw

_MAX_SYMBOLS = limits.PARTS_PER_FILE // 2  # The other half is left for chunks.
_CONSTRUCTOR = "constructor"  # The one `@define.KIND` that is not a `SymbolKind`: it is a method.
# A variable in any other scope is local, and gets no symbol.
_SCOPES_WITH_VARIABLE_SYMBOLS = frozenset({f.FILE, f.NAMESPACE, f.MODULE, f.TYPE, f.EXTENSION})
_SCOPES_WITH_FIELDS = f.TYPES - {f.OBJECT}
# A definition of any other kind opens the scope of a type.
_SCOPE_OF_KIND = {
    SymbolKind.FUNCTION: f.FUNCTION,
    SymbolKind.MACRO: f.FUNCTION,
    SymbolKind.PROTOTYPE: f.FUNCTION,
    SymbolKind.METHOD: f.METHOD,
    SymbolKind.PROPERTY: f.PROPERTY,
    SymbolKind.MODULE: f.MODULE,
}
_RECEIVER_CHAINS: dict[str, Chain] = {"self": (f.SELF,), "class": (f.SELF, f.CLASS)}


class Extractor:
    def __init__(self, dialect: Dialect, source: bytes, outline: Outline) -> None:
        self.flaws: list[Flaw] = []
        self._dialect = dialect
        self._source = source
        self._outline = outline
        self._scopes = Scopes()
        self._calls: list[Call] = []
        self._uses: dict[tuple[str, int], Call] = {}  # By chain and enclosing symbol.
        self._imports: list[Import] = []
        self._exports: list[str] = []
        self._private: list[str] = []
        # The offsets of the names that are already defined or bound: the first pattern wins.
        self._claimed_names: set[int] = set()
        self._extension_start = 0  # Of the latest block. Several blocks share a scope.
        self._parameter_counts: Counter[int] = Counter()  # By scope.
        self._generic_positions: dict[int, dict[str, int]] = {}  # By scope and name.
        self._handlers: dict[str, Callable[[Match], None]] = {
            "define": self._define,
            "namespace": self._namespace,
            "extend": self._extend,
            "package": self._package,
            "inline": self._inline,
            "scope": self._scope,
            "branch": self._branch,
            "import": self._import,
            "base": self._base,
            "generic": self._generic,
            "given": self._given,
            "bind": self._variable,
            "assign": self._variable,
            "field": self._field,
            "narrow": self._narrow,
            "returns": self._returns,
            "return": self._return,
            "call": self._call,
            "use": self._use,
            "export": self._export,
            "private": self._make_private,
        }

    def run(self, matches: list[Match]) -> Facts:
        scopes = self._scopes
        for match in matches:
            if match.start >= scopes.end:
                scopes.advance(match.start)
            if scopes.depth <= limits.NESTING:
                self._handlers[match.role](match)
            else:
                message = f"Code nested more than {limits.NESTING} deep is not mapped."
                self._report_once(match, message)
        return Facts(
            scopes=tuple(scopes.all),
            bindings=scopes.bindings(),
            calls=tuple(self._calls),
            uses=tuple(self._uses.values()),
            imports=tuple(self._imports),
            exports=tuple(self._exports),
            private=tuple(self._private),
        )

    def _report_once(self, match: Match, message: str) -> None:
        if all(flaw.message != message for flaw in self.flaws):
            self.flaws.append(Flaw(first_line(match.node), message))

    def _define(self, match: Match) -> None:
        name_node = first_capture(match.captures, "name")
        if name_node is None or name_node.start_byte in self._claimed_names or name_node.is_missing:
            return
        kind = self._dialect.kind(match.variant, match.node, self._source)
        if kind is None:
            return
        self._claimed_names.add(name_node.start_byte)
        name = self._dialect.name(name_node, self._source)
        if "owner" in match.captures:
            self._extend(match)
        symbols_before = len(self._outline.symbols)
        if kind == _CONSTRUCTOR:
            self._open_definition(match, name, SymbolKind.METHOD, marked_constructor=True)
        elif kind in VALUE_KINDS:
            self._define_variable(match, name, SymbolKind(kind), at=name_node.end_byte)
        elif kind == SymbolKind.FUNCTION and self._scopes.kind in (f.TYPE, f.EXTENSION):
            self._open_definition(match, name, SymbolKind.METHOD)
        else:
            self._open_definition(match, name, SymbolKind(kind))
        if self._scopes.kind in _SCOPES_WITH_FIELDS and len(self._outline.symbols) > symbols_before:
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
            symbol = self._add_symbol(match, name, SymbolKind.CONSTANT if name.isupper() else kind)
        self._bind_value(match, self._scopes.current, name, at=at, symbol=symbol)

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
        self._bind_value(match, scopes.current, type_meaning, at=match.start)

    def _add_symbol(self, match: Match, name: str, kind: SymbolKind) -> int:
        """Return the new symbol's position, or NO_SYMBOL if the file has too many."""
        if len(self._outline.symbols) >= _MAX_SYMBOLS:
            self._report_once(match, f"Only the first {_MAX_SYMBOLS:,} symbols are mapped.")
            return NO_SYMBOL
        dotted_name = self._scopes.prefix + name
        symbol = self._outline.add(
            name=dotted_name,
            kind=kind,
            node=match.node,
            name_node=match.captures["name"][0],
            body=first_capture(match.captures, "body"),
        )
        self._scopes.enter_symbol(symbol, dotted_name, match.node.end_byte)
        return symbol

    def _extend(self, match: Match) -> None:
        owners = self._dialect.types(match.captures["owner"][0], self._source)
        owner, scopes = owners[0] if owners else (f.UNKNOWN,), self._scopes
        outside, start, end = scopes.current, match.start, match.node.end_byte
        if match.role == "extend":
            scopes.absorb(match.node)
        scopes.enter_extension(owner, match.node, in_full=self._dialect.open_types)
        self._extension_start = start
        if any(step.startswith(f.GIVEN) for step in owner):
            scopes.bind(
                scopes.current, f.EXTENDED, f.DECLARED, owner, link=outside, at=start, until=end
            )

    def _namespace(self, match: Match) -> None:
        name_node = first_capture(match.captures, "name")
        name = self._dialect.name(name_node, self._source) if name_node else ""
        self._scopes.open_namespace(name, match.node)

    def _package(self, match: Match) -> None:
        self._scopes.set_package(self._dialect.name(match.node, self._source))

    def _inline(self, match: Match) -> None:
        """What a block defines belongs to the type around it."""
        if (owner := self._scopes.nearest(f.TYPES)) is not None:
            self._scopes.absorb(match.node)
            self._scopes.reenter(owner, match.node)

    def _scope(self, match: Match) -> None:
        if self._scopes.open(match.variant or f.BLOCK, match.node):
            type_meaning = f.BASE if match.variant == f.TYPE else f.RETURNS
            self._bind_value(match, self._scopes.current, type_meaning, at=match.start)

    def _branch(self, match: Match) -> None:
        self._scopes.enter_branch(match.node.end_byte)

    def _import(self, match: Match) -> None:
        scopes = self._scopes
        for imported in self._dialect.imports(match.node, self._source):
            if imported.alias:
                link = len(self._imports)
                scopes.bind(scopes.current, imported.alias, f.IMPORTED, link=link, at=match.start)
            self._imports.append(imported._replace(line=imported.line or first_line(match.node)))

    def _base(self, match: Match) -> None:
        scopes = self._scopes
        scope = scopes.nearest(f.TYPES)
        if scope is None:
            return
        if match.variant == "outer":
            scope = scopes.all[scope].parent
        if scopes.all[scope].kind not in f.TYPES:
            return
        read = self._dialect.values if match.variant == "value" else self._dialect.types
        for chain in read(match.node, self._source):
            scopes.bind(scope, f.BASE, f.DECLARED, chain, link=scope, at=match.start)

    def _returns(self, match: Match) -> None:
        scope = self._scopes.nearest(f.FUNCTIONS)
        if scope is None:
            return
        for chain in self._dialect.types(match.node, self._source):
            self._scopes.bind(scope, f.RETURNS, f.DECLARED, chain, link=scope, at=match.start)

    def _generic(self, match: Match) -> None:
        scope = self._scopes.current
        name = word(match.node, self._source)
        _, bounds, _ = self._read_value(match)
        positions = self._generic_positions.setdefault(scope, {})
        position = positions.setdefault(name, len(positions))
        at = match.start  # A `where` clause also bounds what is written before it.
        if self._scopes.kind in f.FUNCTIONS:
            at = self._scopes.all[scope].start
        elif self._scopes.kind == f.EXTENSION:
            at = self._extension_start
        for chain in bounds or [(f.UNKNOWN,)]:
            self._scopes.bind(scope, name, f.ASSIGNED, chain, link=scope, at=at, position=position)

    def _given(self, match: Match) -> None:
        scopes = self._scopes
        for position, argument in enumerate(type_arguments(match.node)):
            for chain in self._dialect.types(argument, self._source):
                if chain[0] not in (f.UNKNOWN, f.LIBRARY):
                    scopes.bind(
                        f.FILE_SCOPE,
                        f.given(match.start),
                        f.DECLARED,
                        chain,
                        link=scopes.current,
                        at=argument.end_byte,
                        position=position,
                    )

    def _variable(self, match: Match) -> None:
        if match.start in self._claimed_names:
            return
        self._claimed_names.add(match.start)
        if match.variant in ("parameter", "remaining"):
            self._parameter(match)
            return
        scopes = self._scopes
        for name, steps in self._dialect.targets(match.node, self._source):
            scope = scopes.assignment_scope(name) if match.role == "assign" else scopes.current
            self._bind_value(match, scope, name, at=match.node.end_byte, steps=steps)

    def _parameter(self, match: Match) -> None:
        """One without a type has the type that its function is expected to take."""
        scopes = self._scopes
        function, at = scopes.current, match.node.end_byte
        position = self._parameter_counts[function]
        self._parameter_counts[function] += 1
        expected = []
        if "type" not in match.captures and match.variant != "remaining":
            expected = self._dialect.expected(match.node, position, self._source)
        targets = list(self._dialect.targets(match.node, self._source))
        if "type" in match.captures and all(steps for _, steps in targets):
            targets.append((f.parameter(position), ()))  # It is taken apart, and has no name.
        for name, steps in targets:
            outside = scopes.all[function].parent
            for chain in expected:
                scopes.bind(function, name, f.ASSIGNED, chain + steps, link=outside, at=at)
            if not expected:
                place = f.REMAINING if match.variant == "remaining" else position
                place = f.NO_POSITION if steps else place
                self._bind_value(match, function, name, at=at, steps=steps, position=place)

    def _field(self, match: Match) -> None:
        owner = self._scopes.nearest(_SCOPES_WITH_FIELDS)
        if owner is None:
            return
        for name, steps in self._dialect.targets(match.node, self._source):
            self._bind_value(match, owner, name, at=match.node.end_byte, steps=steps)

    def _narrow(self, match: Match) -> None:
        block = first_capture(match.captures, "within")
        before = first_capture(match.captures, "after") or match.node
        at = block.start_byte if block else before.end_byte
        until = block.end_byte if block else None
        scope = self._scopes.current
        name = word(match.node, self._source)
        _, chains, _ = self._read_value(match)
        for chain in chains:
            self._scopes.bind(scope, name, f.NARROWED, chain, link=scope, at=at, until=until)

    def _return(self, match: Match) -> None:
        scopes = self._scopes
        function = scopes.nearest(f.FUNCTIONS)
        if function is None or scopes.declares_result(function):
            return
        at = match.start + 1
        for chain in self._dialect.values(match.node, self._source):
            scopes.bind(function, f.RETURNS, f.ASSIGNED, chain, link=scopes.current, at=at)

    def _read_value(self, match: Match) -> tuple[int, list[Chain], int]:
        """Read a match's `@type`, `@value` or `@each`.

        Return the kind of binding that it makes, its chains, and the offset at which the value's
        expression ends, which is 0 if it has none.
        """
        if match.role == "bind" and match.variant in _RECEIVER_CHAINS:
            return f.DECLARED, [_RECEIVER_CHAINS[match.variant]], 0
        declared: list[Chain] = []
        for node in match.captures.get("type", ()):
            declared += self._dialect.types(node, self._source)
        value = first_capture(match.captures, "value")
        # A dialect gives no chain for the type `var` or `auto`, and then the value decides.
        if declared:
            return f.DECLARED, declared, value.end_byte if value else 0
        if value:
            return f.ASSIGNED, self._dialect.values(value, self._source), value.end_byte
        if iterated := first_capture(match.captures, "each"):
            elements = [(*chain, f.EACH) for chain in self._dialect.values(iterated, self._source)]
            return f.ASSIGNED, elements, iterated.end_byte
        return f.OPAQUE, [], 0

    def _bind_value(
        self,
        match: Match,
        scope: int,
        name: str,
        *,
        at: int,
        symbol: int = NO_SYMBOL,
        steps: Chain = (),
        position: int = f.NO_POSITION,
    ) -> None:
        """Bind a name to the match's type or value, followed by `steps`."""
        scopes = self._scopes
        kind, chains, value_end = self._read_value(match)
        at = max(at, value_end)  # In `x = x.next`, the right side means the earlier `x`.
        for chain in chains:
            scopes.bind(
                scope,
                name,
                kind,
                chain + steps,
                link=scopes.current,
                at=at,
                symbol=symbol,
                position=position,
            )
        if not chains and f.is_name(name):
            scopes.bind(scope, name, kind, link=scopes.current, at=at, symbol=symbol)

    def _call(self, match: Match) -> None:
        if match.variant == "maybe" and self._scopes.is_variable(word(match.node, self._source)):
            return
        chains, name_node = self._dialect.callees(match.node, self._source)
        line = first_line(name_node or match.node)
        for chain in chains:
            if match.variant:  # The node is only what is called, so the chain lacks its last step.
                chain += (f.INSTANCE if match.variant == "new" else f.CALL,)
            calls_a_name = len(chain) > 1 and f.is_name(chain[-2])
            if calls_a_name and chain[-1] in (f.CALL, f.INSTANCE):  # Unlike `Some(name)`.
                self._calls.append(self._call_record(match, chain, line))

    def _use(self, match: Match) -> None:
        line = first_line(match.node)
        for chain in self._dialect.mentions(match.node, self._source):
            use = self._call_record(match, chain, line)
            if f.last_name(use.chain):
                self._uses.setdefault((use.chain, use.symbol), use)

    def _call_record(self, match: Match, chain: Chain, line: int) -> Call:
        count = f.NOT_COUNTED
        if arguments := first_capture(match.captures, "arguments"):
            count = len(named_children(arguments))
        scopes = self._scopes
        # Positional, because keywords are slower and this runs for every name in a file.
        return Call(" ".join(chain), line, match.start, scopes.current, scopes.symbol, count)

    def _export(self, match: Match) -> None:
        self._exports += self._target_names(match)

    def _make_private(self, match: Match) -> None:
        self._private += self._target_names(match)

    def _target_names(self, match: Match) -> list[str]:
        return [name for name, _ in self._dialect.targets(match.node, self._source)]
