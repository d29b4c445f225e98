"""Join the parts into which clang-format breaks a long string.

@summed  A string that may be written as a sum of strings: `"a" + "b"`.
"""

from whydb.patterns import pattern
from whydb.sources.code.tokens.records import CLOSE, OPEN, Token

_STRING = pattern(r'(?P<prefix>`|u8|[uUL]|)"(?!"")(?P<text>.*)"')
_OPEN_ESCAPE = pattern(r'\\(?:x[0-9a-fA-F]*|[0-7]{1,2})"$')
_DIGITS = "0123456789abcdefABCDEF"


def adjacent_strings(tokens: list[Token]) -> list[Token]:
    """In C and C++."""
    joined: list[Token] = []
    for token in tokens:
        if joined and (string := _as_one(joined[-1], token)):
            joined[-1] = string
        else:
            joined.append(token)
    return joined


def sums_of_strings(tokens: list[Token]) -> list[Token]:
    """In Java and C#. Each sum is looked at as it closes, so the inner ones are joined already."""
    joined: list[Token] = []
    opened: list[int] = []
    needless: set[int] = set()
    for token in tokens:
        if token.text == OPEN.text:
            opened.append(len(joined))
        elif token.text == CLOSE.text and opened:
            opener = opened.pop()
            if _join_last_term(joined, opener):
                if len(joined) == opener + 2:  # Nothing but the string is left.
                    del joined[opener]
                else:
                    needless.add(opener)
                continue
        joined.append(token)
    return [token for position, token in enumerate(joined) if position not in needless]


def _join_last_term(tokens: list[Token], opener: int) -> bool:
    """Make `"a" + "b"` into `"ab"`, and `(x + "a") + "b"` into `(x + "ab")`."""
    if len(tokens) - opener < 4 or tokens[-2].text != "+":
        return False
    if len(tokens) - opener == 4:
        left = -3
    elif tokens[-3].text == CLOSE.text and tokens[-5].text == "+":
        left = -4
    else:
        return False
    string = _as_one(tokens[left], tokens[-1])
    if string:
        tokens[left] = string
        del tokens[-2:]
    return string is not None


def _as_one(left: Token, right: Token) -> Token | None:
    second = _STRING.fullmatch(right.text) if right.text.endswith('"') else None
    first = _STRING.fullmatch(left.text) if second else None
    if not (first and second) or second["prefix"] not in ("", first["prefix"]):
        return None
    if _OPEN_ESCAPE.search(left.text[-12:]) and second["text"][:1] in _DIGITS:
        return None  # `"\1" "1"` is not `"\11"`.
    return left._replace(text=f'{first["prefix"]}"{first["text"]}{second["text"]}"')
