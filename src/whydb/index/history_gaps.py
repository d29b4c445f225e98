"""Remember what git could not show of the history, and notice when it can."""

import json
from typing import NamedTuple

from whydb.index import problems
from whydb.sources.checkout import Checkout
from whydb.sources.files.text import Flaw
from whydb.sources.git import salvage
from whydb.storage.connection import Db
from whydb.storage.files import ProblemOrigin

_PATH = ".git"
_DAMAGED = "`git fsck` says what is damaged."
_PARTIAL = "This partial clone lacks their trees, and whydb never fetches."


class HistoryGaps(NamedTuple):
    unread: tuple[str, ...] = ()  # The commits that are stored without their changed files.
    is_cut_short: bool = False  # Older commits are missing.
    failure: str = ""  # Why not even HEAD can be read.

    @property
    def exist(self) -> bool:
        return bool(self.unread or self.is_cut_short or self.failure)


def load(db: Db) -> HistoryGaps:
    if not (stored := db.meta("history_gaps")):
        return HistoryGaps()
    unread, is_cut_short, failure = json.loads(stored)
    return HistoryGaps(unread=tuple(unread), is_cut_short=is_cut_short, failure=failure)


def save(db: Db, gaps: HistoryGaps, *, is_partial: bool) -> None:
    db.set_meta("history_gaps", json.dumps(gaps) if gaps.exist else None)
    messages = []
    if gaps.failure:
        messages.append(f"The history cannot be read: {gaps.failure}")
    if gaps.is_cut_short:
        messages.append(f"The history ends early, at a commit that cannot be read. {_DAMAGED}")
    if gaps.unread:
        cause = _PARTIAL if is_partial else _DAMAGED
        messages.append(f"The history lacks the files of {len(gaps.unread):,} commit(s). {cause}")
    problems.replace(db, ProblemOrigin.HISTORY, _PATH, [Flaw(None, each) for each in messages])


def have_narrowed(checkout: Checkout, gaps: HistoryGaps, head: str) -> bool:
    """Whether git can now show something that it could not."""
    if gaps.is_cut_short and checkout.git.attempt("rev-list", "--count", head, "--"):
        return True
    return bool(gaps.unread and salvage.changes_of(checkout, gaps.unread))
