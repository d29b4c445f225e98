"""Tell whether a version of a file has a name as its own, and does not merely use it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS
from whydb.lineage.version import Version
from whydb.patterns import pattern
from whydb.query.references import words
from whydb.sources.code.records import Symbol
from whydb.sources.references.spelling import is_distinctive, is_plain_word

_OWN_FIELD = pattern(r"(?:\bself\.|\bthis\.|\$this->|@)$")
_ASSIGNED = pattern(r"\s*(?::[^=]+)?=(?!=)")
_TOOLS_VARIABLE = pattern(
    r"(?:GIT|GITHUB|XDG|HTTPS?|NO|LC|LD|CI|SSH|SSL|NODE|NPM|PYTHON|PIP|CARGO|RUST|JAVA|DOCKER|AWS)_"
)
_DECLARES_A_FLAG = pattern(r"(?i)argument|option|flag|long|pars|argv|\bcase\b|\bwhen\b|==|\.on\(")
_LINES_OF_A_DECLARATION = 3
_STARTS_A_USE = pattern(r"\s*(?:import|from|use|using|return|raise|throw|assert|if|>>>)\s")
_PARAMETER_STARTS = pattern(r"[(,{]\s*(?:[\w<>\[\]?]+\s+)*[*&$]*$")
_PARAMETER_ENDS = pattern(r"\s*(?:[,)=}]|\??:(?!:)|$)")


class OwnedAs(Enum):
    SYMBOL = auto()
    LOCAL = auto()  # A function or a type inside a function.
    FIELD = auto()  # One that is only assigned, as `self.x`.
    PARAMETER = auto()
    SETTING = auto()  # A key, a flag or a variable of the environment, as a whole string.


class Owned(NamedTuple):
    version: Version
    kind: OwnedAs
    symbol: Symbol | None = None  # The definition itself, or the function of a parameter.

    @property
    def is_defined(self) -> bool:
        return self.kind in (OwnedAs.SYMBOL, OwnedAs.LOCAL)

    @property
    def owner(self) -> str:
        """The last part of the name of the type around it."""
        return self.symbol.name.rpartition(".")[0].rpartition(".")[2] if self.symbol else ""


def owned_in(version: Version, name: str) -> Iterator[Owned]:
    """Its definitions first. Only a name that no word is spelt like counts as anything else."""
    if version.language and name.startswith("--") and words.declares_flag(name, version.text):
        yield Owned(version, OwnedAs.SETTING)
    occurrences = list(words.occurrences(name, version.text)) if version.language else []
    if not occurrences:
        return
    lines = dict.fromkeys(each.line for each in occurrences if not _is_surely_a_use(each))
    on_lines = list({symbol: None for line in lines for symbol in version.symbols_on(line, line)})
    named = [symbol for symbol in on_lines if symbol.name.rpartition(".")[2] == name]
    around = public(on_lines)
    for symbol in named:
        if symbol in around and not _is_borrowed(version, symbol, name):
            yield Owned(version, OwnedAs.SYMBOL, symbol)
    if not is_distinctive(name):
        return
    for symbol in named:
        if symbol not in around and symbol.kind not in VALUE_KINDS:
            yield Owned(version, OwnedAs.LOCAL, symbol)
    for symbol in around:
        if name in symbol.signature and name in parameters_of(symbol):
            yield Owned(version, OwnedAs.PARAMETER, symbol)
    if any(_OWN_FIELD.search(each.before) and _ASSIGNED.match(each.after) for each in occurrences):
        yield Owned(version, OwnedAs.FIELD)
    if any(each.is_whole_string and not _is_a_tools(version, name, each) for each in occurrences):
        yield Owned(version, OwnedAs.SETTING)


def public(symbols: list[Symbol]) -> list[Symbol]:
    """Those that lie in no function."""
    functions = {symbol.name for symbol in symbols if symbol.kind in CALLABLE_KINDS}
    return [each for each in symbols if each.name.rpartition(".")[0] not in functions]


def parameters_of(function: Symbol) -> list[str]:
    if function.kind not in CALLABLE_KINDS:
        return []
    listed = function.signature.partition(function.name.rpartition(".")[2])[2]
    return [
        word[0]
        for word in re.finditer(r"[a-z_]\w*", listed)
        if _PARAMETER_STARTS.search(listed, 0, word.start())
        and _PARAMETER_ENDS.match(listed, word.end())
    ]


def _is_a_tools(version: Version, name: str, occurrence: words.Occurrence) -> bool:
    """Whether a string is a well-known variable, or a flag that is only passed to a program."""
    if not name.startswith("--"):
        return _TOOLS_VARIABLE.match(name) is not None
    near = version.excerpt(max(occurrence.line - _LINES_OF_A_DECLARATION, 1), occurrence.line)
    return _DECLARES_A_FLAG.search(near) is None


def _is_surely_a_use(occurrence: words.Occurrence) -> bool:
    """It saves parsing most files."""
    is_member = occurrence.before.endswith(".") and not occurrence.before.endswith("self.")
    is_read = is_member and not _ASSIGNED.match(occurrence.after)
    return is_read or occurrence.is_whole_string or bool(_STARTS_A_USE.match(occurrence.before))


def _is_borrowed(version: Version, symbol: Symbol, name: str) -> bool:
    """Whether it may only pass on a library's name, as `const x = require("x")` or `x = lib.x`."""
    if symbol.kind not in VALUE_KINDS:
        return False
    if symbol.name == name and is_plain_word(name):
        return True
    value = version.excerpt(symbol.line, symbol.line).partition("=")[2].strip(" ;")
    return "require(" in value or value.rpartition(".")[2] == name
