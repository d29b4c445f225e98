"""Compare the signatures of Go methods by their types, as satisfying an interface needs."""

from collections.abc import Callable
from typing import NamedTuple

from whydb.patterns import pattern

_HEAD = pattern(r"(?:func ?\([^)]*\) ?)?\w+ ?(?=\()")
_COMMENT = pattern(r"//|/\*")
_NAMED = pattern(r"(?!(?:chan|func|map|struct|interface)\b)\w+ (?P<type>.+)")
_QUALIFIER = pattern(r"\w+\.(?=\w)")
_WORD = pattern(r"\w+")
_SYNONYMS = {"interface{}": "any", "uint8": "byte", "int32": "rune"}
_LONGEST = 390  # A longer signature may have been cut.


class _Signature(NamedTuple):
    parameters: list[str]
    results: list[str]


def agree(first: str, second: str, is_open: Callable[[str], bool]) -> bool:
    """False only if the two certainly differ. `is_open` tells an alias or a type parameter."""
    one, other = _read(first), _read(second)
    if one is None or other is None:
        return True
    if (len(one.parameters), len(one.results)) != (len(other.parameters), len(other.results)):
        return False
    pairs = zip(one.parameters + one.results, other.parameters + other.results, strict=True)
    return all(_may_be_same(left, right, is_open) for left, right in pairs)


def _may_be_same(left: str, right: str, is_open: Callable[[str], bool]) -> bool:
    if left == right or ("func(" in left and "func(" in right):  # Those may name their parameters.
        return True
    return any(map(is_open, _WORD.findall(f"{left} {right}")))


def _read(signature: str) -> _Signature | None:
    head = _HEAD.match(signature)
    if head is None or len(signature) > _LONGEST or _COMMENT.search(signature):
        return None
    parameters, rest = _split_list(signature[head.end() :])
    if rest is None:
        return None
    if rest.startswith("("):
        results, rest = _split_list(rest)
        return None if rest is None else _Signature(_types(parameters), _types(results))
    return _Signature(_types(parameters), [_plain(rest)] if rest else [])


def _split_list(text: str) -> tuple[list[str], str | None]:
    """The items in the parentheses that open a text, and the rest: None if they never close."""
    items, depth, start = [], 0, 1
    for position, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 or (depth == 1 and character == ","):
            if item := text[start:position].strip():
                items.append(item)
            start = position + 1
        if depth == 0:
            return items, text[start:].strip()
    return items, None


def _types(items: list[str]) -> list[str]:
    """In `a, b int`, a bare name has the next type that is written."""
    if not any(map(_NAMED.fullmatch, items)):
        return [_plain(item) for item in items]
    types, current = [], ""
    for item in reversed(items):
        if named := _NAMED.fullmatch(item):
            current = _plain(named["type"])
        types.append(current)
    return types[::-1]


def _plain(written: str) -> str:
    """A type without its packages, which each file may call by other names."""
    plain = _QUALIFIER.sub("", written).replace(" ", "")
    for synonym, usual in _SYNONYMS.items():
        plain = plain.replace(synonym, usual)
    return plain
