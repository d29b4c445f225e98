"""The passages that state the old value of a constant or a default."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from whydb import terms
from whydb.lineage.values import ChangedValue
from whydb.patterns import pattern
from whydb.query.references.passages import places, spellings
from whydb.query.references.passages.places import Place, Sureness
from whydb.query.references.today import Today
from whydb.query.shared.reader import Reader
from whydb.sources.references.paragraphs import paragraph_at

_COMMON_VALUES = frozenset({"0", "1", "true", "false", "none", "null", "nil"})
_UNUSUAL_STRING = pattern(r"(?=.*[A-Za-z])(?=.*[\d/._-]).{6,}")
_FILLERS = frozenset(terms.of_text("default value max min num ms secs seconds is use").split())
_TELLS_WHAT_TO_DO = pattern(
    r"(?i)\b(?:(?:if|when|whenever)\b.{0,120}?\b(?:chang|updat|modif|bump)"
    r"|(?:changing|updating|changes? to|in sync|must match)\b)"
)
_CODE_NAME = r"--\w[\w-]*|(?<![\w-])(?:\w+_\w+|[a-z]+[A-Z]\w*)"
# A line of a list of settings: a flag, a name before a gap, or a key.
_STARTS_AN_ENTRY = pattern(
    rf"""\s*(?:(?:-\w,? )?--\w|[`*"']*(?:{_CODE_NAME})[`*"']*(?:\s\s|\s*[:=])|"[\w.-]+":)"""
)
_NAME_BEFORE_ITS_VALUE = pattern(
    rf"""({_CODE_NAME})[`*"']*(?:\s*[:=(]\s*|\s+)(?:(?:is|of|defaults? to|default:?)\s+)?[`*"']*$"""
)
_LINES_OF_AN_ENTRY = 4  # In a list of options, so far above its default may the name stand.
_LONGEST_LEAD = 120  # Characters before a value in which its name is sought.


class Statement(NamedTuple):
    place: Place
    text: str  # The value as written there.
    sureness: Sureness


def stating(reader: Reader, value: ChangedValue) -> Iterator[Statement]:
    """Where the old value stands near the name, or near the words of the name."""
    written = spellings.pattern_of(value.old)
    today = reader.once(Today)
    # A string that no code has any longer needs no name near it.
    unique = [
        old for old in value.old if _UNUSUAL_STRING.fullmatch(old) and not today.has_word(old)
    ]
    name_parts = [part for name in value.names for part in _telling_parts(name)]
    for passage in places.holding(reader, unique or [*value.names, *name_parts]):
        lines, title = reader.lines(passage.path), places.title_of(reader, passage)
        for number, line in places.numbered_lines(reader, passage):
            for found in written.finditer(line):
                place = Place(passage, number, found.start())
                sureness = _sureness(value, place, lines, title)
                if sureness or found[0] in unique:
                    yield Statement(place, found[0], sureness or Sureness.NAMED)
                    break


def instructing(reader: Reader, value: ChangedValue) -> Iterator[Place]:
    """Where a document says what to do when the value changes."""
    spelt_out = [" ".join(_telling_parts(name)) for name in value.names]
    for passage in places.holding(reader, filter(None, [*value.names, *spelt_out])):
        lines = reader.lines(passage.path)
        for number in range(passage.line, passage.end_line + 1):
            paragraph = paragraph_at(lines, number)
            text = _text_of(lines, paragraph)
            if number != paragraph.start or not _TELLS_WHAT_TO_DO.search(text):
                continue
            if _names(value, text) or _speaks_of_the_default(value, text):
                yield Place(passage, number, column=0)


def _sureness(value: ChangedValue, place: Place, lines: list[str], title: str) -> Sureness | None:
    """How surely the value at this place is the changed one. None if it is some other."""
    entry = _entry_at(lines, place.line)
    own_text = _text_of(lines, entry)
    paragraph_text = _text_of(lines, paragraph_at(lines, place.line))
    has_another_entry = _names(value, paragraph_text) and not _names(value, own_text)
    if has_another_entry or _follows_another_name(value, place, lines):
        return None
    around = f"{title} {_lead_to(place, entry, lines)} {own_text}"
    if _names(value, title):
        return Sureness.OWN_SECTION
    if _names(value, around):
        return Sureness.NAMED
    if _speaks_of_the_default(value, around) and "default" in _terms_of(own_text):
        return Sureness.DESCRIBED
    if value.old[0].lower() in _COMMON_VALUES or _is_another_name(value, title):
        return None
    if any(_has_words_of(name, own_text, around) for name in value.names):
        return Sureness.LIKELY
    return None


def _follows_another_name(value: ChangedValue, place: Place, lines: list[str]) -> bool:
    """As in `other_limit: 1000`."""
    before = lines[place.line - 1][: place.column][-_LONGEST_LEAD:]
    found = _NAME_BEFORE_ITS_VALUE.search(before)
    if not found or _names(value, found[1]) or not _telling_stems(found[1]):
        return False
    passage_text = _text_of(lines, range(place.passage.line, place.passage.end_line + 1))
    return _is_another_name(value, found[1]) or _names(value, passage_text)


def _is_another_name(value: ChangedValue, text: str) -> bool:
    """One with only fewer or more words may be for the same thing, as a flag for a constant."""
    if not re.fullmatch(_CODE_NAME, text.strip("`")):
        return False
    other = _telling_stems(text)
    return not any(own <= other or other <= own for own in map(_telling_stems, value.names))


def _entry_at(lines: list[str], line: int) -> range:
    """The lines of a paragraph, or in a list of settings only those of one setting."""
    paragraph = paragraph_at(lines, line)
    starts = [number for number in paragraph if _STARTS_AN_ENTRY.match(lines[number - 1])]
    if len(starts) < 2:
        return paragraph
    first = max((number for number in starts if number <= line), default=paragraph.start)
    return range(first, min((number for number in starts if number > line), default=paragraph.stop))


def _lead_to(place: Place, entry: range, lines: list[str]) -> str:
    """The lines above a lone `Default: 5`, which name what it is the default of."""
    line = lines[place.line - 1]
    names_its_own = line.lstrip().startswith("|") or _STARTS_AN_ENTRY.match(line)
    if len(entry) > 1 or names_its_own or "default" not in _terms_of(line):
        return ""
    first = max(place.line - _LINES_OF_AN_ENTRY, place.passage.line)
    return _text_of(lines, range(first, place.line))


def _names(value: ChangedValue, text: str) -> bool:
    """Whether a text has a name of several words in any style, or one word set as code."""
    for name in value.names:
        parts = terms.parts(name)
        if len(parts) > 1 and terms.stem("".join(parts)) in _terms_of(text):
            return True
        if len(parts) == 1 and re.search(rf"(?i)--{parts[0]}(?![\w-])|`{parts[0]}`", text):
            return True
    return False


def _speaks_of_the_default(value: ChangedValue, text: str) -> bool:
    own = filter(None, map(_telling_stems, value.names))
    return any(stems | {"default"} <= _terms_of(text) for stems in own)


def _has_words_of(name: str, own_text: str, around: str) -> bool:
    """All of them, or half where a default is spoken of. One must be in the entry itself."""
    stems, near = _telling_stems(name), _terms_of(own_text)
    needed = len(stems) / 2 if "default" in near else len(stems)
    return bool(stems & near) and len(stems & _terms_of(around)) >= needed


def _telling_parts(name: str) -> list[str]:
    parts = (part for part in terms.parts(name) if len(part) > 1 and part not in terms.STOP_WORDS)
    return [part for part in parts if terms.stem(part) not in _FILLERS]


def _telling_stems(name: str) -> set[str]:
    return set(map(terms.stem, _telling_parts(name)))


def _text_of(lines: list[str], numbers: range) -> str:
    return " ".join(lines[numbers.start - 1 : numbers.stop - 1])


def _terms_of(text: str) -> set[str]:
    return set(terms.of_text(f"{text} {text.replace('-', '_')}").split())
