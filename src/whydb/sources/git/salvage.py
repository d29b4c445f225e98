"""Read what can be read of a history that lacks objects: a partial clone's, or a damaged one."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from whydb.sources.checkout import Checkout
from whydb.sources.git import history
from whydb.sources.git.command import GitError
from whydb.sources.git.history import Change, Commit

_CHOSEN_COMMITS = ("--stdin", "--no-walk=unsorted")


class Salvaged(NamedTuple):
    commits: list[Commit]  # Parents first.
    unread: list[str]  # The hashes of those whose changed files git cannot show.
    is_cut_short: bool  # A commit itself is lost, and with it all before it.


def commits(checkout: Checkout, head: str, known: str | None) -> Salvaged:
    """Those that `head` reaches and `known` does not."""
    span = history.span_of(head, known)
    try:
        found = list(history.log(checkout, *history.PARENTS_FIRST, span))
        is_cut_short = False
    except GitError:  # To sort commits, git needs them all. Unsorted, it lists them as it goes.
        found = _until_failure(checkout, span)[::-1]
        is_cut_short = True
    shas = [commit.sha for commit in found if len(commit.parents) <= 1]  # A merge lists no files.
    changes = changes_of(checkout, shas)
    return Salvaged(
        commits=[commit._replace(changes=changes.get(commit.sha, [])) for commit in found],
        unread=[sha for sha in shas if sha not in changes],
        is_cut_short=is_cut_short,
    )


def changes_of(checkout: Checkout, shas: Sequence[str]) -> dict[str, list[Change]]:
    """The changed files of each of these commits for which git can show them."""
    is_partial = history.is_partial(checkout)
    renames = history.EXACT_RENAMES if is_partial else history.ALL_RENAMES
    waiting = _with_trees(checkout, shas) if is_partial else list(shas)
    changes: dict[str, list[Change]] = {}
    while waiting:
        read = _with_changes(checkout, waiting, renames)
        doubtful = waiting[len(read) : len(read) + 1]
        waiting = waiting[len(read) + 1 :]
        if doubtful:
            alone = _with_changes(checkout, doubtful, renames)
            read += alone or _with_changes(checkout, doubtful, history.EXACT_RENAMES)
        changes.update((commit.sha, commit.changes) for commit in read)
    return changes


def _with_changes(checkout: Checkout, shas: Sequence[str], renames: str) -> list[Commit]:
    return _until_failure(checkout, *_CHOSEN_COMMITS, *history.WITH_FILES, renames, shas=shas)


def _until_failure(checkout: Checkout, *options: str, shas: Sequence[str] = ()) -> list[Commit]:
    found: list[Commit] = []
    with suppress(GitError):
        found.extend(history.log(checkout, *options, shas=shas))
    return found


def _with_trees(checkout: Checkout, shas: Sequence[str]) -> list[str]:
    """Those whose tree and whose parent's tree are here. Each other one would cost a run of git."""
    if not shas:
        return []
    try:
        stored = checkout.git.stored_objects()
        request = "".join(f"{sha}\n" for sha in shas).encode()
        output = checkout.git.run("log", *_CHOSEN_COMMITS, "--format=%H %T %P", stdin=request)
    except GitError:
        return []
    rows = [line.split() for line in output.decode().splitlines()]
    treeless = {sha for sha, tree, *_ in rows if tree not in stored}
    return [sha for sha, _, *parents in rows if treeless.isdisjoint([sha, *parents])]
