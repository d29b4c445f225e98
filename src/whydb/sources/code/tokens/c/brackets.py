"""Find the round brackets that the precedence of operators makes redundant.

In a macro's body, around a macro's argument and beside a cast, brackets always count.
"""

from dataclasses import dataclass

from whydb.sources.code.tokens.c.lexer import CLOSER_OF, Lexed

_ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_LOOSEST_FIRST = (
    (",", "{", "throw", "co_yield"),
    (*_ASSIGNMENTS, "?", ":"),
    ("||", "or"),
    ("&&", "and"),
    ("|", "bitor"),
    ("^", "xor"),
    ("&", "bitand"),
    ("==", "!=", "not_eq"),
    ("<", ">", "<=", ">=", "<=>", "<<"),
    ("+", "-"),
    ("*", "/", "%"),
)
_PRECEDENCE = {sign: level for level, signs in enumerate(_LOOSEST_FIRST) for sign in signs}
_LOOSEST = 0
_TIGHTEST = len(_LOOSEST_FIRST)
_OF_A_MACRO = _PRECEDENCE["?"]  # A name in capitals may stand for any expression.
_MAY_BE_UNARY = frozenset({"+", "-", "*", "&"})
_MAY_BE_TEMPLATE = frozenset({"<", ">", "<<", ">="})
_CONDITIONS = frozenset({"if", "while", "switch"})


@dataclass
class _Group:
    opener: int
    outside: int  # The precedence of what stands before it.
    inside: int = _TIGHTEST  # That of its loosest operator.


def redundant(lexed: Lexed) -> set[int]:
    found = set()
    groups = [_Group(opener=-1, outside=_TIGHTEST)]
    deduced_until = -1  # With `decltype(auto)`, `return (x)` returns a reference.
    for position, lexeme in enumerate(lexed.lexemes):
        text = lexeme.text
        if lexeme.in_directive:
            groups[-1].inside = _LOOSEST
            continue
        if text == "auto" and lexed.text_at(position - 2) == "decltype":
            deduced_until = _end_of_declaration(lexed, position)
        level = _PRECEDENCE.get(text, _OF_A_MACRO if _may_be_macro(text) else _TIGHTEST)
        groups[-1].inside = min(groups[-1].inside, level)
        if text in CLOSER_OF:
            may_go = text == "(" and position > deduced_until
            outside = _precedence_before(lexed, position, groups[-1]) if may_go else _TIGHTEST
            groups.append(_Group(position, outside))
        elif lexed.partner.get(position) == groups[-1].opener:
            group = groups.pop()
            around = max(group.outside, _precedence_after(lexed, position))
            if group.inside > around and position > group.opener + 1:
                found |= {group.opener, position}
                groups[-1].inside = min(groups[-1].inside, group.inside)
    return found


def _precedence_before(lexed: Lexed, opener: int, outer: _Group) -> int:
    before, earlier = lexed.text_at(opener - 1), lexed.text_at(opener - 2)
    if earlier == "operator":
        return _TIGHTEST
    if before == "return" or before in _ASSIGNMENTS:
        return _LOOSEST
    if before == "(":
        is_expression = earlier in _CONDITIONS or outer.outside < _TIGHTEST
        return _LOOSEST if is_expression else _TIGHTEST
    follows_operand = earlier[-1:].isalnum() and earlier not in ("return", "case", "sizeof", "else")
    if before in _MAY_BE_UNARY and not follows_operand:
        return _TIGHTEST
    return _binary_precedence(before)


def _precedence_after(lexed: Lexed, closer: int) -> int:
    after = lexed.text_at(closer + 1)
    return _LOOSEST if after in (";", ")") else _binary_precedence(after)


def _binary_precedence(sign: str) -> int:
    if sign in _MAY_BE_TEMPLATE or sign in (",", "{"):
        return _TIGHTEST
    return _PRECEDENCE.get(sign, _TIGHTEST)


def _may_be_macro(text: str) -> bool:
    return text.isupper() and text.isidentifier()


def _end_of_declaration(lexed: Lexed, position: int) -> int:
    while lexed.text_at(position) not in ("{", ";", ""):
        position += 1
    return lexed.partner.get(position, position)
