"""Find the objects that SQL creates, and where the statement of each ends."""

from collections.abc import Iterator
from typing import NamedTuple

from whydb.sources.code.languages.sql.lexer import END_OF_BATCH, NAME, STRING, Token

_ROUTINES = {
    "function": "function",
    "procedure": "function",
    "proc": "function",
    "trigger": "trigger",
}
_KINDS = _ROUTINES | {kind: kind for kind in ("table", "view", "type", "sequence", "index")}
_OTHER_OBJECTS = frozenset(
    """database schema role user extension policy rule domain aggregate operator cast publication
    package synonym login statistics server as on for ; (""".split()  # noqa: SIM905
)
_BRACKETS = {"(": 1, ")": -1}
_MOST_MODIFIERS = 14  # As in `CREATE OR REPLACE ALGORITHM = MERGE DEFINER = ... VIEW`.
_BEFORE_THE_NAME = ("if", "not", "exists", "concurrently")
# Without semicolons, these tell that the next statement has begun.
_NEW_STATEMENTS = ("create", "alter", "drop", "exec", "grant", "print")
_NOT_BLOCKS = ("tran", "transaction", "distributed", "dialog", "conversation", ";")
_UNCOUNTED_BLOCKS = ("if", "loop", "while", "repeat", "for")


class Definition(NamedTuple):
    """Its fields but the first are positions among the tokens."""

    kind: str
    first: int
    name: int
    body: int | None
    last: int


class Statements:
    """Those of one list of tokens, which has no comments."""

    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        ends = (position for position, token in enumerate(tokens) if token.kind == END_OF_BATCH)
        self._last_end_of_batch = max(ends, default=-1)

    def definitions(self) -> Iterator[Definition]:
        position = 0
        while position < len(self._tokens):
            if head := self._head(position):
                kind, name = head
                is_routine = kind in _ROUTINES.values()
                end = self._end_of_routine(name) if is_routine else self._end_of_statement(name)
                yield Definition(kind, position, name, self._body(kind, name, end), last=end - 1)
                position = end
            else:
                position += 1

    def word(self, position: int) -> str:
        return self._tokens[position].word if 0 <= position < len(self._tokens) else ""

    def _head(self, start: int) -> tuple[str, int] | None:
        """The kind and the name's position, if a definition starts here."""
        verb = self.word(start)
        if verb not in ("create", "alter") or self.word(start - 1) in (
            "grant",
            "revoke",
            "deny",
            ",",
        ):
            return None
        for position in range(start + 1, start + _MOST_MODIFIERS):
            word = self.word(position)
            if word in _OTHER_OBJECTS:
                return None
            if word in _KINDS:
                name = position + 1
                while self.word(name) in _BEFORE_THE_NAME:
                    name += 1
                is_named = self._is(name, NAME) and self.word(name) not in ("on", "as")
                if not is_named or (verb == "alter" and not self._redefines(word, name)):
                    return None
                return _KINDS[word], name
        return None

    def _redefines(self, keyword: str, name: int) -> bool:
        """T-SQL's `ALTER PROCEDURE` gives a whole new body. Others only change an option."""
        if keyword not in (*_ROUTINES, "view"):
            return False
        return any(
            self.word(each) == "as" for each in self._top_level(name, self._end_of_statement(name))
        )

    def _end_of_statement(self, name: int) -> int:
        for position in self._top_level(name + 1, len(self._tokens)):
            word = self.word(position)
            starts_another = word in _NEW_STATEMENTS and self.word(position - 1) not in (
                "commit",
                "for",
                ",",
            )
            if word == ";" or starts_another or self._is(position, END_OF_BATCH):
                return position
        return len(self._tokens)

    def _end_of_routine(self, name: int) -> int:
        """Its body may hold semicolons, if it is a block or lasts for the rest of a batch."""
        is_open_ended = False
        blocks = brackets = 0
        for position in range(name + 1, len(self._tokens)):
            word = self.word(position)
            if self._is(position, END_OF_BATCH) or self._starts_another(position, blocks):
                return self._before_semicolon(position)
            brackets += _BRACKETS.get(word, 0)
            blocks += self._change_of_blocks(position)
            if word in ("as", "is") and not blocks and not brackets:
                is_open_ended = is_open_ended or self._opens_statements(position)
            elif word == ";" and blocks <= 0 and not is_open_ended:
                return position
        return self._before_semicolon(len(self._tokens))

    def _change_of_blocks(self, position: int) -> int:
        word = self.word(position)
        if word == "begin":
            return 0 if self.word(position + 1) in _NOT_BLOCKS else 1
        if word == "case":
            return 0 if self.word(position - 1) == "end" else 1
        return -1 if word == "end" and not self._ends_uncounted_block(position) else 0

    def _opens_statements(self, position: int) -> bool:
        """Whether any number of statements follow an `AS`, and not one string, value or block."""
        following = self.word(position + 1)
        is_alias = self.word(position - 1) in ("table", "old", "new", "row", "execute")
        if is_alias or following == "(" or self._is(position + 1, STRING):
            return False
        is_one_block = following == "begin" and self.word(position + 2) not in ("try", *_NOT_BLOCKS)
        return not is_one_block or self._has_end_of_batch(position)

    def _starts_another(self, position: int, blocks: int) -> bool:
        """A routine may create a table, but no routine or view."""
        if self.word(position - 1) == "or" or not (head := self._head(position)):
            return False
        kind, _ = head
        is_outside = blocks <= 0 and not self._has_end_of_batch(position)
        return is_outside or (blocks <= 0 and kind == "view") or kind in _ROUTINES.values()

    def _has_end_of_batch(self, position: int) -> bool:
        return position < self._last_end_of_batch

    def _ends_uncounted_block(self, position: int) -> bool:
        """As `END IF;` does. In T-SQL, an `IF` after `END` starts the next statement."""
        is_closed = ";" in (self.word(position + 2), self.word(position + 3))
        return is_closed and self.word(position + 1) in _UNCOUNTED_BLOCKS

    def _body(self, kind: str, name: int, end: int) -> int | None:
        openers = ("(", "as") if kind == "table" else ("as", "begin", "return")
        if kind not in ("table", "view", "function"):
            return None
        found = next(
            (each for each in self._top_level(name + 1, end) if self.word(each) in openers), None
        )
        return found + 1 if found is not None and kind == "view" and found + 1 < end else found

    def _top_level(self, start: int, end: int) -> Iterator[int]:
        """The positions outside brackets, and those at which any bracket must have closed."""
        depth = 0
        for position in range(start, end):
            word = self.word(position)
            if depth <= 0 or word in (";", "create") or self._is(position, END_OF_BATCH):
                yield position
            depth += _BRACKETS.get(word, 0)

    def _before_semicolon(self, end: int) -> int:
        return end - 1 if self.word(end - 1) == ";" else end

    def _is(self, position: int, kind: str) -> bool:
        return position < len(self._tokens) and self._tokens[position].kind == kind
