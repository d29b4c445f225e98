"""The ways in which a document may write a value."""

import re
from collections.abc import Iterable

from whydb.terms import NUMBER_WORDS

_MINUTES, _HOURS, _DAYS = r"m(?:in\w*)?", r"h(?:ours?)?", r"days?"
# By how many of a smaller unit they hold: seconds, milliseconds or bytes.
_UNITS = {
    60: f"{_MINUTES}|{_HOURS}",
    3600: _HOURS,
    86_400: _DAYS,
    1000: r"s(?:ec\w*)?|kb?",
    60_000: _MINUTES,
    3_600_000: _HOURS,
    86_400_000: _DAYS,
    1_000_000: r"mb?|million",
    1024: r"ki?b?|kilobytes?",
    1024**2: r"mi?b?|megabytes?",
    1024**3: r"gi?b?|gigabytes?",
}


def pattern_of(values: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(_spellings, values)), re.IGNORECASE)


def _spellings(value: str) -> str:
    """A number may be grouped, be a word, or be given in a larger unit."""
    if not re.fullmatch(r"0|[1-9][0-9]{0,30}", value):
        return rf"(?<![\w.-]){re.escape(value)}(?![\w-]|\.\d)"
    number = int(value)
    spellings = [rf"{number:,}(?:\.0+)?".replace(",", "[,_ ]?")]
    if 1 < number < len(NUMBER_WORDS):
        spellings.append(rf"{NUMBER_WORDS[number]}\b")
    for size, unit in _UNITS.items():
        count, rest = divmod(number, size)
        if count and not rest:
            amounts = "|".join([str(count), *NUMBER_WORDS[count : count + 1]])
            spellings.append(rf"(?:{amounts})[ -]?(?:{unit})\b")
    return rf"(?<![\w.,#-])(?:{'|'.join(spellings)})(?!\d|[.,]\d)"
