"""Code in the first scheme: the same walk, with the rules and the context of that release."""

from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from whydb.sources.code.languages import Language
from whydb.sources.code.parse import parse_code
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.first_scheme import preparing
from whydb.sources.code.tokens.records import Token, Tokens, mark
from whydb.sources.code.tokens.rules import Rules
from whydb.sources.code.tokens.tokenizer import Tokenizer
from whydb.sources.code.tokens.tree_reader import TreeReader


class FirstTreeReader(TreeReader):
    def edition(self) -> str:
        return _rules(self._language).edition

    def symbols(self) -> Sequence[Symbol]:
        prepare = preparing.BY_LANGUAGE.get(self._language.name)
        return parse_code(self._language, self._text, prepare).symbols

    def by_line(self) -> Tokens:
        return self._tokenizer.between(0, len(self._source))

    def symbol(self, definitions: Sequence[Symbol], constructors: Sequence[Symbol]) -> list[Token]:
        tokens = [*self._context.headers, *self._implied_value(definitions[0])]
        for definition in definitions:
            tokens += self._definition(definition, constructors)
        return tokens

    def _implied_value(self, symbol: Symbol) -> list[Token]:
        name = symbol.name_start
        roles = self._tokenizer.roles(name, name + 1)
        path = self._tokenizer.path_to(name, name + 1)
        node = next((each for each in path if "counted" in roles.of(each)), None)
        if node is None or node.parent is None:
            return []
        above = [
            each
            for each in node.parent.named_children
            if not each.is_extra and each.start_byte <= node.start_byte
        ]
        values = [value for each in above if (value := each.child_by_field_name("value"))]
        given = self._tokenizer.of_node(values[-1]).code if values else []
        return [mark(len(above)), *given]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(_rules(self._language), self._source, parsed=self._source)


@cache
def _rules(language: Language) -> Rules:
    """A language that came later has no rules here, and no pins of this scheme either."""
    file = Path(__file__).with_name(f"{language.name}.scm")
    return Rules(language, file.read_text(encoding="utf-8") if file.exists() else "")
