"""Judge a pin."""

from typing import NamedTuple

from whydb.drift import fingerprints
from whydb.drift.finding import Finder, Found
from whydb.drift.source import Source
from whydb.drift.spots import Spot
from whydb.drift.tree import Tree
from whydb.sources.notes.records import Pin


class Verdict(NamedTuple):
    state: str
    spot: Spot | None = None  # Where the code is now.
    reason: str | None = None  # Why it is unknown.


def judge(pin: Pin, was: Spot, tree: Tree, versioned: bool) -> Verdict:
    """`versioned` says that git is there to tell a committed change from one that is not."""
    home, pin = tree.source(was.path), up_to_date(pin, was, tree)
    if not fingerprints.read(pin.fingerprint):
        return Verdict(
            "unknown", home.spot(was) if home else None, "Its fingerprint cannot be read."
        )
    finder = Finder(pin, was, tree)
    found = finder.find()
    if found is None:
        if home and was.kind == "symbol" and home.is_garbled_at(was.short):
            return Verdict("unknown", None, "The code around it does not parse.")
        return Verdict("gone")
    if found.same is None:
        reason = "It was pinned with another grammar, and git no longer has the old text."
        return Verdict("unknown", found.spot, reason)
    if found.same:
        return Verdict("fresh", found.spot)
    pending = versioned and _is_uncommitted(pin, was, tree, finder, found)
    return Verdict("uncommitted" if pending else "changed", found.spot)


def up_to_date(pin: Pin, was: Spot, tree: Tree) -> Pin:
    """A fingerprint from another scheme or grammar is made again from the old text."""
    current = fingerprints.version(Source(was.path, "", "").edition)
    if pin.fingerprint.startswith(f"{current}.") and fingerprints.read(pin.fingerprint):
        return pin
    old = tree.original(pin, was)
    spot = old and old.spot(was)
    return pin._replace(fingerprint=str(old.fingerprint(spot))) if old and spot else pin


def _is_uncommitted(pin: Pin, was: Spot, tree: Tree, finder: Finder, now: Found) -> bool:
    def at(revision: str) -> Found | None:
        for spot in dict.fromkeys((now.spot, was)):
            source = tree.at(revision, spot.path)
            if source and (found := finder.in_place(source, spot.name)):
                return found
        return None

    committed = tree.at("HEAD", now.spot.path)
    if committed and committed.text == now.source.text:
        return False
    head = at("HEAD")
    if head is None or head.same:
        return True
    if head.digest == now.digest:
        return False
    # Code that was pinned before it was committed differs from HEAD with no commit to blame.
    then = at(pin.commit) if pin.commit else None
    return then is not None and then.digest == head.digest
