"""Turn the lexemes of C or C++ into tokens."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product

from whydb.kinds import SymbolKind
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens import joining
from whydb.sources.code.tokens.c import brackets, extents, lexer
from whydb.sources.code.tokens.c.scopes import Scopes
from whydb.sources.code.tokens.records import Token, Tokens, mark
from whydb.sources.code.tokens.spellings import exact_lines, plain_number
from whydb.sources.code.tokens.tree_reader import TreeReader

_KINDS_TO_GUESS = (SymbolKind.FUNCTION, SymbolKind.TYPE, SymbolKind.VARIABLE)
_MOST_GUESSES = 200


class CReader(TreeReader):
    """A `readers.Reader`. Only the names and kinds of the definitions come from the tree."""

    def edition(self) -> str:
        return "c"

    def guesses(self, name: str) -> Iterable[Symbol]:
        """Each use of its last part, as the name of a function, of a type and of a value."""
        short_name = name.rpartition(".")[2]
        uses = self._positions_by_text.get(short_name, [])
        for position, kind in product(uses[:_MOST_GUESSES], _KINDS_TO_GUESS):
            lexeme = self._lexed.lexemes[position]
            end = lexeme.start + len(short_name)
            guess = Symbol(
                name=name,
                kind=kind,
                line=lexeme.line,
                end_line=lexeme.line,
                start=lexeme.start,
                end=end,
                name_start=lexeme.start,
                name_end=end,
                doc_line=lexeme.line,
                signature="",
                doc="",
            )
            if extent := extents.of_definition(self._lexed, position, guess):
                first, last = self._lexed.lexemes[extent[0]], self._lexed.lexemes[extent[-1]]
                yield guess._replace(line=first.line, end_line=last.line)

    def by_line(self) -> Tokens:
        return Tokens(self._tokens_at(range(len(self._lexed.lexemes))), self._lexed.prose)

    def whole(self) -> list[Token]:
        return joining.adjacent_strings(self.by_line().code)

    def symbol(self, definitions: Sequence[Symbol], constructors: Sequence[Symbol]) -> list[Token]:
        """The grammar may find a definition even in a comment that is never closed."""
        return super().symbol(definitions, constructors) if self._lexed.lexemes else []

    def parses(self, line: int, end_line: int) -> bool:
        """The grammar fails on much sound code, so only a bracket without a partner is an error."""
        return bisect_left(self._error_lines, line) == bisect_left(self._error_lines, end_line + 1)

    def has_error_in(self, line: int, end_line: int) -> bool:
        return False  # A lost bracket always changes the tokens.

    def _governing(self, definition: Symbol) -> list[str]:
        return self._scopes.governing(self._position_of(definition))

    def _definition(self, definition: Symbol, constructors: Sequence[Symbol]) -> list[Token]:
        positions = extents.of_definition(self._lexed, self._position_of(definition), definition)
        # Only the first lexeme of a name is left blank: `operator+` is not `operator-` renamed.
        names = {each.name_start for each in (definition, *constructors)}
        return [
            token._replace(text="") if token.start in names and token.text != "~" else token
            for token in joining.adjacent_strings(self._tokens_at(positions))
        ]

    def _position_of(self, definition: Symbol) -> int:
        lexemes = self._lexed.lexemes
        found = bisect_left(lexemes, definition.name_start, key=lambda lexeme: lexeme.start)
        return min(found, len(lexemes) - 1)

    def _tokens_at(self, positions: Iterable[int]) -> list[Token]:
        lexed = self._lexed
        tokens = []
        depth = 0
        for position in positions:
            lexeme = lexed.lexemes[position]
            text = lexeme.text
            if text == lexer.END_OF_DIRECTIVE or self._starts_object_like_body(position):
                tokens.append(mark("#"))
            if text == lexer.END_OF_DIRECTIVE or self._is_optional(position):
                continue
            if not lexeme.in_directive and text in ("{", "}"):
                depth += 1 if text == "{" else -1
            if "\n" in text:
                pieces = exact_lines(text)
                tokens += (Token(each.text, lexeme.line + each.row, -1, depth) for each in pieces)
            else:
                tokens.append(Token(_spelled(text), lexeme.line, lexeme.start, depth))
        return tokens

    def _is_optional(self, position: int) -> bool:
        lexed = self._lexed
        if lexed.text_at(position) == "," and lexed.text_at(position + 1) == "}":
            return True
        return position in self._redundant_brackets

    def _starts_object_like_body(self, position: int) -> bool:
        """`#define A (x)` has a body in brackets, where `#define A(x)` has a parameter."""
        lexed = self._lexed
        if lexed.text_at(position) != "(" or lexed.text_at(position - 2) != "define":
            return False
        name = lexed.lexemes[position - 1]
        return name.start + len(name.text) < lexed.lexemes[position].start

    @cached_property
    def _lexed(self) -> lexer.Lexed:
        return lexer.lex(self._source)

    @cached_property
    def _positions_by_text(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, lexeme in enumerate(self._lexed.lexemes):
            positions.setdefault(lexeme.text, []).append(position)
        return positions

    @cached_property
    def _redundant_brackets(self) -> set[int]:
        return brackets.redundant(self._lexed)

    @cached_property
    def _scopes(self) -> Scopes:
        return Scopes(self._lexed)

    @cached_property
    def _error_lines(self) -> list[int]:
        return [self._lexed.lexemes[position].line for position in self._lexed.unpaired]


def _spelled(text: str) -> str:
    is_number = text.lstrip(".")[:1].isdigit()
    has_own_suffix = "_" in text
    return plain_number(text.replace("'", "")) if is_number and not has_own_suffix else text
