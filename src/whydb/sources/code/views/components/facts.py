"""Add what a component's JavaScript does not spell out: itself, and what its template can name."""

from collections.abc import Iterator
from typing import TypeVar

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding, Call, Facts, Import, Scope
from whydb.sources.code.languages.javascript.frameworks import REGISTERED
from whydb.sources.code.records import Code, Symbol
from whydb.sources.code.views.components.markup import Markup

_COMPONENT = 0  # Its position among the symbols.
_OPTION = pattern(rb"\b(methods|computed|watch|components|filters)\s*:\s*\Z")
_OPTION_BYTES = 40
_ON_THE_INSTANCE = (b"methods", b"computed")
_ONLY_IN_THE_TEMPLATE = (b"components", b"filters")

Row = TypeVar("Row", Scope, Binding, Call)


def with_component(code: Code, component: Symbol, markup: Markup) -> Code:
    """The component comes first. What its template defines gets no symbol."""
    symbols = [component._replace(doc=code.doc)]
    positions: dict[int, int] = {}
    for position, symbol in enumerate(code.symbols):
        if any(symbol.name_start in script.written for script in markup.scripts):
            positions[position] = len(symbols)
            symbols.append(symbol)
    facts = _exported(_renumbered(code.facts, positions), component.name)
    starts = (n for n, scope in enumerate(facts.scopes) if scope.start == markup.template_start)
    if template := next(starts, None):  # Only Vue's has a scope.
        facts = _with_options(facts, template, markup.javascript.encode(errors="replace"))
        facts = _with_registered(facts, template, markup)
    return code._replace(symbols=tuple(symbols), facts=facts)


def _renumbered(facts: Facts, positions: dict[int, int]) -> Facts:
    def renumber(rows: tuple[Row, ...], otherwise: int) -> tuple[Row, ...]:
        return tuple(row._replace(symbol=positions.get(row.symbol, otherwise)) for row in rows)

    return facts._replace(
        scopes=renumber(facts.scopes, f.NO_SYMBOL),
        bindings=renumber(facts.bindings, f.NO_SYMBOL),
        calls=renumber(facts.calls, _COMPONENT),
        uses=renumber(facts.uses, _COMPONENT),
    )


def _exported(facts: Facts, name: str) -> Facts:
    """Its own name is bound where no code sees it: `Error.vue` does not hide the built-in."""
    own, unseen = len(facts.scopes), len(facts.scopes) + 1
    scopes = (
        Scope(f.TYPE, parent=f.FILE_SCOPE, start=0, name=name, symbol=_COMPONENT),
        Scope(f.BLOCK, parent=f.FILE_SCOPE, start=0),
    )
    default = Binding(f.FILE_SCOPE, f.DEFAULT, f.DEFINED, "", link=own, at=0, symbol=_COMPONENT)
    bindings = (default, default._replace(scope=unseen, name=name))
    return facts._replace(scopes=facts.scopes + scopes, bindings=bindings + facts.bindings)


def _with_options(facts: Facts, template: int, source: bytes) -> Facts:
    """Vue puts `methods`, `computed` and what `setup` returns on `this`, and in the template."""
    options: dict[int, bytes] = {}
    for position, scope in enumerate(facts.scopes):
        if scope.kind == f.OBJECT and facts.scopes[scope.parent].kind == f.OBJECT:
            found = _OPTION.search(source, max(0, scope.start - _OPTION_BYTES), scope.start)
            if found:
                options[position] = found[1]
    members = {n for n, option in options.items() if option in _ON_THE_INSTANCE}
    members.update(_returned_by_setup(facts))
    for_template = {n for n, option in options.items() if option in _ONLY_IN_THE_TEMPLATE}
    instances = {*options, *(facts.scopes[n].parent for n in options)} - for_template
    copies = []
    for binding in facts.bindings:
        if binding.scope in members:
            homes = sorted({template, *instances} - {binding.scope})
            copies += [binding._replace(scope=home) for home in homes]
        elif binding.scope in for_template:
            copies.append(binding._replace(scope=template))
    return facts._replace(bindings=(*facts.bindings, *copies))


def _returned_by_setup(facts: Facts) -> Iterator[int]:
    returned = {
        binding.value
        for binding in facts.bindings
        if binding.name == f.RETURNS and facts.scopes[binding.scope].name == "setup"
    }
    for position, scope in enumerate(facts.scopes):
        if scope.kind == f.OBJECT and f"{f.LITERAL} <{scope.start}>" in returned:
            yield position


def _with_registered(facts: Facts, template: int, markup: Markup) -> Facts:
    """A component that is not imported is registered for the whole app, or found by Nuxt."""
    bound = {each.name for each in facts.bindings if each.scope in (f.FILE_SCOPE, template)}
    imports, bindings = list(facts.imports), list(facts.bindings)
    for name, offset in markup.components.items():
        if name not in bound and "." not in name:
            line = markup.text.count("\n", 0, offset) + 1
            bindings.append(Binding(template, name, f.IMPORTED, "", link=len(imports), at=0))
            imports.append(Import(REGISTERED + name, name=f.DEFAULT, alias=name, line=line))
    return facts._replace(imports=tuple(imports), bindings=tuple(bindings))
