"""Pins that nobody stamped: they are worked out from a commit."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from whydb.caps import cap, only
from whydb.drift import pinning, touched
from whydb.drift.source import Source
from whydb.kinds import ChangeKind, Role
from whydb.pins.worktree import WorkTree
from whydb.refs import Location, RefKind
from whydb.sources.files import roles
from whydb.sources.git.command import GitError
from whydb.sources.git.history import Change, shallow_boundary
from whydb.sources.notes.records import Pin

MOST_PINS = 40
_MOST_FILES = 60

Warn = Callable[[str], object]


class Versions(NamedTuple):
    """One file, before and after a change."""

    old: Source | None
    new: Source


def at_commit(tree: WorkTree, wanted: Location, sha: str | None) -> Pin | None:
    """A pin on what stood at a location in a commit; None if nothing did, or git cannot show it."""
    if sha is None or sha in shallow_boundary(tree.checkout):
        return None
    source = tree.at(sha, wanted.path)
    if source is None:
        return None
    location = source.find(wanted)
    if location is None and wanted.kind is RefKind.SYMBOL:
        symbols = source.locations(RefKind.SYMBOL)
        ending = [symbol for symbol in symbols if symbol.name.endswith(f".{wanted.name}")]
        location = ending[0] if len(ending) == 1 else None
    return location and pinning.describe(source, location, sha, tree.rarest)


def changed_by(tree: WorkTree, sha: str, warn: Warn) -> list[Versions] | None:
    """The files that a commit changed; None where git cannot show that, as in a shallow clone."""
    if sha in shallow_boundary(tree.checkout) or tree.revisions.lacks_contents_of(sha):
        return None
    commit = tree.index.history.with_sha(sha)
    stored = tree.index.history.changes_in(commit.id) if commit else []
    changes = [Change(each.status, each.path, each.old_path) for each in stored]
    try:  # The index has no files for a merge.
        changes = changes or tree.revisions.changes(f"{sha}^", sha)
    except GitError:
        is_first_commit = commit and commit.depth == 1
        return [] if is_first_commit else None
    return _versions(tree, changes, before=f"{sha}^", after=sha, warn=warn)


def written_by(
    tree: WorkTree, changes: Sequence[Change], *, before: str, after: str, warn: Warn
) -> Sequence[tuple[Source, Location]]:
    written = written_in(_versions(tree, changes, before=before, after=after, warn=warn))
    return cap(written, MOST_PINS, only("changes are pinned", warn))


def written_in(versions: Sequence[Versions]) -> list[tuple[Source, Location]]:
    """The symbols that a change wrote; where it wrote none, its lines."""
    written = [(new, symbol) for old, new in versions for symbol in touched.symbols(old, new)]
    return written or [(new, run) for old, new in versions for run in touched.lines(old, new)]


def _versions(
    tree: WorkTree, changes: Sequence[Change], *, before: str, after: str, warn: Warn
) -> list[Versions]:
    """Tests come last."""
    kept = [c for c in changes if c.status is not ChangeKind.DELETED and _is_ours(tree, c.path)]
    kept.sort(key=lambda change: (roles.role_of(change.path) is not Role.SOURCE, change.path))
    versions = []
    for change in cap(kept, _MOST_FILES, only("changed files are looked into", warn)):
        if new := tree.version_at(after, change.path):
            old = tree.version_at(before, change.path_before) if change.path_before else None
            versions.append(Versions(old, new))
    return versions


def _is_ours(tree: WorkTree, path: str) -> bool:
    """A file that is indexed, or that would be if it were still there."""
    if not path.isprintable():
        return False
    if path.startswith(".whydb/") or roles.is_secret(path) or roles.why_not_code(path):
        return tree.is_indexed(path)
    return not tree.is_left_out(path)
