"""Find where a sentence or a test that a past commit wrote stands in today's file."""

import re
from itertools import islice

from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code.cases import cases

_OPENING_WORDS = 8


def of_text(reader: Reader, path: str, text: str) -> Location | None:
    """It may be wrapped anew. If its end was edited, as to add a link, its opening finds it."""
    words = text.split()
    if whole := _occurrences(reader, path, words):
        return whole[0]
    openings = _occurrences(reader, path, words[:_OPENING_WORDS])
    return openings[0] if len(openings) == 1 else None


def of_test(reader: Reader, path: str, name: str, line: str) -> Location | None:
    """The test of this name, or else the one around this line. The location has the test's name."""
    if not reader.index.files.at(path):
        return None
    lines = reader.lines(path)
    holding = [position for position, each in enumerate(lines) if each.strip() == line]
    if name:
        found = [case for case in cases(lines) if case.name == name]
    elif len(holding) == 1:
        found = [case for case in cases(lines) if holding[0] in case.lines]
    else:
        return None
    if not found:
        return None if name else of_text(reader, path, line)
    case = max(found, key=lambda case: any(position in case.lines for position in holding))
    place = Location(RefKind.LINES, path, case.name, case.lines.start + 1, case.lines.stop)
    around = reader.index.symbols.around(place._replace(end_line=place.line))
    return around.location if around and around.short.strip("`") == case.name else place


def _occurrences(reader: Reader, path: str, words: list[str]) -> list[Location]:
    """The first two."""
    text = reader.text(path) if reader.index.files.at(path) else None
    if not text:
        return []
    found = []
    for match in islice(re.finditer(r"\s+".join(map(re.escape, words)), text), 2):
        line = text.count("\n", 0, match.start()) + 1
        found.append(Location(RefKind.LINES, path, line=line, end_line=line + match[0].count("\n")))
    return found
