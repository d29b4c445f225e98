"""Name the symbols of Ruby and JavaScript as the first release did, for the pins that it wrote.

It left some qualifiers out of a name, and knew none of the members that Ruby's macros define.
Definitions of one name are one symbol, so both decide which tokens a pin has.
"""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from whydb.sources.code.chains import text
from whydb.sources.code.languages.javascript.wrapping import extended_by
from whydb.sources.code.languages.ruby.macros import evaluated_in
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.first_scheme.code import FirstTreeReader

LANGUAGES = ("ruby", "javascript", "typescript", "tsx")
_FIRST_MACROS = ("attr_reader", "attr_writer", "attr_accessor")


class FirstNamesReader(FirstTreeReader):
    def symbols(self) -> Sequence[Symbol]:
        known: list[Symbol] = []
        unknown: list[Symbol] = []  # Those around the symbol in hand that the release did not have.
        for symbol in super().symbols():
            unknown = [each for each in unknown if symbol.start < each.end]
            path = self._tokenizer.path_to(symbol.name_start, symbol.name_end)
            if self._language.name == "ruby" and self._is_new_in_ruby(path, symbol):
                unknown.append(symbol)
                continue
            *qualifiers, name = symbol.name.split(".")
            around = (each.name.rpartition(".")[2] for each in unknown)
            for added in (*self._added_qualifiers(path), *around):
                if added in qualifiers:
                    qualifiers.remove(added)
            known.append(symbol._replace(name=".".join([*qualifiers, name])))
        return known

    def _is_new_in_ruby(self, path: list[Node], symbol: Symbol) -> bool:
        """Of the constants, the release knew only those that are written `NAME = value`."""
        for node in path:
            is_definition = node.byte_range == (symbol.start, symbol.end)
            if is_definition and node.type.endswith("assignment"):
                return node.type != "assignment" or node.children[0].type != "constant"
        return self._is_made_by_a_later_macro(path)

    def _is_made_by_a_later_macro(self, path: list[Node]) -> bool:
        name = path[-1]
        call = name.parent and name.parent.parent
        if name.type != "simple_symbol" or call is None or call.type != "call":
            return name.type == "string"
        method = call.child_by_field_name("method")
        return not (method and text(method, self._source) in _FIRST_MACROS)

    def _added_qualifiers(self, path: list[Node]) -> Iterator[str]:
        source = self._source
        for node in path:
            if node.type == "object" and (owner := extended_by(node, source)):
                yield text(owner, source).rpartition(".")[2]
            elif node.type == "call" and (owner := evaluated_in(node, source)):
                yield from text(owner, source).split("::")
            elif node.type in ("class", "module") and (name := node.child_by_field_name("name")):
                yield from text(name, source).split("::")[:-2]
            elif node.type.endswith("assignment") and self._language.name == "ruby":
                is_qualified = node.children[0].type == "scope_resolution"
                yield from text(node.children[0], source).split("::")[:-1] if is_qualified else ()
