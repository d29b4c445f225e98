"""`Dialect.prepare` as it was in the first release, where it has changed since.

It decides where a definition starts and ends, and so which tokens it has.
"""

import re
from collections.abc import Callable, Iterator

from whydb.patterns import pattern
from whydb.sources.code.chains import blanked

_C_CONDITIONAL = pattern(rb"^[ \t]*#[ \t]*(if\w*|el\w+|endif)(?:\\\n|(?!/\*).)*", re.MULTILINE)
_C_MACROS = pattern(
    rb"\b(?:class|struct) ([A-Z][A-Z0-9_]++(?:\([^()\n]*+\))?)(?= \w++\s*+(?:final\b|\{|:[^:]))"
    rb"|\b([A-Z_]*(?:EXTERN|EXPORT|API|INLINE|NORETURN|NODISCARD|CALLBACK))"
    rb"(?=\s++[A-Za-z_]\w*+[ *(])"
    rb"|\b([A-Z_]*(?:_BY|_REQUIRED|_EXCLUDED|LOCK_FUNCTION|E_LOCK)\([^()\n]*+\))(?=\s*+[;{=])"
    rb"|(?<![,(\\|&+=?:])\n[ \t]*+([A-Z][A-Z0-9_]{3,}+(?:\([A-Z]+\))?)(?=\n)"
)
_RUST_ITEM_MACROS = pattern(
    rb"^( *)[\w:]+! *\{\n(?=(?:\s*+//.*+\n){0,400}+\s*+"
    rb"(?:#\[|(?:pub|fn|impl|mod|use|struct|enum|trait|type|const|unsafe|async)\b))",
    re.MULTILINE,
)
_RUST_EXPRESSION_MACROS = pattern(
    rb"\b(?:(?:debug_)?assert\w*|e?print(?:ln)?|write(?:ln)?|format|panic|dbg|ready)(!)\(|\b(vec!)\["
)
_MAX_RUST_ITEM_MACROS = 500


def _c(source: bytes) -> bytes:
    spans = list(_c_conditionals_without_else(source))
    for macro in _C_MACROS.finditer(source):
        start, end = macro.span(macro.lastindex or 0)
        if not source.endswith(b"define ", 0, start):
            spans.append((start, end))
    return blanked(source, spans)


def _c_conditionals_without_else(source: bytes) -> Iterator[tuple[int, int]]:
    open_ifs: list[re.Match[bytes] | None] = []
    for directive in _C_CONDITIONAL.finditer(source):
        keyword = directive[1]
        if keyword.startswith(b"if"):
            open_ifs.append(None if directive[0].split()[-1] == b"0" else directive)
        elif open_ifs and keyword != b"endif":
            open_ifs[-1] = None
        elif open_ifs and (opening := open_ifs.pop()):
            yield opening.span()
            yield directive.span()


def _rust(source: bytes) -> bytes:
    spans = [found.span(found.lastindex or 0) for found in _RUST_EXPRESSION_MACROS.finditer(source)]
    for found in list(_RUST_ITEM_MACROS.finditer(source))[:_MAX_RUST_ITEM_MACROS]:
        closing = b"\n" + found[1] + b"}"
        if (end := source.find(closing, found.end() - 1)) >= 0:
            spans += [found.span(), (end, end + len(closing))]
    return blanked(source, spans)


def _unchanged(source: bytes) -> bytes:
    return source


BY_LANGUAGE: dict[str, Callable[[bytes], bytes]] = {
    "c": _c,
    "cpp": _c,
    "rust": _rust,
    "typescript": _unchanged,
    "tsx": _unchanged,
}
