"""Find the flags, and the keys of settings, that lines of code declare."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from whydb.lineage.edit import Lines
from whydb.lineage.statements import Argument, Placed, placed_tokens
from whydb.lineage.value_names import flags_in, key_of, name_given_to
from whydb.lineage.version import Version
from whydb.patterns import pattern

_NAME = pattern(r"[A-Za-z][\w.-]*\w")
_TAKES_DASHES = pattern(r"(?i)(?:option|add_?argument|\bopt|\.on|flag|parameter|addini)$")
_ADDS_DASHES = pattern(
    r"(?:(?:Bool|String|U?[iI]nt|Float|Duration|Count)\w*)?VarP?$|Flag$|\blong$|(?:^|\.)option$"
    r"|(?:^|[fF]lags?\.|\b[fp]s?\.)(?:Bool|String|U?[iI]nt|Float|Duration)\w*$"
)
_TAKES_A_KEY = pattern(
    r"(?:Setting|Option|Config\w*|(?i:(?:add|define|register)_?(?:setting|option|ini|config\w*))"
    r"|SetDefault)$"
)
_DEFAULTS = r"defaults|default_?(?:settings|config|options)"
_HOLDS_DEFAULTS = pattern(f"(?i){_DEFAULTS}")
_OPENS_DEFAULTS = pattern(rf"(?i)(?:{_DEFAULTS})[^=(]*[=:] *(?:[\w.]+\(?)?\{{")
_CLAP_FIELD = pattern(
    r"#\[(?:arg|clap|structopt)\([^\]]*\blong\b(?! *=)[^\]]*\](?:\s*(?:#|//).*)*"
    r"\s*(?:pub\S* )?(\w+):"
)


class Option(NamedTuple):
    name: str  # A flag has its dashes.
    line: int


def declared_on(version: Version, stretches: Sequence[Lines]) -> list[Option]:
    found = [
        Option(name, placed.token.line)
        for placed in placed_tokens(version, stretches)
        for name in _declared_by(version, placed)
    ]
    for field in _CLAP_FIELD.finditer(version.text):
        line = version.text.count("\n", 0, field.end()) + 1
        if any(lines.overlaps(line, line) for lines in stretches):
            found.append(Option(f"--{field[1].replace('_', '-')}", line))
    return found


def declares(version: Version, name: str) -> bool:
    words = "[-_]".join(map(re.escape, re.split("[-_]", name.lstrip("-"))))
    may_declare = re.compile(rf"""(?:["'`:]|--){words}\b|^\s*(?:pub\S* )?{words}\s*[:=]""")
    numbered = enumerate(version.lines, 1)
    lines = [Lines(number, number) for number, text in numbered if may_declare.search(text)]
    return any(option.name == name for option in declared_on(version, lines))


def _declared_by(version: Version, placed: Placed) -> Iterator[str]:
    token, argument = placed.token, placed.argument
    if flags := flags_in(token):
        if _takes_flags(argument) or placed.following == "=>":
            yield from flags
    elif placed.following in (":", "=", "=>") and not argument.tokens:
        if (token.is_string or argument.bracket == "{") and _lies_in_defaults(version, placed):
            yield token.bare
    elif token.is_string and _NAME.fullmatch(token.bare) and _is_in_place_of_a_name(argument):
        if _ADDS_DASHES.search(argument.callee) or key_of(argument.tokens) == "long":
            yield f"--{token.bare}"
        elif argument.last in ("option", "class_option", "method_option"):  # Ruby's Thor.
            yield f"--{token.bare.replace('_', '-')}"
        elif _TAKES_A_KEY.search(argument.callee):
            yield token.bare


def _takes_flags(argument: Argument) -> bool:
    """A call to a library for options, or a comparison in a parser of the project's own."""
    if argument.last in ("case", "when", "==", "==="):
        return True
    calls = islice(argument.outwards(), 1 if argument.bracket == "(" else 2)
    is_help = key_of(argument.tokens) in ("help", "description", "default")
    return not is_help and any(_TAKES_DASHES.search(each.callee) for each in calls)


def _is_in_place_of_a_name(argument: Argument) -> bool:
    key = key_of(argument.tokens).lower()
    return key == "long" or (key in ("", "name") and not name_given_to(argument))


def _lies_in_defaults(version: Version, placed: Placed) -> bool:
    """In a file of them, or at any depth in a table that is assigned to such a name."""
    if not version.language:
        return _HOLDS_DEFAULTS.search(version.path) is not None
    line = placed.token.line
    heads = [version.stripped[line - 1], *version.heads_above(line)]
    return any(map(_OPENS_DEFAULTS.search, heads))
