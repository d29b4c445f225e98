"""Turn the tokens of SQL into matches: comments, definitions, calls and uses."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whydb.sources.code.chains import word
from whydb.sources.code.dialect import Captured
from whydb.sources.code.languages.sql.lexer import COMMENT, NAME, STRING, Lexer, Token
from whydb.sources.code.languages.sql.statements import Statements
from whydb.sources.code.stretches import Stretches

if TYPE_CHECKING:
    from tree_sitter import Node

_CALLING = ("exec", "execute", "call")
_ROUTINE = ("function", "procedure", "proc")
# After these, a name is an object's even if a bracket follows.
_NAMING = frozenset(
    """into table references view update insert index trigger type sequence exists only function
    procedure proc key constraint ::""".split()  # noqa: SIM905
)
_READING = frozenset(
    "from join on using truncate merge delete apply like setof returns".split()  # noqa: SIM905
)
_OTHER_KEYWORDS = frozenset(
    """select values in and or not as if set where when then else over all any is null by with begin
    end case return check unique primary foreign default cascade""".split()  # noqa: SIM905
)
_KEYWORDS = _NAMING | _READING | _OTHER_KEYWORDS | set(_CALLING)
_DEEPEST_STRING = 3


class Reader:
    def __init__(self, source: bytes) -> None:
        self._source = source
        self._lexer = Lexer(source)
        self._stretches = Stretches(source)

    def matches(
        self, start: int, end: int, depth: int = 0, defines: bool = True
    ) -> Iterator[Captured]:
        """Those in a range of bytes, which lies in `depth` strings."""
        tokens = []
        for token in self._lexer.tokens(start, end):
            if token.kind == COMMENT:
                yield {"comment": self._stretches.between(token.start, token.end)}
            else:
                tokens.append(token)
        statements = Statements(tokens)
        own_names = set()
        for definition in statements.definitions() if defines else ():
            last = tokens[definition.last]
            body = None if definition.body is None else tokens[definition.body]
            own_names.add(definition.name)
            yield {
                f"define.{definition.kind}": self._stretches.between(
                    tokens[definition.first].start, last.end
                ),
                "name": self._name(tokens[definition.name]),
                "body": body and self._stretches.between(body.start, last.end),
            }
        for position, token in enumerate(tokens):
            is_string = token.kind == STRING and depth < _DEEPEST_STRING
            if is_string and _holds_code(statements, position):
                is_block = statements.word(position - 1) == "do"
                yield from self.matches(
                    token.inner_start, token.inner_end, depth + 1, defines=defines and is_block
                )
            is_name = token.kind == NAME and token.word not in _KEYWORDS
            if is_name and position not in own_names and (role := _role(statements, position)):
                yield from self._mentions(role, token)

    def _name(self, token: Token) -> Node:
        return self._stretches.between(token.inner_start, token.inner_end)

    def _mentions(self, role: str, token: Token) -> Iterator[Captured]:
        """A name is looked up as it is written, and in lower case."""
        name = word(self._name(token), self._source)
        for spelling in dict.fromkeys((name, name.lower())):
            yield {role: self._stretches.between(token.inner_start, token.inner_end, (spelling,))}


def _role(statements: Statements, position: int) -> str | None:
    """Whether the name at this position is called, or is used as a table, a type or the like."""
    before, earlier = statements.word(position - 1), statements.word(position - 2)
    # `EXEC @status = name`, and a trigger's `EXECUTE FUNCTION name()`.
    keeps_status = before == "=" and statements.word(position - 3) in _CALLING
    if before in _CALLING or keeps_status or (earlier in _CALLING and before in _ROUTINE):
        return "call.bare"
    is_indexed_table = before == "on" and "index" in (earlier, statements.word(position - 3))
    if statements.word(position + 1) == "(" and before not in _NAMING and not is_indexed_table:
        return "call.bare"
    is_type_of_column = earlier in ("(", ",") and before not in ("(", ",", "=")
    if before in _NAMING or before in _READING or is_type_of_column:
        return "use"
    return "use" if before == "," and _is_in_list_of_tables(statements, position) else None


def _is_in_list_of_tables(statements: Statements, position: int) -> bool:
    """As the last name in `FROM a, b AS x, c` is."""
    for earlier in range(position - 1, max(position - 20, -1), -1):
        found = statements.word(earlier)
        if found in ("(", ")", ";") or (found in _KEYWORDS and found != "as"):
            return found in ("from", "table", "truncate", "exists")
    return False


def _holds_code(statements: Statements, position: int) -> bool:
    """Whether a string is the body of a routine or of `DO`, and is written in SQL."""
    if statements.word(position - 1) not in ("as", "do"):
        return False
    for direction in (1, -1):
        for nearby in range(position, position + 20 * direction, direction):
            if statements.word(nearby) == ";":
                break
            if statements.word(nearby) == "language":
                return statements.word(nearby + 1) in ("sql", "plpgsql", "")
    return True
