"""Sweep a file's matches once, and gather its symbols and facts. Knows no language."""

from collections.abc import Callable

from whydb import limits
from whydb.sources.code import facts as f
from whydb.sources.code.captures import Match, one
from whydb.sources.code.chains import word
from whydb.sources.code.dialect import Dialect
from whydb.sources.code.facts import Call, Chain, Facts, Import
from whydb.sources.code.outline import Outline
from whydb.sources.code.scopes import Scopes
from whydb.sources.files.text import Flaw

_MOST_SYMBOLS = limits.PARTS_PER_FILE // 2  # The other half is left for chunks.
_VARIABLES = frozenset({"variable", "constant", "field"})
_HOLDING_SYMBOLS = frozenset({f.FILE, f.NAMESPACE, f.MODULE, f.TYPE, f.EXTENSION})
_SCOPE_OF_KIND = {
    **dict.fromkeys(("function", "macro", "prototype"), f.FUNCTION),
    **dict.fromkeys(("method", "constructor"), f.METHOD),
    "property": f.PROPERTY,
    "module": f.MODULE,
}  # Any other kind is a type.


class Extractor:
    def __init__(self, dialect: Dialect, source: bytes, outline: Outline) -> None:
        self.flaws: list[Flaw] = []
        self._dialect = dialect
        self._source = source
        self._outline = outline
        self._scopes = Scopes()
        self._calls: list[Call] = []
        self._uses: dict[tuple[str, int], Call] = {}
        self._imports: list[Import] = []
        self._listed: dict[str, list[str]] = {"export": [], "private": []}
        self._bound: set[int] = set()  # Where the names start that a pattern has taken.
        self._handlers: dict[str, Callable[[Match], None]] = {
            **dict.fromkeys(("bind", "assign", "field"), self._variable),
            **dict.fromkeys(("call", "use"), self._call),
            **dict.fromkeys(("export", "private"), self._list),
            "define": self._define,
            "namespace": self._namespace,
            "package": self._package,
            "extend": self._extend,
            "scope": self._scope,
            "branch": lambda match: self._scopes.branch(match.node.end_byte),
            "import": self._import,
            "base": lambda match: self._declare(match, f.BASE, f.TYPES),
            "returns": lambda match: self._declare(match, f.RETURNS, f.FUNCTIONS),
            "generic": self._generic,
            "narrow": self._narrow,
            "return": self._return,
        }

    def run(self, matches: list[Match]) -> Facts:
        scopes, handlers = self._scopes, self._handlers
        for match in matches:
            if match.start >= scopes.end:
                scopes.advance(match.start)
            if scopes.depth <= limits.NESTING:
                handlers[match.role](match)
            else:
                self._flaw(match, f"Code nested more than {limits.NESTING} deep is not mapped.")
        return Facts(
            tuple(self._scopes.all),
            self._scopes.bindings(),
            tuple(self._calls),
            tuple(self._uses.values()),
            tuple(self._imports),
            tuple(self._listed["export"]),
            tuple(self._listed["private"]),
        )

    def _flaw(self, match: Match, message: str) -> None:
        if all(flaw.message != message for flaw in self.flaws):
            self.flaws.append(Flaw(match.node.start_point[0] + 1, message))

    def _define(self, match: Match) -> None:
        scopes, node, named = self._scopes, match.node, one(match.captures, "name")
        if named is None or named.start_byte in self._bound or named.is_missing:
            return
        kind = self._dialect.kind(match.variant, node, self._source)
        if kind is None:
            return
        self._bound.add(named.start_byte)
        name = self._dialect.name(named, self._source)
        if "owner" in match.captures:
            self._extend(match)
        if kind in _VARIABLES:
            symbol = -1
            if scopes.kind in _HOLDING_SYMBOLS:
                symbol = self._symbol(match, name, "constant" if name.isupper() else kind)
            self._bind(match, scopes.current, name, named.end_byte, symbol)
            return
        if kind == "function" and scopes.kind in (f.TYPE, f.EXTENSION):
            kind = "method"
        self._open_definition(match, name, kind)

    def _open_definition(self, match: Match, name: str, kind: str) -> None:
        scopes, captures = self._scopes, match.captures
        constructs = kind == "constructor" or name in self._dialect.constructors
        symbol = self._symbol(match, name, "method" if kind == "constructor" else kind)
        outer = scopes.current
        # A constructor that is named after its type must not hide that type.
        names = [] if kind == "constructor" else [name]
        for each in [*names, f.NEW] if constructs and scopes.kind in f.TYPES else names:
            scopes.bind(outer, each, f.DEFINED, "", len(scopes.all), match.start, symbol)
        parameters = one(captures, "parameters")
        arity = self._dialect.arity(parameters, self._source) if parameters else (0, -1)
        scope_kind = _SCOPE_OF_KIND.get(kind, f.TYPE)
        if scope_kind == f.MODULE and self._dialect.open_types:  # It can be mixed into a class.
            scope_kind = f.TYPE
        scopes.open(scope_kind, one(captures, "scope") or match.node, name, symbol, arity)
        if body := one(captures, "body"):
            scopes.absorb(body)
        result = f.RETURNS if scope_kind in f.FUNCTIONS else f.BASE
        self._bind(match, scopes.current, result, match.start)

    def _symbol(self, match: Match, name: str, kind: str) -> int:
        if len(self._outline.symbols) >= _MOST_SYMBOLS:
            self._flaw(match, f"Only the first {_MOST_SYMBOLS:,} symbols are mapped.")
            return -1
        dotted = self._scopes.prefix + name
        named, body = match.captures["name"][0], one(match.captures, "body")
        symbol = self._outline.add(dotted, kind, match.node, named, body)
        self._scopes.enter_symbol(symbol, dotted, match.node.end_byte)
        return symbol

    def _extend(self, match: Match) -> None:
        owners = self._dialect.types(match.captures["owner"][0], self._source)
        self._scopes.extend(owners[0] if owners else (f.UNKNOWN,), match.node)

    def _namespace(self, match: Match) -> None:
        named = one(match.captures, "name")
        name = self._dialect.name(named, self._source) if named else ""
        self._scopes.open_namespace(name, match.node)

    def _package(self, match: Match) -> None:
        self._scopes.set_package(self._dialect.name(match.node, self._source))

    def _scope(self, match: Match) -> None:
        if self._scopes.open(match.variant or f.BLOCK, match.node):
            result = f.BASE if match.variant == f.TYPE else f.RETURNS
            self._bind(match, self._scopes.current, result, match.start)

    def _import(self, match: Match) -> None:
        scopes, line = self._scopes, match.node.start_point[0] + 1
        for imported in self._dialect.imports(match.node, self._source):
            if imported.alias:
                link = len(self._imports)
                scopes.bind(scopes.current, imported.alias, f.IMPORTED, "", link, match.start)
            self._imports.append(imported._replace(line=imported.line or line))

    def _declare(self, match: Match, name: str, kinds: frozenset[str]) -> None:
        owner = self._scopes.nearest(kinds)
        if owner is not None:
            for chain in self._dialect.types(match.node, self._source):
                self._scopes.bind(owner, name, f.DECLARED, " ".join(chain), owner, match.start)

    def _generic(self, match: Match) -> None:
        scope, name = self._scopes.current, word(match.node, self._source)
        for chain in self._chains(match)[1] or [(f.UNKNOWN,)]:
            self._scopes.bind(scope, name, f.ASSIGNED, " ".join(chain), scope, match.start)

    def _variable(self, match: Match) -> None:
        scopes, node = self._scopes, match.node
        scope = scopes.current if match.role != "field" else scopes.nearest(f.TYPES - {f.OBJECT})
        if scope is None or (match.role != "field" and match.start in self._bound):
            return
        if match.role != "field":
            self._bound.add(match.start)
        for name, steps in self._dialect.targets(node, self._source):
            if match.role == "assign":
                scope = scopes.declaring(name)
            self._bind(match, scope, name, node.end_byte, steps=steps)

    def _narrow(self, match: Match) -> None:
        scopes, within = self._scopes, one(match.captures, "within")
        at = within.start_byte if within else match.node.end_byte
        until = within.end_byte if within else None
        name, scope = word(match.node, self._source), scopes.current
        for chain in self._chains(match)[1]:
            scopes.bind(scope, name, f.NARROWED, " ".join(chain), scope, at, until=until)

    def _return(self, match: Match) -> None:
        scopes = self._scopes
        function = scopes.nearest(f.FUNCTIONS)
        if function is not None and not scopes.declares_result(function):
            for chain in self._dialect.values(match.node, self._source):
                value = " ".join(chain)
                scopes.bind(function, f.RETURNS, f.ASSIGNED, value, scopes.current, match.start + 1)

    def _chains(self, match: Match) -> tuple[int, list[Chain], int]:
        """The kind of binding that a match makes, its chains, and where they end."""
        captures, dialect, source = match.captures, self._dialect, self._source
        if match.variant in ("self", "class") and match.role == "bind":
            return f.DECLARED, [(f.SELF,) if match.variant == "self" else (f.SELF, f.CLASS)], 0
        # A dialect gives no chain for `var` or `auto`, and then the value speaks.
        if found := [c for node in captures.get("type", ()) for c in dialect.types(node, source)]:
            value = one(captures, "value")
            return f.DECLARED, found, value.end_byte if value else 0
        for name, steps in (("value", ()), ("each", (f.EACH,))):
            if node := one(captures, name):
                return f.ASSIGNED, [c + steps for c in dialect.values(node, source)], node.end_byte
        return f.OPAQUE, [], 0

    def _bind(
        self, match: Match, scope: int, name: str, at: int, symbol: int = -1, steps: Chain = ()
    ) -> None:
        kind, chains, end = self._chains(match)
        scopes, at = self._scopes, max(at, end)
        for chain in chains:
            scopes.bind(scope, name, kind, " ".join(chain + steps), scopes.current, at, symbol)
        if not chains and f.is_name(name):
            scopes.bind(scope, name, kind, "", scopes.current, at, symbol)

    def _call(self, match: Match) -> None:
        scopes, node = self._scopes, match.node
        if match.variant == "maybe" and scopes.is_variable(word(node, self._source)):
            return
        if match.role == "use":
            chains, named = self._dialect.mentions(node, self._source), node
        else:
            chains, called = self._dialect.callees(node, self._source)
            named = called or node
        listed = one(match.captures, "arguments")
        count = sum(not each.is_extra for each in listed.named_children) if listed else -1
        line = named.start_point[0] + 1
        for chain in chains:
            if match.variant:
                chain += (f.INSTANCE if match.variant == "new" else f.CALL,)
            call = Call(" ".join(chain), line, match.start, scopes.current, scopes.symbol, count)
            if match.role == "use":
                if f.last_name(call.chain):
                    self._uses.setdefault((call.chain, call.symbol), call)
            elif len(chain) > 1 and f.is_name(chain[-2]):
                self._calls.append(call)

    def _list(self, match: Match) -> None:
        targets = self._dialect.targets(match.node, self._source)
        self._listed[match.role] += [name for name, _ in targets]
