"""Read imports of one line, in any language, from code that may not parse."""

import re
from collections.abc import Iterable

from whydb.patterns import pattern

_IMPORTS = (
    pattern(r"\bfrom (?P<module>[\w.]+) import .*"),
    pattern(r"^\W*(?:import|use|using) (?P<module>\w[\w.:\\]*)(?:::\{.*| as \w+|;|$)"),
    pattern(r"\bimport .* from ['\"](?P<module>[^'\"]+)"),
    pattern(r"^.*= require\(['\"](?P<module>[^'\"]+)"),
)
_LONGEST_LINE = 300


def modules_by_name(lines: Iterable[str]) -> dict[str, set[str]]:
    """For each word of an import, the modules that it is imported from or names."""
    modules: dict[str, set[str]] = {}
    matches = (each.search(line[:_LONGEST_LINE]) for line in lines for each in _IMPORTS)
    for found in filter(None, matches):
        for name in re.findall(r"\w+", found[0]):
            modules.setdefault(name, set()).add(found["module"])
    return modules
