"""Find the imports and declarations of a file that name a folder such as `vendor`.

They are read from the text, because they decide what is parsed at all.
"""

import re
from collections.abc import Iterator, Set
from posixpath import dirname, join, normpath
from typing import NamedTuple

from whydb.patterns import pattern
from whydb.sources.files.import_lines import one_import_a_line

_PATH = pattern(
    r"""(?:\b(?:import|from|require\w*|include\w*|autoload)\b[^"'<\n]{0,60}["'<]"""
    r"""|^[ \t]*(?:source|\.)[ \t]+(?:.*[)}"](?=/))?"?)([^"'>\s]+)"""
)
_IN_GO_IMPORTS = pattern(r'^[ \t]*(?:[\w.]+ )?"([^"\s]+)"[ \t]*(?://.*)?$')
_DOTTED = pattern(
    r"^[ \t]*(?:pub(?:\(\w+\))? |global )?(?P<keyword>import|from|use|using|mod)[ \t]+"
    r"(?:static |function |const |\w+ = )?(?P<name>[\w.:\\]+)(?: +import +(?P<taken>[\w, ]+))?"
)
_DECLARED = pattern(
    r"^(?:<\?php)?[ \t]*(?:(?:package|namespace) \w[\w.\\]*?[.\\]|module |class (?=\w+::))(\w.*)"
)
_COMMENT = pattern(r"\s*(?://|/?\*|#(?!\s*i(?:nclude|mport)\b))")
_SEPARATOR = pattern(r"[.:\\]+")
_WORD = pattern(r"\w+")
_LONGEST_LINE = 1000


class Mention(NamedTuple):
    """All in lower case."""

    name: str  # The folder's.
    above: str  # The whole path of its parent if `is_exact`; else what is written before it.
    child: str = ""  # What is taken from it; empty for the folder as a whole.
    is_exact: bool = False
    is_dotted: bool = False  # The folder is part of the name of a package.
    is_declared: bool = False  # By a file in it, and not imported.

    @property
    def is_relative_import(self) -> bool:
        return self.is_exact and not self.is_declared


def imported_folders(path: str, text: str, names: Set[str]) -> list[Mention]:
    folder = dirname(path.lower())
    found: set[Mention] = set()
    for line in _lines_with(text, names):
        in_block = _IN_GO_IMPORTS.findall(line) if path.endswith(".go") else []
        for written in _PATH.findall(line) or in_block:
            is_exact = written.startswith(("./", "../")) or "require_relative" in line
            steps = (normpath(join(folder, written)) if is_exact else written).split("/")
            found.update(_mentions(steps, names, is_exact=is_exact, is_dotted=False))
        if dotted := _DOTTED.match(line):
            is_exact = dotted["name"].startswith(".")
            steps = [step for step in _SEPARATOR.split(dotted["name"]) if step]
            if is_exact:
                dots = len(dotted["name"]) - len(dotted["name"].lstrip("."))
                steps[:0] = normpath(join(folder, *[".."] * (dots - 1))).split("/")
            for taken in _WORD.findall(dotted["taken"] or "") or [""]:
                found.update(_mentions([*steps, taken], names, is_exact=is_exact, is_dotted=True))
    return sorted(found)


def declared_folders(path: str, text: str, names: Set[str]) -> list[Mention]:
    """The folders around a file that are part of the package that it declares.

    Copied code keeps the name of its own package, which does not say where the copy lies.
    """
    declarations = filter(None, map(_DECLARED.match, _lines_with(text, names)))
    declared = {word for found in declarations for word in _WORD.findall(found[1])}
    around = _mentions(
        path.lower().split("/")[:-1], names & declared, is_exact=True, is_dotted=True
    )
    return [mention._replace(child="", is_declared=True) for mention in around]


def _lines_with(text: str, names: Set[str]) -> Iterator[str]:
    text = text.lower()
    if not any(name in text for name in names):
        return
    has_name = re.compile("|".join(map(re.escape, names))).search
    for line in filter(has_name, one_import_a_line(text).split("\n")):
        if len(line) <= _LONGEST_LINE and not _COMMENT.match(line):
            yield line


def _mentions(
    steps: list[str], names: Set[str], *, is_exact: bool, is_dotted: bool
) -> Iterator[Mention]:
    steps = [step for step in steps if step not in ("", ".")]
    for position, step in enumerate(steps):
        if step in names:
            following = steps[position + 1] if position + 1 < len(steps) else ""
            yield Mention(
                name=step,
                above="/".join(steps[:position]),
                child=following.partition(".")[0],
                is_exact=is_exact,
                is_dotted=is_dotted,
            )
