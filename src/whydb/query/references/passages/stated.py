"""The passages that state the old value of a constant or a default."""

import re
from collections.abc import Iterator

from whydb import terms
from whydb.lineage.values import ChangedValue
from whydb.patterns import pattern
from whydb.query.references.passages import places
from whydb.query.references.passages.places import Place
from whydb.query.references.today import Today
from whydb.query.shared.reader import Reader
from whydb.sources.references.paragraphs import paragraph_at
from whydb.storage.passages import Passage

_NUMBER = pattern(r"(\d[\d_]*)(?:\.0*)?(?:[uUlLfF]{1,3}|_?[uif]\d+|_?usize)?")
_UNITS = {
    60: r"m(?:in\w*)?|h(?:ours?)?",
    1000: r"s(?:ec\w*)?|kb?",
    1024: r"ki?b?",
    3600: r"h(?:ours?)?",
    60_000: r"m(?:in\w*)?",
    86_400: r"days?",
    1024**2: r"mi?b?",
}
_COMMON_VALUES = frozenset({"0", "1", "true", "false", "none", "null", "nil"})
_UNUSUAL_STRING = pattern(r"(?=.*[A-Za-z])(?=.*[\d/._-]).{6,}")
_FILLERS = frozenset(terms.of_text("default value max min num ms secs seconds is use").split())
_TELLS_WHAT_TO_DO = pattern(
    r"(?i)\b(?:(?:if|when|whenever)\b.{0,120}?\b(?:chang|updat|modif|bump)"
    r"|(?:changing|updating|changes? to|in sync|must match)\b)"
)
_LINES_OF_AN_ENTRY = 4  # In a list of options, so far above its default may the name stand.


def stating(reader: Reader, value: ChangedValue) -> Iterator[Place]:
    """Where the old value stands near the name, or near the words of the name."""
    written = re.compile(_spellings(value.old), re.IGNORECASE)
    is_telling = _UNUSUAL_STRING.fullmatch(value.old) and not reader.once(Today).has_word(value.old)
    sought = [*value.names, *(part for name in value.names for part in _telling_parts(name))]
    for passage in places.holding(reader, [value.old] if is_telling else sought):
        for number, line in places.numbered_lines(reader, passage):
            found = written.search(line)
            if found and (is_telling or _is_about(reader, value, passage, number)):
                yield Place(passage, number, found.start())


def instructing(reader: Reader, value: ChangedValue) -> Iterator[Place]:
    """Where a document says what to do when the value changes."""
    spelt_out = [" ".join(_telling_parts(name)) for name in value.names]
    for passage in places.holding(reader, filter(None, [*value.names, *spelt_out])):
        lines = reader.lines(passage.path)
        for number in range(passage.line, passage.end_line + 1):
            paragraph = paragraph_at(lines, number)
            text = " ".join(lines[each - 1] for each in paragraph)
            if number == paragraph.start and _TELLS_WHAT_TO_DO.search(text):
                near = _terms_of(lines, paragraph)
                if any(_has_all_of(name, near) for name in value.names):
                    yield Place(passage, number, column=0)


def _is_about(reader: Reader, value: ChangedValue, passage: Passage, line: int) -> bool:
    lines = reader.lines(passage.path)
    paragraph = paragraph_at(lines, line)
    near = _terms_of(lines, paragraph)
    says_default = "default" in near
    around = near | set(terms.of_text(passage.title).split())
    if says_default and len(paragraph) == 1 and not lines[line - 1].lstrip().startswith("|"):
        around |= _terms_of(lines, range(max(line - _LINES_OF_AN_ENTRY, passage.line), line))
    if any(_is_named(name, around) for name in value.names):
        return True
    needs_more = value.old.lower() in _COMMON_VALUES
    for stems in filter(None, map(_telling_stems, value.names)):
        if says_default and stems <= around:
            return True
        is_enough = stems <= around or (says_default and 2 * len(stems & around) >= len(stems))
        if is_enough and stems & near and not needs_more:
            return True
    return False


def _is_named(name: str, near: set[str]) -> bool:
    """Whether a name of several words is among these terms, in any style."""
    parts = terms.parts(name)
    return len(parts) > 1 and terms.stem("".join(parts)) in near


def _has_all_of(name: str, near: set[str]) -> bool:
    """The name itself, or its words where a default is spoken of."""
    stems = _telling_stems(name)
    return _is_named(name, near) or (bool(stems) and stems | {"default"} <= near)


def _spellings(value: str) -> str:
    """A pattern. A number may be grouped, be a word, or be given in a larger unit."""
    if not (found := _NUMBER.fullmatch(value)):
        return rf"(?<![\w.-]){re.escape(value)}(?![\w-]|\.\d)"
    number = int(found[1].replace("_", "")[:18])
    spellings = [rf"{number:,}(?:\.0+)?".replace(",", "[,_ ]?")]
    spellings += [rf"{word}\b" for word in terms.NUMBER_WORDS[number : number + 1] if number > 1]
    for size, unit in _UNITS.items():
        if number and number % size == 0:
            spellings.append(rf"{number // size}[ -]?(?:{unit})\b")
    return rf"(?<![\w.,#-])(?:{'|'.join(spellings)})(?!\d|[.,]\d)"


def _telling_parts(name: str) -> list[str]:
    parts = (part for part in terms.parts(name) if len(part) > 1 and part not in terms.STOP_WORDS)
    return [part for part in parts if terms.stem(part) not in _FILLERS]


def _telling_stems(name: str) -> set[str]:
    return set(map(terms.stem, _telling_parts(name)))


def _terms_of(lines: list[str], numbers: range) -> set[str]:
    text = " ".join(lines[number - 1] for number in numbers)
    return set(terms.of_text(f"{text} {text.replace('-', '_')}").split())
