"""Find the lexemes of a declaration, going outward from its name."""

import math
from collections.abc import Iterator

from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS, SymbolKind
from whydb.sources.code.records import Symbol
from whydb.sources.code.tokens.c.lexer import CLOSER_OF, END_OF_DIRECTIVE, Lexed

ACCESS_LABELS = frozenset({"public", "protected", "private", "signals", "Q_SIGNALS"})
_FUNCTION_GOES_ON = frozenset({",", "{", "catch", "...", "&&", "||"})
_QT_LABELS = frozenset({"slots", "Q_SLOTS"})


def of_definition(lexed: Lexed, name: int, symbol: Symbol) -> list[int]:
    if lexed.lexemes[name].in_directive:
        return list(_directive(lexed, name))
    anchor = outside_round_brackets(lexed, name)
    # The grammar may take `TEST(name) { }` for a variable.
    has_body = anchor != name and lexed.text_at(lexed.partner[anchor] + 1) == "{"
    is_function = has_body or symbol.kind in (*CALLABLE_KINDS, SymbolKind.PROTOTYPE)
    start = start_of_statement(lexed, anchor, known_start=symbol.start)
    if not is_function and _is_declarator_after_body(lexed, start, anchor):
        start = start_of_statement(lexed, lexed.partner[start - 1])
    end = _end_of_function(lexed, anchor, symbol) if is_function else _semicolon(lexed, anchor)
    if symbol.kind in VALUE_KINDS and not is_function:
        return _without_other_declarators(lexed, range(start, end + 1), anchor)
    return list(range(start, end + 1))


def outside_round_brackets(lexed: Lexed, position: int) -> int:
    """A name may stand in brackets, as in `int (*name)(void)`."""
    while (opener := lexed.enclosing[position]) is not None and lexed.text_at(opener) != "{":
        if opener not in lexed.partner:
            break
        position = opener
    return position


def start_of_statement(lexed: Lexed, position: int, known_start: float = math.inf) -> int:
    """An empty line ends the search too, since a macro above may need no semicolon.

    It does not after `known_start`, the offset at which the grammar saw the statement start.
    """
    start = position
    while position > 0:
        lexeme = lexed.lexemes[position]
        if lexeme.follows_empty_line and lexeme.start <= known_start:
            break
        position -= 1
        text = lexed.text_at(position)
        if lexed.lexemes[position].in_directive:
            continue
        ends_initializer = text == "}" and lexed.text_at(position + 1) == ","
        if text in (")", "]") or ends_initializer:
            position = lexed.partner.get(position, position)
        elif text in (";", "{", "}") or label_ending_at(lexed, position):
            break
        start = position
    return start


def label_ending_at(lexed: Lexed, colon: int) -> str | None:
    if lexed.text_at(colon) != ":":
        return None
    word = lexed.text_at(colon - 1)
    word = lexed.text_at(colon - 2) if word in _QT_LABELS else word
    return word if word in ACCESS_LABELS else None


def _directive(lexed: Lexed, position: int) -> range:
    start = end = position
    while start and lexed.lexemes[start - 1].in_directive:
        if lexed.text_at(start - 1) == END_OF_DIRECTIVE:
            break
        start -= 1
    while lexed.text_at(end) not in (END_OF_DIRECTIVE, ""):
        end += 1
    return range(start, end)


def _is_declarator_after_body(lexed: Lexed, start: int, name: int) -> bool:
    """As in `struct { } a, *b;`, where no type stands between the brace and the name."""
    if lexed.text_at(start - 1) != "}" or start - 1 not in lexed.partner:
        return False
    first = next(each for each in range(start, name + 1) if _is_no_sign(lexed, each, name))
    return first == name or lexed.text_at(first + 1) in (",", "[", "=")


def _is_no_sign(lexed: Lexed, position: int, name: int) -> bool:
    text = lexed.text_at(position)
    is_attribute = text.startswith("__attr") or lexed.enclosing[position] != lexed.enclosing[name]
    return position == name or not (
        text in ("*", "&", "(", ")", "const", "volatile") or is_attribute
    )


def _top_level(lexed: Lexed, position: int) -> Iterator[int]:
    """The positions from here to the end of the enclosing braces, but not those in brackets."""
    while position < len(lexed.lexemes):
        lexeme = lexed.lexemes[position]
        if not lexeme.in_directive:
            if lexeme.text == "}":
                return
            if lexeme.text in CLOSER_OF:
                position = _closer(lexed, position)
            yield position
        position += 1


def _closer(lexed: Lexed, opener: int) -> int:
    """A bracket that only one branch of an `#if` opens is closed where that of the last one is."""
    if opener in lexed.partner:
        return lexed.partner[opener]
    outer = lexed.enclosing[opener]
    closer = CLOSER_OF[lexed.text_at(opener)]
    for position in range(opener + 1, len(lexed.lexemes)):
        if lexed.enclosing[position] == outer and lexed.text_at(position) == closer:
            return position
    return len(lexed.lexemes) - 1


def _semicolon(lexed: Lexed, name: int) -> int:
    last = name
    for last in _top_level(lexed, name):
        if lexed.text_at(last) == ";":
            break
    return last


def _end_of_function(lexed: Lexed, name: int, symbol: Symbol) -> int:
    last = name
    for last in _top_level(lexed, name):
        text = lexed.text_at(last)
        # In the old style, the types of the parameters are declared before the body.
        body_follows = symbol.kind in CALLABLE_KINDS and lexed.lexemes[last].start + 1 < symbol.end
        if text == ";" and not body_follows:
            break
        # Braces may also initialise a member, or hold a requirement.
        if text == "}" and _next_outside_directives(lexed, last) not in _FUNCTION_GOES_ON:
            break
    return last


def _next_outside_directives(lexed: Lexed, position: int) -> str:
    position += 1
    while position < len(lexed.lexemes) and lexed.lexemes[position].in_directive:
        position += 1
    return lexed.text_at(position)


def _without_other_declarators(lexed: Lexed, statement: range, name: int) -> list[int]:
    """`int a = 1, *b;` says of `b` what `int *b;` does."""
    commas = []
    equals = None
    angles = 0
    for position in _top_level(lexed, statement.start):
        if position >= statement.stop:
            break
        text = lexed.text_at(position)
        angles = max(0, angles + (text == "<") - (text == ">"))
        if text == "," and not angles:
            commas.append(position)
        elif text in ("=", ":") and not (angles or commas or equals):
            equals = position
    end = next((comma for comma in commas if comma > name), statement[-1])
    start = max((comma + 1 for comma in commas if comma < name), default=statement.start)
    own = [*range(start, end), statement[-1]]
    if start == statement.start:
        return own
    return [*range(statement.start, _start_of_declarator(lexed, equals or commas[0])), *own]


def _start_of_declarator(lexed: Lexed, end: int) -> int:
    position = end - 1
    while lexed.text_at(position) in (")", "]", "}") and position in lexed.partner:
        position = lexed.partner[position] - 1
    if lexed.text_at(position + 1) == "(" and lexed.text_at(position + 2) == "*":
        return position + 1
    while lexed.text_at(position - 1) in ("*", "&"):
        position -= 1
    return position
