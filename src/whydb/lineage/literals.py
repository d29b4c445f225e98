"""Read a value that code spells out: a string, a number, arithmetic, or a list of such."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from whydb.patterns import pattern

# The parts of a tokenizer's pattern.
STRING = r"""(?<!\\)(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')"""
_NUMBER = r"(?:\d[\d_.]*[eE]-\d+|\d\w*(?:\.\w+)*)"
_NAME = r"[A-Za-z_]\w*(?:(?:\.|::)\w+)*"
_OPERATOR = r" *(?:\*\*|<<|>>|//|[-+*/]) *"
_BRACKETED = rf"\(-?{_NUMBER}(?:{_OPERATOR}(?:{_NUMBER}|{_NAME}))+\)"
ARITHMETIC = (
    rf"(?:{_NAME}{_OPERATOR}){{0,4}}(?:-?{_NUMBER}|(?<![\w)]){_BRACKETED})"
    rf"(?:{_OPERATOR}(?:{_NUMBER}|{_NAME}|{_BRACKETED}))*"
)
DURATION = (
    rf"(?:\w+(?:\.|::))*(?:timedelta|(?:Duration|TimeSpan)(?:\.|::)\w+)\((?:\w+=)?{ARITHMETIC}\)"
)
_ITEM = rf"(?:{STRING}|-?{_NUMBER})"
LIST = rf"(?<![\w)\]])\[{_ITEM}(?:, *{_ITEM})*,?\]|(?:^|(?<== ))[({{]{_ITEM}(?:, *{_ITEM})+[)}}]"

_ITEMS = pattern(_ITEM)
_IS_LIST = pattern(LIST)
_IS_ARITHMETIC, _IS_DURATION = pattern(ARITHMETIC), pattern(DURATION)
_TYPE_SUFFIX = pattern(r"\b(\d[\d_.]*?)_?(?:[uUlLfFdn]{1,3}|[uif]\d+|[ui]size)\b")
_UNIT = r"(?:\w+[.:]+)*(?i:(?:\w+_)?(?:\w*seconds?|minutes?|hours?|days?|[kmg]i?b))"
_UNIT_FACTOR = pattern(
    rf"(?: *\* *|\.){_UNIT}\b|^{_UNIT} *\* *|(?<=\d)(?:ms|[smhd]|[kKMG]i?[bB]?)$"
)
_OTHER_NAME = pattern(r"(?<![\w.])[A-Za-z_]")
_NOT_ONLY_NUMBERS = pattern(r"[g-np-wyz]")  # Python would warn of `1in`.
_OPERATIONS: dict[type[ast.operator], Callable[[Any, Any], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}
_LARGEST_EXPONENT = 64
_LARGEST_NUMBER = 2**128
_LONGEST_ARITHMETIC = 200


class Literal(NamedTuple):
    text: str  # Without quotes, and with its arithmetic done. Equal values have the same.
    forms: tuple[str, ...]  # How a document may give it. One computed from others has none.
    is_list: bool = False  # Then its forms are its items.


def read(written: str) -> Literal:
    if _IS_LIST.fullmatch(written):
        items = tuple(item.strip("'\"") for item in _ITEMS.findall(written))
        return Literal(written[0] + ", ".join(items) + written[-1], forms=items, is_list=True)
    if _IS_DURATION.fullmatch(written):
        amount = read(re.split("[(=]", written.removesuffix(")"))[-1])
        return Literal(written, amount.forms)
    if _IS_ARITHMETIC.fullmatch(written):
        return _of_arithmetic(written)
    return of_text(written)


def of_text(text: str) -> Literal:
    return Literal(text or '""', forms=(text.strip(),) if text.strip() else ())


def _of_arithmetic(written: str) -> Literal:
    if number := _folded(written):
        is_in_other_base = re.fullmatch(r"0[xob]\w+", written)
        return Literal(number, forms=(written, number) if is_in_other_base else (number,))
    if amount := _folded(_UNIT_FACTOR.sub("", written)):  # As in `30 * time.Second`, or `30s`.
        return Literal(written, forms=(amount,))
    return Literal(written, forms=() if _OTHER_NAME.search(written) else (written,))


def _folded(arithmetic: str) -> str | None:
    """The number that it comes to. None unless it is made of numbers alone."""
    plain = _TYPE_SUFFIX.sub(r"\1", arithmetic)
    if len(plain) > _LONGEST_ARITHMETIC or _NOT_ONLY_NUMBERS.search(plain):
        return None
    try:
        number = _evaluated(ast.parse(plain, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, ArithmeticError):
        return None
    return str(int(number)) if number == int(number) else str(number)


def _evaluated(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number) if abs(number) < _LARGEST_NUMBER:
            return number
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_evaluated(operand)
        case ast.BinOp(op=sign) if type(sign) in _OPERATIONS:
            left, right = _evaluated(node.left), _evaluated(node.right)
            if not (isinstance(sign, ast.Pow | ast.LShift) and right > _LARGEST_EXPONENT):
                result = _OPERATIONS[type(sign)](left, right)
                if abs(result) < _LARGEST_NUMBER and not isinstance(result, complex):
                    return result
    raise ValueError("It is no arithmetic of small numbers.")
