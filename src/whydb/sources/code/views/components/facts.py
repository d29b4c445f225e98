"""Add what a component's JavaScript does not spell out: itself, and what its template can name."""

import re
from collections.abc import Iterator
from typing import TypeVar

from whydb.patterns import pattern
from whydb.sources.code import facts as f
from whydb.sources.code.facts import Binding, Call, Facts, Import, Scope
from whydb.sources.code.languages.javascript.frameworks import REGISTERED
from whydb.sources.code.records import Code, Symbol
from whydb.sources.code.views.components.markup import Markup

_COMPONENT = 0  # Its position among the symbols.
_BEFORE_OPTIONS = pattern(rb"(?:export\s+default|(?:define\w*Component|\.extend)\s*\()\s*\Z")
_BEFORE_REGISTRATIONS = pattern(rb"\b(?:components|filters)\s*:\s*\Z")
_LOOK_BACK = 40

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
    """A Vue template names the members of `this` bare. What `setup` returns is among them."""

    def objects_after(before: re.Pattern[bytes]) -> set[int]:
        objects = ((n, scope) for n, scope in enumerate(facts.scopes) if scope.kind == f.OBJECT)
        return {
            n for n, s in objects if before.search(source, max(0, s.start - _LOOK_BACK), s.start)
        }

    options, returned = objects_after(_BEFORE_OPTIONS), set(_returned_by_setup(facts))
    seen_whole = returned | objects_after(_BEFORE_REGISTRATIONS) | set(_exported_classes(facts))
    copies = []
    for binding in facts.bindings:
        is_method = binding.scope in options and binding.kind == f.DEFINED
        if f.is_name(binding.name) and (is_method or binding.scope in seen_whole):
            homes = [template, *sorted(options)] if binding.scope in returned else [template]
            copies += [binding._replace(scope=home) for home in homes]
    return facts._replace(bindings=(*facts.bindings, *copies))


def _exported_classes(facts: Facts) -> Iterator[int]:
    exported = {binding.value for binding in facts.bindings if binding.name == f.DEFAULT}
    for position, scope in enumerate(facts.scopes):
        if scope.kind == f.TYPE and scope.name and scope.name in exported:
            yield position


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
