"""Read the tokens of a file of code: all of them, or those of one symbol."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate

from whydb.sources.code.languages import Language
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import context
from whydb.sources.code.tokens.records import Token, Tokens, without_outer_marks
from whydb.sources.code.tokens.tokenizer import Tokenizer


class TreeReader:
    def __init__(self, language: Language, text: str) -> None:
        self._source = text.encode()
        self._tokenizer = Tokenizer(language, self._source)

    def all_tokens(self) -> Tokens:
        return self._tokenizer.between(0, len(self._source))

    def symbol(self, definitions: Sequence[Symbol], constructors: Sequence[Symbol]) -> list[Token]:
        """Its own name is left blank, in its constructors too, so that a rename changes nothing."""
        tokens = context.file_directives(self._tokenizer, definitions[0])
        tokens += context.implied_value(self._tokenizer, definitions[0])
        for definition in definitions:
            tokens += self._directives_above(definition)
            tokens += self._nameless(definition, constructors)
        return tokens

    def is_garbled_at(self, word: str) -> bool:
        """Whether a word stands in code that does not parse, as in the middle of an edit."""
        offset = -1
        while (offset := self._source.find(word.encode(), offset + 1)) >= 0:
            if self._tokenizer.is_garbled(offset):
                return True
        return False

    def _directives_above(self, definition: Symbol) -> list[Token]:
        if definition.doc_line >= definition.line:
            return []
        start = self._line_starts[definition.doc_line - 1]
        end = self._line_starts[definition.line - 1]
        return [token for token in self._tokenizer.between(start, end).code if not token.is_mark]

    def _nameless(self, definition: Symbol, constructors: Sequence[Symbol]) -> list[Token]:
        named = (definition, *constructors)
        names = {offset for each in named for offset in range(each.name_start, each.name_end)}
        tokens = self._tokenizer.between(definition.start, definition.end).code
        return [
            token._replace(text="") if token.start in names else token
            for token in without_outer_marks(tokens)
        ]

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self._source.split(b"\n")), initial=0))
