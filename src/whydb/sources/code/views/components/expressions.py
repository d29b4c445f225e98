"""Find where a JavaScript expression in markup ends, and name what it holds."""

import re
from collections.abc import Callable

from whydb.patterns import pattern

_IN_CODE = pattern(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|[`{}/]|<(?=[A-Za-z>!])""",
    re.DOTALL,
)
_IN_TEMPLATE_STRING = pattern(r"\\.|`|\$\{", re.DOTALL)
_REGEX = pattern(r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/")
_BEFORE_A_VALUE = pattern(r"(?:[(\[{,;=:?!&|]|=>|\breturn|\*/|//[^\n]*\n)\s*\Z")
_LOOK_BACK = 300
_PATH = pattern(r"\s*[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*\s*")
_LAST_COMMENT = pattern(r"""(?<![^\s;])//[^\n"'`]{0,500}\Z""")
_NO_FUNCTIONS = ("null", "undefined", "true", "false")
_WORD = pattern(r"[^\W_]+")


def closing_brace(text: str, start: int, skip_markup: Callable[[int], int] | None = None) -> int:
    """The offset of the `}` that ends the code at `start`; the text's length if none does.

    `skip_markup` is given the start of each element that stands for a value, and returns its end.
    """
    opened: list[str] = []
    at = start
    while found := (_IN_TEMPLATE_STRING if opened[-1:] == ["`"] else _IN_CODE).search(text, at):
        at, sign = found.end(), found[0]
        if sign == "}" and not opened:
            return found.start()
        if sign == "}" or (sign == "`" and opened[-1:] == ["`"]):
            opened.pop()
        elif sign in ("{", "${", "`"):
            opened.append(sign)
        elif sign in ("/", "<") and _starts_a_value(text, found.start()):
            if sign == "<" and skip_markup:
                at = skip_markup(found.start())
            elif sign == "/" and (regex := _REGEX.match(text, found.start())):
                at = regex.end()
    return len(text)


def is_path(expression: str) -> bool:
    """Whether it only names something, as `save` and `cart.save` do."""
    return bool(_PATH.fullmatch(expression)) and expression.strip() not in _NO_FUNCTIONS


def without_last_comment(code: str) -> str:
    """It would swallow what is written after the code."""
    return _LAST_COMMENT.sub("", code) if "//" in code else code


def pascal_case(name: str) -> str:
    return "".join(word[0].upper() + word[1:] for word in _WORD.findall(name))


def _starts_a_value(text: str, at: int) -> bool:
    return _BEFORE_A_VALUE.search(text, max(0, at - _LOOK_BACK), at) is not None
