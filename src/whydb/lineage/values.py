"""Find the constants and defaults to which an edit gave another value."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whydb.kinds import CALLABLE_KINDS
from whydb.lineage import literals
from whydb.lineage.edit import Edit, Lines
from whydb.lineage.literals import Literal
from whydb.lineage.statements import Placed, placed_tokens
from whydb.lineage.value_names import is_flag, key_of, names_of
from whydb.lineage.version import Version
from whydb.patterns import pattern

_OPERATORS = frozenset("+ - * / % < > <= >= == != === !== in".split())  # noqa: SIM905
_ENUM_MEMBER = pattern(r"\w+(?:(?:\.|::)\w+)*(?:\.|::)[A-Z]\w*")
_TAKES_A_VALUE_FIRST = pattern(r"(?i).*(?:default\w*|_or|some|from|path|field|typer\.option)|")
_TAKES_A_FALLBACK = pattern(r"(?i)default|env|get|fetch")
_FALLS_BACK = pattern(
    r"(?i)default|fallback|\?\?|\|\| ['\"\d]|\bor ['\"\d]|_or\(|\.(?:get|fetch)\(.*,|env"
)
_DECLARES_AN_OPTION = pattern(r"(?i)flag|(?:option|argument|setting)$|\w(?-i:VarP?)$")
_SETS_UP = pattern(r"(?i)default|config|option|setting|flag|arg|(?:^|[._])(?:new|init|constructor)")
_OPENS_A_BODY = pattern(r"(?m)\)[^()\n]*[:{]\s*$")
_LONGEST_VALUE = 100


class ChangedValue(NamedTuple):
    names: tuple[str, ...]  # What it may go by, the likeliest first.
    old: tuple[str, ...]  # The forms in which a document may give it.
    new: str


class _Value(NamedTuple):
    names: tuple[str, ...]
    literal: Literal
    placed: Placed


def changed_values(edit: Edit) -> Iterator[ChangedValue]:
    if not (edit.removed() and edit.added()):
        return
    for old, new in _pairs(edit):
        forms = old.literal.forms
        if old.literal.is_list:
            forms = tuple(item for item in forms if item not in new.literal.forms)
        if forms and old.literal.text != new.literal.text and _is_setting(edit.old, old.placed):
            yield ChangedValue(old.names, old=forms, new=new.literal.text)


def _pairs(edit: Edit) -> Iterator[tuple[_Value, _Value]]:
    """Values of one name, before and after: in one hunk, or else under the same heads."""
    hunks = edit.hunks()
    olds = _by_hunk_and_name(edit.old, [hunk.old for hunk in hunks])
    news = _by_hunk_and_name(edit.new, [hunk.new for hunk in hunks])
    elsewhere: dict[str, list[_Value]] = {}  # Those with no old one of their name in their hunk.
    for key, values in news.items():
        for value in values if key not in olds else ():
            for name in value.names:
                elsewhere.setdefault(name, []).append(value)
    for (hunk, name), before in olds.items():
        after = news.get((hunk, name), [])
        if not after:
            heads = _heads(edit.old, before[0])
            after = [each for each in elsewhere.get(name, ()) if _heads(edit.new, each) == heads]
        lost, gained = _without(before, after), _without(after, before)
        if len(lost) == len(gained):
            yield from zip(lost, gained, strict=True)


def _heads(version: Version, value: _Value) -> list[str]:
    return version.heads_above(value.placed.token.line)


def _without(values: list[_Value], others: list[_Value]) -> list[_Value]:
    texts = {other.literal.text for other in others}
    return [value for value in values if value.literal.text not in texts]


def _by_hunk_and_name(
    version: Version, hunks: Sequence[Lines]
) -> dict[tuple[int, str], list[_Value]]:
    hunk_at = {n: hunk for hunk, own in enumerate(hunks) for n in range(own.line, own.end_line + 1)}
    found: dict[tuple[int, str], list[_Value]] = {}
    for placed in placed_tokens(version, hunks):
        if (literal := _literal_at(placed)) and (names := names_of(version, placed)):
            key = hunk_at[placed.token.line], names[0]
            found.setdefault(key, []).append(_Value(names, literal, placed))
    return found


def _literal_at(placed: Placed) -> Literal | None:
    """None unless the token is a whole value."""
    token, argument = placed.token, placed.argument
    is_operand = argument.last in _OPERATORS or placed.following in _OPERATORS
    is_joined = token.is_string and bool(argument.tokens) and argument.tokens[-1].is_string
    if is_joined and argument.bracket:  # To the string before it.
        return None
    if is_operand or placed.following in (":", "=", "=>") or len(token.text) > _LONGEST_VALUE:
        return None
    if token.is_string:
        return literals.of_text(token.bare) if _is_a_value_in_quotes(placed) else None
    if token.is_literal:
        return literals.read(token.text)
    is_assigned = argument.last == "=" or (argument.last == ":" and token.bare.isupper())
    if is_assigned and _ENUM_MEMBER.fullmatch(token.text) and placed.following not in ("(", "{"):
        return literals.of_text(token.bare)
    return None


def _is_a_value_in_quotes(placed: Placed) -> bool:
    """Among the arguments of a call, a string is more often a name or a line of help."""
    argument = placed.argument
    if key_of(argument.tokens):
        return True
    if is_flag(placed.token):
        return False
    if not argument.earlier:
        return bool(argument.bracket != "(" or _TAKES_A_VALUE_FIRST.fullmatch(argument.callee))
    if argument.bracket != "(" or any(map(is_flag, argument.earlier[-1])):
        return False
    return " " not in placed.token.bare or bool(_TAKES_A_FALLBACK.search(argument.callee))


def _is_setting(version: Version, value: Placed) -> bool:
    """Inside a function, only a parameter's default counts, and what looks like another default."""
    line = value.token.line
    text = version.lines[line - 1]
    if _FALLS_BACK.search(text) or _DECLARES_AN_OPTION.search(value.argument.callee):
        return True
    around = [each for each in version.symbols_on(line, line) if each.kind in CALLABLE_KINDS]
    if not around:
        return True
    function = around[-1]
    head = version.excerpt(function.line, line - 1)
    is_in_head = head.count("(") > head.count(")") and not _OPENS_A_BODY.search(head)
    is_first_line = f"{function.name.rpartition('.')[2]}(" in text
    return is_in_head or is_first_line or _SETS_UP.search(function.name) is not None
