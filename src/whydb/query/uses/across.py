"""The uses in other repositories."""

from collections.abc import Sequence

from whydb.caps import some
from whydb.kinds import Access
from whydb.query.across.dependencies import users_of
from whydb.query.across.merging import own_and_others
from whydb.query.calls.tracing import listing
from whydb.query.calls.tracing.listing import TracedUse, TracedUses
from whydb.query.shared.reader import Reader

Listed = list[tuple[Reader, TracedUse]]  # Each with the reader whose paths it has.


def uses(reader: Reader, own: TracedUses, *, guesses: bool) -> list[tuple[Reader, TracedUses]]:
    """One for each repository that uses this one. `own` are the uses in this one alone."""
    every = []
    for user in users_of(reader).traced:
        both = listing.uses_of(user.view, own.subject.location)
        both = both.with_guesses() if guesses else both
        theirs = both._replace(
            listed=[use for use in both.listed if user.holds(use.path)],
            guesses=[use for use in both.guesses if user.holds(use.path)],
            by_name=max(both.by_name - own.by_name, 0),
            untraced=max(both.untraced - own.untraced, 0),
        )
        for use in theirs.listed:
            user.found(use.path)
        places = (f"{x.path}:{x.line or 1}" for x in both.doubted if user.holds(x.path))
        if doubted := list(dict.fromkeys(places)):
            name = own.subject.location.short
            reader.warn(f"It is not clear whether the {name} at {some(doubted, 3)} is this one.")
        every.append((user.view, theirs))
    return every


def writes_first(own: Listed, elsewhere: Sequence[tuple[Reader, TracedUses]]) -> Listed:
    """Then the surest. Among equals, the repositories take turns."""
    others = ([(view, use) for use in found.listed] for view, found in elsewhere)
    listed = own_and_others(own, others)
    return sorted(
        listed, key=lambda each: (each[1].access is not Access.WRITE, not each[1].resolved)
    )
