"""Recognise pinned code under another name in the same file."""

from collections.abc import Sequence

from whydb import terms
from whydb.drift import fingerprints
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.source import Source
from whydb.refs import Location


def share_a_name_part(was: Location, now: Location) -> bool:
    shared = set(terms.parts(was.short)) & set(terms.parts(now.short))
    return bool(shared - terms.STOP_WORDS)


def has_same_place(old: Source, was: Location, source: Source, now: Location) -> bool:
    """Whether, of the symbols that both files have, the same ones stand above it."""
    return old.lookups.place_of(was.name, source) == source.lookups.place_of(now.name, old)


def retitled_section(source: Source, words: Sequence[str]) -> Location | None:
    """The shortest section that holds all of a pin's words, or all but one."""
    needed = max(2, len(words) - 1)
    lookups = source.lookups
    # A section that lacks at most one word has one of the two rarest.
    rarest = sorted(map(lookups.sections_with, words), key=len)[:2]
    fitting = [
        section
        for sections in rarest
        for section in sections
        if sum(lookups.has_word(word, section.line, section.end_line) for word in words) >= needed
    ]
    return min(fitting, key=_shortest_first, default=None)


def renamed_with_its_calls(source: Source, was: Location, wanted: Fingerprint) -> Location | None:
    """A symbol that would be the pinned one if every use of its name were the old name."""
    for symbol in sorted(source.lookups.recursive_like(wanted, was.short), key=_shortest_first):
        tokens = [
            token._replace(text=was.short) if token.text == symbol.short else token
            for token in source.tokens(symbol)
        ]
        if fingerprints.of_tokens(tokens, source.version).digest == wanted.digest:
            return symbol
    return None


def _shortest_first(location: Location) -> tuple[int, int]:
    return location.end_line - location.line, location.line
