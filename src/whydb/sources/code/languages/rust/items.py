"""Find the syntax of the macro calls that wrap whole items, so that it can be blanked."""

import re
from collections.abc import Iterator

from whydb.patterns import pattern

QUOTING_MACROS = ("quote", "quote_spanned", "parse_quote", "stringify", "cfg")
"""Their arguments are not run."""

_GAP = rb"(?:\s++|//.*+|/\*(?s:.*?)\*/)*+"
# A macro call that starts a line, and holds what starts like an item.
_OPENING = pattern(
    rb"^[ \t]*+(?P<macro>[\w:]++)![ \t]*+(?P<bracket>[{(])(?=%b(?:#!?\[|if\s++#\[|(?:pub|fn|impl"
    rb"|mod|use|struct|enum|trait|type|const|static|extern|unsafe|async)\b))" % _GAP,
    re.MULTILINE,
)
_BRACKET = pattern(
    rb"""//.*|/\*(?s:.*?)\*/|\b[bc]?r(#*)"(?s:.*?)"\1|"(?:\\(?s:.)|[^"\\])*+"|'(?:\\.|[^'\\])'"""
    rb"|(?P<bracket>[{}()])"
)
_BRANCH = pattern(rb"%b(?:else\b%b)?(?:if\s++#\[[^\]]*+\]%b)?\{" % (_GAP, _GAP, _GAP))
_LAZY_STATIC = pattern(rb"\bstatic\s++(ref)\s")
# In parentheses or on one line, a macro's own syntax often starts like an item too.
_WHOLE_ITEMS = pattern(
    rb"\s*+(?:(?:#\[.*?\]|//.*+|pub\b(?:\(\w+\))?|async\b|unsafe\b)\s*+)*+"
    rb"(?:(?:const\s++)?fn\s++\w++\s*+[(<]|(?:static|const)\s++(?:ref\s++|mut\s++)?\w++\s*+:"
    rb"|(?:struct|enum|trait|mod)\s++\w++\s*+[{(<;]|impl\b[^;{}]*+\{|use\s|type\s++\w++\s*+[<=])"
)


def wrapping_spans(source: bytes) -> Iterator[tuple[int, int]]:
    openings = list(_OPENING.finditer(source))
    closers = _closers(source) if openings else {}
    for opening in openings:
        start, end = opening.end(), closers.get(opening.start("bracket"))
        macro = opening["macro"].decode().rpartition(":")[2]
        if end is None or macro in QUOTING_MACROS:
            continue
        if macro == "cfg_if":
            yield from _branches(source, start, end, closers)
        elif not _holds_items(source, opening, end):
            continue
        yield opening.span()
        yield end, end + 1
        yield from (each.span(1) for each in _LAZY_STATIC.finditer(source, start, end))


def _holds_items(source: bytes, opening: re.Match[bytes], end: int) -> bool:
    start = opening.end()
    if opening["bracket"] == b"{" and source.startswith((b"\n", b"\r\n"), start):
        return True
    return bool(_WHOLE_ITEMS.match(source, start, end))


def _branches(
    source: bytes, start: int, end: int, closers: dict[int, int]
) -> Iterator[tuple[int, int]]:
    """What stands around the items in `if #[cfg(a)] { ... } else { ... }`."""
    while (branch := _BRANCH.match(source, start, end)) and branch.end() - 1 in closers:
        closer = closers[branch.end() - 1]
        yield branch.span()
        yield closer, closer + 1
        start = closer + 1


def _closers(source: bytes) -> dict[int, int]:
    """The offset of each closing brace or parenthesis, by that of its partner."""
    closers = {}
    opened: list[int] = []
    for found in _BRACKET.finditer(source):
        if found["bracket"] in (b"{", b"("):
            opened.append(found.start())
        elif found["bracket"] and opened:
            closers[opened.pop()] = found.start()
    return closers
