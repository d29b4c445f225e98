"""Write the words that each commit took out of the code, which is the work of `index --deep`.

A rename takes the old name out. So these words tell which few commits are worth parsing, when
`former_names` is asked about a name. Each change is marked once it is read, so this resumes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from whydb import terms
from whydb.patterns import pattern
from whydb.policy import UNREAD_COMMIT_FILES
from whydb.sources.checkout import Checkout
from whydb.sources.code.views.choosing import USUAL, is_notebook
from whydb.sources.git.command import GitError
from whydb.sources.git.diffs import FileDiff, diffs
from whydb.sources.git.history import is_partial
from whydb.storage.connection import Db
from whydb.storage.history import FileChange

_BATCH = 1500  # Changes.
_KEPT_UP = 200  # Commits. After a larger pull, the rest waits for the next `index --deep`.
_UNREAD = "FROM file_changes WHERE NOT is_read AND commit_id >= ?"
# `old(` counts apart from `old`, so that it is missed even if an alias or a docstring has the name.
_WORD = pattern(r"\b[^\W\d]\w{0,79}\b\(?")
_COMMENT = pattern(r"\s*(?://|/\*|\* |# (?!\s*define))")


class Findings(NamedTuple):
    """By the hashes of commits, since ids may change while no lock is held."""

    commits: set[str]  # All that were read.
    words: dict[str, set[str]]


class Batch(NamedTuple):
    changes: list[FileChange]
    done: int  # How many changes have been read so far.
    total: int


def next_batch(db: Db) -> Batch:
    """The newest unread changes, in whole commits."""
    first = db.value(
        """SELECT min(commit_id) FROM
           (SELECT commit_id FROM changes WHERE NOT is_read ORDER BY commit_id DESC LIMIT ?)""",
        _BATCH,
    )
    return Batch(
        changes=db.select(FileChange, _UNREAD, first),
        done=db.value("SELECT count(*) FROM changes WHERE is_read"),
        total=db.value("SELECT count(*) FROM changes"),
    )


def keep_up(db: Db, checkout: Checkout, new_commits: range) -> None:
    store(db, read(checkout, db.select(FileChange, _UNREAD, new_commits[-_KEPT_UP:].start)))


def keep_up_from_now_on(db: Db) -> None:
    db.set_meta("deep", True)


def read(checkout: Checkout, changes: list[FileChange]) -> Findings:
    found = Findings(commits={change.sha for change in changes}, words={})
    paths = code_paths(changes)
    if not paths or is_partial(checkout):
        return found
    waiting = [sorted(paths)]
    while waiting:
        shas = waiting.pop()
        try:
            found.words.update(_read_commits(checkout, {sha: paths[sha] for sha in shas}))
        except GitError:  # Halve the list, so that only a commit whose blob is lost is passed over.
            if checkout.git.head() and len(shas) > 1:
                waiting += [shas[: len(shas) // 2], shas[len(shas) // 2 :]]
    return found


def store(db: Db, found: Findings) -> None:
    """A commit that was lost meanwhile gets no row."""
    db.many(
        "INSERT OR IGNORE INTO lost_words SELECT id, ?2 FROM commits WHERE sha = ?1",
        [(sha, f" {' '.join(sorted(words))} ") for sha, words in found.words.items() if words],
    )
    db.many(
        "UPDATE changes SET is_read = 1 WHERE commit_id = (SELECT id FROM commits WHERE sha = ?)",
        [(sha,) for sha in found.commits],
    )


def code_paths(changes: Iterable[FileChange]) -> dict[str, set[str]]:
    """The paths whose diffs are read, by the hash of their commit."""
    paths: dict[str, set[str]] = defaultdict(set)
    for change in changes:
        # The diff of a notebook is mostly of its outputs.
        is_code = USUAL.by_name(change.path) and not is_notebook(change.path)
        if change.size <= UNREAD_COMMIT_FILES and is_code:
            paths[change.sha].update(filter(None, (change.path, change.old_path)))
    return dict(paths)


def lost_in(files: list[FileDiff]) -> set[str]:
    """The words that were removed more often than added, each as `terms.whole` gives it."""
    removed = _counted(line for diff in files for line in diff.removed)
    if not removed:
        return set()
    added = _counted(line for diff in files for line in diff.added)
    return {terms.whole(word.removesuffix("(")) for word in removed - added} - {""}


def _read_commits(checkout: Checkout, paths: dict[str, set[str]]) -> dict[str, set[str]]:
    """A commit that only deletes has renamed nothing."""
    return {
        files[0].sha: lost_in(files)
        for files in diffs(checkout.git, paths)
        if any(diff.added for diff in files)
    }


def _counted(lines: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall("\n".join(line for line in lines if not _COMMENT.match(line))))
