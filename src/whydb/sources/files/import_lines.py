"""Rewrite imports that span lines or list several names, so that each line has one whole."""

import re

from whydb.patterns import pattern

_CONTINUED = pattern(r"\\\r?\n")
# `require(` or `from`, with its path on a later line.
_BEFORE_PATH = pattern(
    r"""\b(import|from|require\w*|include\w*)\s*+\(?(?:\s++|/\*.{0,200}?\*/)*+(?=["'])"""
)
_LISTS = (
    pattern(r"(?m)^[ \t]*(?P<head>from [\w.]+ import )\((?P<names>(?:#.*+|[^()#]++)*+)\)"),
    pattern(r"(?m)^[ \t]*(?P<head>import )(?P<names>[\w. ]++(?:,[\w. ]++)++)\r?$"),
    pattern(r"(?m)^[ \t]*(?:pub\S* )?(?P<head>use [\w:\\]*+)\{(?P<names>[^;]{0,5000}+);"),
)
_COMMENT = pattern(r"(?:#|//).*")
_BETWEEN_NAMES = pattern(r"[,{}]")


def one_import_a_line(text: str) -> str:
    text = _BEFORE_PATH.sub(r"\1 ", _CONTINUED.sub(" ", text))
    for listing in _LISTS:
        text = listing.sub(_line_for_each_name, text)
    return text


def _line_for_each_name(listed: re.Match[str]) -> str:
    names = map(str.strip, _BETWEEN_NAMES.split(_COMMENT.sub("", listed["names"])))
    return "\n".join(listed["head"] + name for name in names if name)
