"""Find what keeps the grammar from reading the head of a function.

That is any word beside the return type that the compiler never sees or that only it knows, such
as `__init` and `WINAPI`, and the parameters' declarations in the old style. As in `macros`, line
breaks play no part.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.code.languages.c.macros import ARGUMENTS, COMMENT, DIRECTIVE, GAP, LITERAL

_WORD = rb"[A-Za-z_]\w*+"
# The words, stars and brackets with which a statement starts, as the head of a function does.
_HEAD = pattern(
    rb"(?:\A|[;{}])(?=(?P<head>(?:%b(?:%b(?:%b)?|\*)){2,24}+)%b[;{,\[])|%b|%b|%b"
    % (GAP, _WORD, ARGUMENTS, GAP, COMMENT, DIRECTIVE, LITERAL)
)
_OLD_STYLE_PARAMETERS = pattern(
    rb"\s*+\(\s*+(?P<first>%b)(?:\s*+,\s*+%b)*+\s*+\)(?P<declarations>(?:%b%b[^;{}=#]*+;){1,30}+)%b\{"
    % (_WORD, _WORD, GAP, _WORD, GAP)
)
_PART = pattern(
    rb"%b|(?P<directive>%b)|(?P<word>%b|\*)(?P<arguments>%b)?"
    % (COMMENT, DIRECTIVE, _WORD, ARGUMENTS)
)
_PARAMETERS = pattern(rb"\s*\(\s*(?:(?:void|VOID)?\s*\)|(?:/\*.*?\*/\s*)?[\w:<>]+[\s*&]+[\w*,)(])")
# The grammar takes an attribute after a star for the function itself.
_ATTRIBUTES_OF_POINTER = pattern(
    rb"%b|%b|%b|[*&](?:\s*+(?:const|volatile)\b)*+(?P<attributes>(?:\s*+__attribute(?:__)?%b)++)"
    % (COMMENT, DIRECTIVE, LITERAL, ARGUMENTS)
)
_NOT_A_WORD = pattern(rb"\W+")
_BRANCH = pattern(rb"#\s*(if|el|endif)")
_TYPES = frozenset(b"void char short int long float double signed unsigned bool _Bool".split())
_TAGS = frozenset(b"struct union enum".split())
_QUALIFIERS = frozenset(
    b"* static extern inline const volatile virtual explicit friend constexpr".split()
)
# With one of these, it is no function's head, or one that the grammar is better left alone with.
_OTHER_KEYWORDS = frozenset(
    b"""return else if for while do switch case goto new delete throw sizeof typedef using operator
    class namespace template typename decltype auto noexcept requires try catch co_await co_return
    co_yield and or not""".split()
)


class _Part(NamedTuple):
    word: bytes
    arguments: bytes
    start: int
    end: int


def unreadable_spans(source: bytes) -> Iterator[tuple[int, int]]:
    for found in _ATTRIBUTES_OF_POINTER.finditer(source) if b"__attr" in source else ():
        if found["attributes"]:
            yield found.span("attributes")
    for found in _HEAD.finditer(source):
        if found["head"] and b"(" in found["head"]:
            yield from _in_head(source, *found.span("head"))


def _in_head(source: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    found = list(_PART.finditer(source, start, end))
    parts = [
        _Part(each["word"], each["arguments"] or b"", *each.span())
        for each in found
        if each["word"]
    ]
    if any(part.word in _OTHER_KEYWORDS for part in parts):
        return
    name = declarations = None
    for part in parts:
        if declarations := _old_style_declarations(source, part):
            name = part
            break
        if _PARAMETERS.match(part.arguments) and not part.word.startswith(b"__attr"):
            name = part
    if name is None:
        return
    result = parts[: parts.index(name)]
    # The grammar reads them only after a plain type. Elsewhere the parameters lose their types.
    if declarations and (not result or any(part.word == b"*" for part in result)):
        yield declarations
    directives = [each for each in found if each["directive"] and each.start() < name.start]
    for first, last in _later_branches(directives, result):
        yield first, last
        result = [part for part in result if not first <= part.start < last]
    yield from ((part.start, part.end) for part in _beside_the_type(result))


def _old_style_declarations(source: bytes, name: _Part) -> tuple[int, int] | None:
    """The span of `int a; char *b;` in `name(a, b) int a; char *b; {`."""
    found = _OLD_STYLE_PARAMETERS.match(source, name.start + len(name.word))
    if not found or found["first"] not in _NOT_A_WORD.split(found["declarations"]):
        return None
    return found.span("declarations")


def _later_branches(
    directives: list[re.Match[bytes]], result: list[_Part]
) -> list[tuple[int, int]]:
    """Of a return type that differs by `#if`, all but the first branch."""
    keywords = [(found[1], each) for each in directives if (found := _BRANCH.match(each[0]))]
    if [keyword for keyword, _ in keywords[-3:]] != [b"if", b"el", b"endif"]:
        return []
    opening, otherwise, closing = (each for _, each in keywords[-3:])
    if not any(opening.end() <= part.start < otherwise.start() for part in result):
        return []
    return [opening.span(), (otherwise.start(), closing.end())]


def _beside_the_type(result: list[_Part]) -> list[_Part]:
    """The words before a function's name that are neither its type nor the language's own."""
    unknown = []
    has_type = False
    before = b""
    for part in result:
        if part.word in _TYPES or part.word in _TAGS or before in _TAGS:
            has_type = True
        elif part.word not in _QUALIFIERS and not part.word.startswith(b"__attr"):
            unknown.append(part)
        before = part.word
    if unknown and not has_type:
        first_star = next((part for part in result if part.word == b"*"), result[-1])
        candidates = [part for part in unknown if part.start <= first_star.start] or unknown
        unknown.remove(max(reversed(candidates), key=_likeness_to_a_type))
    return unknown


def _likeness_to_a_type(part: _Part) -> tuple[bool, bool, bool]:
    word = part.word
    is_attribute = word.startswith(b"__") or word.endswith((b"API", b"CALL", b"EXPORT", b"FAR"))
    return word.endswith(b"_t"), not is_attribute, not word.isupper()
