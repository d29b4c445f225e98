"""Recognise pinned code under another name in the same file."""

from collections.abc import Sequence
from itertools import takewhile

from whydb import terms
from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.source import Source
from whydb.refs import Location, RefKind


def share_a_name_part(was: Location, now: Location) -> bool:
    shared = set(terms.parts(was.short)) & set(terms.parts(now.short))
    return bool(shared - terms.STOP_WORDS)


def has_same_place(old: Source, was: Location, source: Source, now: Location) -> bool:
    """Whether, of the symbols that both files have, the same ones stand above it."""
    kept = old.definitions.keys() & source.definitions.keys()
    return _names_above(old, was.name) & kept == _names_above(source, now.name) & kept


def retitled_section(source: Source, words: Sequence[str]) -> Location | None:
    """The shortest section that holds all of a pin's words, or all but one."""
    needed = max(2, len(words) - 1)
    for section in sorted(source.locations(RefKind.SECTION), key=_length):
        text = source.text_of(section)
        if sum(word in text for word in words) >= needed:
            return section
    return None


def renamed_with_its_calls(
    source: Source, was: Location, wanted: Fingerprint, words: Sequence[str]
) -> Location | None:
    """A symbol that would be the pinned one if every use of its name were the old name."""
    for symbol in sorted(source.locations(RefKind.SYMBOL), key=_length):
        text = source.text_of(symbol)
        if text.count(symbol.short) > 1 and all(word in text for word in words):
            tokens = [
                token._replace(text=was.short) if token.text == symbol.short else token
                for token in source.tokens(symbol)
            ]
            if fingerprints.of_tokens(tokens, source.version).digest == wanted.digest:
                return symbol
    return None


def _names_above(source: Source, name: str) -> set[str]:
    return set(takewhile(lambda other: other != name, source.definitions))


def _length(location: Location) -> int:
    return location.end_line - location.line
