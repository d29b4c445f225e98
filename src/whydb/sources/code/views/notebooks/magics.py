"""Rewrite the lines of a code cell that are meant for the kernel, so that the grammar reads it."""

import json
from collections.abc import Iterator

from whydb.patterns import pattern
from whydb.sources.code.languages import Language

# Databricks writes one sign where IPython has two.
_CELL_MAGIC = pattern(r"\s*(?:%%|%(?=(?:sql|md|sh|scala|r)\s*$))(\w+)")
_RUN_PYTHON = ("time", "timeit", "capture", "prun", "debug", "memit", "python", "python3")
_MAGIC = pattern(
    r"(?P<indent>\s*)(?P<target>[\w.]++(?:\s*,\s*\w++)*+\s*=\s*)?"
    r"(?P<command>%%?[A-Za-z].*|!(?!=).*|\?.*|[\w.*]++\?\??\s*"
    r"|(?:pip|conda|cd|ls|cat|mkdir|rm|run)\s+(?!(?:in|is|if|and|or|not|for)\b)[\w~].*)"
)
_MEASURED = pattern(
    r"%%?(?:time|timeit|prun|memit)\s+(?:-[nrpl]\s*\d+\s+|-[oqtc]\s+)*+(?P<code>[^-!%\s].*)"
)
_FOR_OTHER_KERNELS = pattern(r"\s*(?:%%?[A-Za-z]|:dep\s|#r\s|#!)")
_BRACKET_OR_STRING = pattern(
    r"""\"\"\"|'''|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|#.*|[()\[\]{}]"""
)


def as_code(lines: list[str], language: Language) -> list[str]:
    """As many lines as were given."""
    first = next((line for line in lines if line.strip()), "")
    cell_magic = _CELL_MAGIC.match(first)
    is_foreign = cell_magic is not None and cell_magic[1] not in _RUN_PYTHON
    if language.name == "python":
        return list(map(_quoted, lines) if is_foreign else _as_python(lines))
    return [
        f"{language.comment} {line}" if is_foreign or _FOR_OTHER_KERNELS.match(line) else line
        for line in lines
    ]


def _as_python(lines: list[str]) -> Iterator[str]:
    """Only a line that starts a statement can be a magic."""
    statement, is_command_continued = _Statement(), False
    for line in lines:
        magic = None if statement.is_open else _MAGIC.fullmatch(line)
        if is_command_continued:
            yield f"# {line}"
        elif magic:
            measured = _MEASURED.fullmatch(magic["command"])
            code = measured["code"] if measured else _quoted(magic["command"])
            yield magic["indent"] + (magic["target"] or "") + code
            if measured:
                magic = None
                statement.take(code)
        else:
            yield line
            statement.take(line)
        is_command_continued = (is_command_continued or bool(magic)) and line.endswith("\\")


def _quoted(line: str) -> str:
    """In brackets it is no docstring, so a change of it counts as a change of code."""
    return f"[{json.dumps(line, ensure_ascii=False)}]" if line.strip() else ""


class _Statement:
    """Tells whether the lines so far end inside brackets, a string or a continued line."""

    def __init__(self) -> None:
        self.is_open = False
        self._depth = 0
        self._long_quote = ""

    def take(self, line: str) -> None:
        at = 0
        while True:
            if self._long_quote:
                if (end := line.find(self._long_quote, at)) < 0:
                    break
                at, self._long_quote = end + len(self._long_quote), ""
            if (found := _BRACKET_OR_STRING.search(line, at)) is None:
                break
            at = found.end()
            if found[0] in ('"""', "'''"):
                self._long_quote = found[0]
            elif found[0] in ("(", "[", "{"):
                self._depth += 1
            elif found[0] in (")", "]", "}"):
                self._depth = max(0, self._depth - 1)
        self.is_open = bool(self._depth or self._long_quote or line.endswith("\\"))
