"""The calls from other repositories."""

from collections.abc import Sequence

from whydb.query.across.dependencies import users_of
from whydb.query.across.merging import own_and_others
from whydb.query.calls import walk
from whydb.query.calls.walk import Step, Walk, WalkWithReader
from whydb.query.shared.reader import Reader
from whydb.refs import Location


def callers(
    reader: Reader, subject: Location, own: Walk, *, depth: int, guesses: bool
) -> list[WalkWithReader]:
    """One for each repository that uses this one. `own` is the walk in this one alone."""
    every = []
    for user in users_of(reader).traced:
        both = walk.to_callers(user.view, subject, depth)
        both = both.with_guesses() if guesses else both
        theirs = Walk(
            steps=[step for step in both.steps if user.holds(step.site.path)],
            unresolved=max(both.unresolved - own.unresolved, 0),
            guesses=[step for step in both.guesses if user.holds(step.site.path)],
        )
        for step in theirs.steps:
            user.found(step.site.path)
        every.append(WalkWithReader(user.view, theirs))
    return every


def surest_first(every: Sequence[WalkWithReader]) -> list[tuple[Reader, Step]]:
    """Among equals, the repositories take turns. The first is this one."""
    own, *others = ([(each.reader, step) for step in each.walk.steps] for each in every)
    steps = own_and_others(own, others)
    return sorted(steps, key=lambda each: (each[1].depth, not each[1].site.resolved))
