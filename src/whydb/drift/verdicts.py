"""Judge a pin."""

from enum import StrEnum
from typing import NamedTuple

from whydb.drift import fingerprints, pinning
from whydb.drift.finding import Finder, Match
from whydb.drift.fingerprints import Fingerprint
from whydb.drift.source import Source
from whydb.drift.tree import Tree
from whydb.kinds import State
from whydb.refs import Location, RefKind
from whydb.sources.notes.records import Pin


class Doubt(StrEnum):
    """Why a pin could not be judged, in the words that are shown."""

    BAD_FINGERPRINT = "Its fingerprint cannot be read."
    NO_FINGERPRINT = "It has no fingerprint, and git has no commit that shows what it meant."
    OTHER_GRAMMAR = "It was pinned with another grammar, and git no longer has the old text."
    DOES_NOT_PARSE = "The code around it does not parse."
    TOO_SLOW = "Its file takes too long to parse."
    OUTSIDE = "It lies outside the workspace."
    ABSENT = "Its repository is not linked here, or is missing."
    NOT_INDEXED = "Its file cannot be read, or is not indexed."
    NOT_CHECKED_OUT = "Its file is not checked out."
    AMBIGUOUS = "Several symbols have that name. Pin one of them, as path::Name."


class Verdict(NamedTuple):
    state: State
    location: Location | None = None  # Where the code is now.
    reason: Doubt | None = None


def judge(pin: Pin, was: Location, tree: Tree, versioned: bool) -> Verdict:
    """`versioned` says that git is there to tell a committed change from one that is not."""
    home = tree.source(was.path)
    pin = up_to_date(pin, was, tree)
    wanted = fingerprints.read(pin.fingerprint)
    if wanted is None:
        return Verdict(State.UNKNOWN, home.find(was) if home else None, Doubt.BAD_FINGERPRINT)
    finder = Finder(pin, was, tree)
    found = finder.find()
    if found is None:
        if home and was.kind is RefKind.SYMBOL and home.is_garbled_at(was.short):
            has_no_twin_here = pin.twins in (pinning.Twins.NONE, pinning.Twins.ELSEWHERE)
            if has_no_twin_here and (location := home.overlooked(was.name, wanted)):
                return Verdict(State.FRESH, location)
            return Verdict(State.UNKNOWN, reason=Doubt.DOES_NOT_PARSE)
        return Verdict(State.GONE)
    place = found.source.as_named_today(found.location)
    if _no_longer_parses(wanted, found):
        return Verdict(State.UNKNOWN, place, Doubt.DOES_NOT_PARSE)
    if found.same is None:
        return Verdict(State.UNKNOWN, place, Doubt.OTHER_GRAMMAR)
    if found.same:
        return Verdict(State.FRESH, place)
    is_uncommitted = versioned and _is_uncommitted(pin, was, tree, finder, found)
    return Verdict(State.UNCOMMITTED if is_uncommitted else State.CHANGED, place)


def up_to_date(pin: Pin, was: Location, tree: Tree) -> Pin:
    """A fingerprint from another scheme or grammar is made again from the old text.

    Where git has lost that, the pin stays as it is, and code is read in the pin's own scheme.
    So does a pin on plain text, even if its file has come to be read as code.
    """
    wanted = fingerprints.read(pin.fingerprint)
    home = tree.source(was.path) or Source(was.path, text="", blob="")
    if wanted and (
        wanted.version == home.version or (wanted.is_of_text and not home.is_plain_text)
    ):
        return pin
    old = tree.original(pin, was)
    location = old.find(was) if old else None
    if old is None or location is None or old.fingerprint(location).size == 0:
        return pin
    pin = pin._replace(fingerprint=str(old.fingerprint(location)))
    return pinning.with_place(pin, old, location) if location.kind is RefKind.LINES else pin


def _no_longer_parses(wanted: Fingerprint, found: Match) -> bool:
    """Code that the grammar never understood is judged by its tokens like any other."""
    if not wanted.is_known_to_parse:
        return False
    if found.same:  # The error may be a lost bracket or comma that would not have counted.
        return found.source.has_syntax_error_in(found.location)
    return found.source.fingerprint(found.location).unparsed


def _is_uncommitted(pin: Pin, was: Location, tree: Tree, finder: Finder, now: Match) -> bool:
    def match_at(revision: str) -> Match | None:
        for location in dict.fromkeys((now.location, was)):
            source = tree.at(revision, location.path)
            if source and (found := finder.in_place(source, location.name)):
                return found
        return None

    committed = tree.at("HEAD", now.location.path)
    if committed and committed.text == now.source.text:
        return False
    head = match_at("HEAD")
    if head is None or head.same:
        return True
    if head.digest == now.digest:
        return False
    # Code that was pinned before it was committed differs from HEAD with no commit to blame.
    then = match_at(pin.commit) if pin.commit else None
    return then is not None and then.digest == head.digest
