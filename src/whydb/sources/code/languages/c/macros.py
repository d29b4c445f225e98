"""Find the macros that stand for attributes, which the grammar cannot read.

They are told by the tokens around them and never by line breaks, so that a formatter does not
change which symbols a file has.
"""

import re
from collections.abc import Iterator

from whydb.patterns import pattern

COMMENT = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
LITERAL = rb""""(?:\\(?s:.)|[^"\\\n])*+"|'(?:\\.|[^'\\\n]){1,8}+'"""
DIRECTIVE = rb"\#(?:\\\n|" + LITERAL + rb"|" + COMMENT + rb"|[^\n])*+"
GAP = rb"(?:\s++|" + COMMENT + rb"|" + DIRECTIVE + rb")*+"
_CAPITALS = rb"_*[A-Z][A-Z0-9_]{2,}+\b"
ARGUMENTS = rb"\s*+\((?:[^();{}]++|\((?:[^();{}]++|\([^();{}]*+\))*+\))*+\)"
_SPECIFIER = (
    rb"[A-Z0-9_]*(?:EXTERN|EXPORT|API|INLINE|NORETURN|NODISCARD|CALLBACK|CONSTEXPR\w*|EXPLICIT)\b"
)
_KEYWORD = (
    rb"(?:(?:template|namespace|using|typedef|class|struct|union|enum|static|extern|inline|virtual"
    rb"|explicit|friend|constexpr|auto|void|bool|char|short|int|long|float|double|unsigned|signed"
    rb"|typename|public|protected|private)\b|~|\[\[)"
)
_TYPE = rb"(?:::\s*)?\w++(?:\s*+<[^;{}()]{0,200}?>)?(?:\s*+::\s*+\w++(?:\s*+<[^;{}()]{0,200}?>)?)*"

_PARTS = pattern(
    rb"(?P<comment>%b)|(?P<directive>%b)|%b|\b(?P<macro>%b)"
    % (COMMENT, DIRECTIVE, LITERAL, _CAPITALS)
)
_INNER_COMMENT = pattern(rb"%b|//.*|(?P<comment>/\*.*?\*/)(?=[ \t]*[^ \t\n])" % LITERAL)
_ITS_ARGUMENTS = pattern(ARGUMENTS)
_KNOWN_SPECIFIER = pattern(rb"%b(?=%b(?:[A-Za-z_]\w*+\s*+[\w*&(:<]|~))" % (_SPECIFIER, GAP))
_KNOWN_TRAILER = pattern(
    rb"(?:[A-Z_]*(?:_BY|_REQUIRED|_EXCLUDED|LOCK_FUNCTION|E_LOCK)%b"
    rb"|[A-Z_]*_(?:NOEXCEPT|NOTHROW|OVERRIDE|FINAL)\b)(?=%b[;{=:A-Za-z])" % (ARGUMENTS, GAP)
)
_CLASS_NAME = pattern(rb"\s*+\w++\s*+(?:final\b|\{|:[^:])")
_FUNCTION_BODY = pattern(rb"%b(?:\{|->\s*\w+\s*[{:<]|override\b|const\b)" % GAP)
_BLOCK = pattern(rb"\s*+\{")
_END_OF_SCOPE = pattern(rb"%b(?:\}|\Z)" % GAP)
# A declaration that has a type of its own, so that the macro before it is none.
_WHOLE_DECLARATION = pattern(
    rb"%b(?:(?:%b%b){0,3}(?:const\s++)?%b" % (GAP, _CAPITALS, GAP, _KEYWORD)
    + rb"|(?:(?:const|%b)\s++)*+(?!(?:and|or|return|else|goto|case|do)\b)%b" % (_SPECIFIER, _TYPE)
    + rb"(?:[\s*&]|\bconst\b)++(?!%b)[A-Za-z_])" % _CAPITALS
)
_START_OF_DECLARATION = pattern(rb"(?:^|[;{}:>]|\b(?:static|extern|inline|virtual|friend))\Z")
_END_OF_PARAMETERS = pattern(rb"(?:\)|\bconst)\Z")
_CLASS_KEYWORD = pattern(rb"\b(?:class|struct)\Z")
_LOOK_BEHIND = 12


def unreadable_spans(source: bytes) -> Iterator[tuple[int, int]]:
    """Each such macro, and each comment at which the grammar would end a macro's definition."""
    before = b""  # The end of the code before, less comments, directives and such macros.
    offset = 0
    for part in _PARTS.finditer(source):
        if part.start() < offset:
            continue
        before = source[offset : part.start()].rstrip()[-_LOOK_BEHIND:] or before
        offset = part.end()
        if part["directive"]:
            inner = _INNER_COMMENT.finditer(source, part.start(), part.end())
            yield from (each.span() for each in inner if each["comment"])
        elif part["macro"] and (end := _end_of_attribute(source, part, before)):
            yield part.start(), end
            offset = end
        elif not part["comment"]:
            before = part[0][-_LOOK_BEHIND:]


def _end_of_attribute(source: bytes, macro: re.Match[bytes], before: bytes) -> int | None:
    """Where a macro ends, with its arguments; None if it is a type, a value or a call."""
    start = macro.start()
    if known := _KNOWN_SPECIFIER.match(source, start):
        return known.end()
    follows_declarator = before[-1:].isalnum() or before.endswith((b"_", b")", b"]"))
    if follows_declarator and (known := _KNOWN_TRAILER.match(source, start)):
        return known.end()
    arguments = _ITS_ARGUMENTS.match(source, macro.end())
    end = (arguments or macro).end()
    if _CLASS_KEYWORD.search(before):
        is_attribute = bool(_CLASS_NAME.match(source, end))
    elif _END_OF_PARAMETERS.search(before):
        is_attribute = not arguments and bool(_FUNCTION_BODY.match(source, end))
    elif _START_OF_DECLARATION.search(before):
        ends_scope = before.endswith((b";", b"}")) and _END_OF_SCOPE.match(source, end)
        starts_statement = before.endswith((b";", b"{", b"}"))
        opens_block = starts_statement and not arguments and _BLOCK.match(source, end)
        is_attribute = bool(ends_scope or opens_block or _WHOLE_DECLARATION.match(source, end))
    else:
        is_attribute = False
    return end if is_attribute else None
