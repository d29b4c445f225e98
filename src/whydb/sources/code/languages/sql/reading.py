"""Say what each part of a file of SQL is: a definition, a use of a name, a comment or a string."""

from collections.abc import Iterator
from typing import NamedTuple

from whydb.kinds import Access
from whydb.sources.code.languages.sql.lexer import COMMENT, NAME, STRING, Lexer, Token
from whydb.sources.code.languages.sql.statements import Statements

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
_CHANGING = ("insert", "update", "delete", "merge", "truncate", "alter", "drop")
_AFTER_A_VERB = frozenset(
    "into from only if exists table view function procedure proc index type".split()  # noqa: SIM905
)
_DEEPEST_STRING = 3


class Created(NamedTuple):
    """The statement that creates an object."""

    kind: str
    name: Token
    start: int  # Byte offsets.
    body_start: int | None
    end: int


class Mention(NamedTuple):
    name: Token
    access: Access


def read(source: bytes) -> Iterator[Created | Mention | Token]:
    """A token is a comment, or a string that is not read as code."""
    return _read(Lexer(source), 0, len(source), depth=0, defines=True)


def _read(
    lexer: Lexer, start: int, end: int, *, depth: int, defines: bool
) -> Iterator[Created | Mention | Token]:
    """The parts in a range of bytes, which lies in `depth` strings."""
    all_tokens = lexer.tokens(start, end)
    yield from (token for token in all_tokens if token.kind == COMMENT)
    tokens = [token for token in all_tokens if token.kind != COMMENT]
    statements = Statements(tokens)
    own_names = set()
    for definition in statements.definitions() if defines else ():
        own_names.add(definition.name)
        yield Created(
            kind=definition.kind,
            name=tokens[definition.name],
            start=tokens[definition.first].start,
            body_start=None if definition.body is None else tokens[definition.body].start,
            end=tokens[definition.last].end,
        )
    for position, token in enumerate(tokens):
        is_name = token.kind == NAME and token.word not in _KEYWORDS and position not in own_names
        if is_name and (access := _access(statements, position)):
            yield Mention(token, access)
        elif token.kind == STRING and depth < _DEEPEST_STRING and _holds_code(statements, position):
            # What a routine creates when it runs is no object of the project's.
            is_run_at_once = defines and statements.word(position - 1) == "do"
            yield from _read(
                lexer, token.inner_start, token.inner_end, depth=depth + 1, defines=is_run_at_once
            )
        elif token.kind == STRING:
            yield token


def _access(statements: Statements, position: int) -> Access | None:
    """How the name at this position is used; None if it is a column's, or an alias."""
    before, earlier = statements.word(position - 1), statements.word(position - 2)
    # `EXEC @status = name`, and a trigger's `EXECUTE FUNCTION name()`.
    keeps_status = before == "=" and statements.word(position - 3) in _CALLING
    if before in _CALLING or keeps_status or (earlier in _CALLING and before in _ROUTINE):
        return Access.CALL
    is_indexed_table = before == "on" and "index" in (earlier, statements.word(position - 3))
    if statements.word(position + 1) == "(" and before not in _NAMING and not is_indexed_table:
        return Access.CALL
    if before in _NAMING or before in _READING:
        return Access.WRITE if _is_changed(statements, position) else Access.READ
    is_type_of_column = earlier in ("(", ",") and before not in ("(", ",", "=")
    is_listed = before == "," and _is_in_list_of_tables(statements, position)
    return Access.READ if is_type_of_column or is_listed else None


def _is_changed(statements: Statements, position: int) -> bool:
    position -= 1
    while statements.word(position) in _AFTER_A_VERB:
        position -= 1
    return statements.word(position) in _CHANGING or statements.word(position + 1) == "into"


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
