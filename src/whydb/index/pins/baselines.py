"""Pins that nobody stamped: they are worked out from a commit."""

from collections.abc import Mapping

from whydb.drift import pinning, touched
from whydb.drift.source import Source
from whydb.index.pins.worktree import WorkTree
from whydb.refs import Location, RefKind
from whydb.sources.files import roles
from whydb.sources.git.command import GitError
from whydb.sources.git.history import shallow_boundary
from whydb.sources.notes.records import Pin

MOST_PINS = 40
_MOST_FILES = 60


def resolved(tree: WorkTree, ref: str) -> Location:
    """A ref written by hand may leave out a symbol's file or its class, if just one fits."""
    location = tree.spot_of(ref)
    if (
        location.kind is RefKind.FILE
        and tree.blob(location.path) is None
        and "/" not in location.path
    ):
        wanted = Location(RefKind.SYMBOL, "", location.path)
    elif location.kind is RefKind.SYMBOL:
        wanted = location._replace(name=location.name.replace("::", "."))
    else:
        return location._replace(name=location.name.lower())
    fitting = [
        other
        for other in tree.named(wanted)
        if wanted.path in ("", other.path) and f".{other.name}".endswith(f".{wanted.name}")
    ]
    return fitting[0] if len(fitting) == 1 else wanted if wanted.path else location


def at_commit(tree: WorkTree, ref: str, sha: str | None) -> Pin | None:
    """What a ref named at a commit; None if it named nothing there, or git cannot show that."""
    if sha is None or sha in shallow_boundary(tree.checkout):
        return None
    wanted = resolved(tree, ref)
    source = tree.at(sha, wanted.path)
    if source is None:
        return None
    location = source.find(wanted)
    if location is None and wanted.kind is RefKind.SYMBOL:
        ending = [s for s in source.locations(RefKind.SYMBOL) if s.name.endswith(f".{wanted.name}")]
        location = ending[0] if len(ending) == 1 else None
    return location and pinning.describe(source, location, sha, tree.rarest)


def of_commit(tree: WorkTree, sha: str) -> list[Pin] | None:
    """Pins on what a commit changed; None where git cannot show that, as in a shallow clone."""
    if sha in shallow_boundary(tree.checkout):
        return None
    rows = tree.db.rows(
        """SELECT p.path, status, iif(status = 'A', NULL, coalesce(old.path, p.path))
           FROM commits c JOIN changes ON commit_id = c.id JOIN paths p ON p.id = path_id
           LEFT JOIN paths old ON old.id = old_id WHERE sha = ?""",
        sha,
    )
    try:  # The index has no files for a merge.
        changes = {row[0]: row[1:] for row in rows} or tree.revisions.changes(f"{sha}^", sha)
    except GitError:
        return []
    locations = touched_by(tree, changes, f"{sha}^", sha)[:MOST_PINS]
    return [pinning.describe(source, location, sha, tree.rarest) for source, location in locations]


def touched_by(
    tree: WorkTree, changes: Mapping[str, tuple[str, str | None]], before: str, after: str
) -> list[tuple[Source, Location]]:
    """The symbols that a change wrote, tests last; where it wrote none, its lines."""
    paths = [
        path for path, (status, _) in changes.items() if status != "D" and _is_ours(tree, path)
    ]
    paths.sort(key=lambda path: (roles.role_of(path) != "source", path))
    pairs = []
    for path in paths[:_MOST_FILES]:
        if new := tree.revisions.file(after, path):
            old_path = changes[path][1]
            pairs.append((tree.revisions.file(before, old_path) if old_path else None, new))
    symbols = [(new, location) for old, new in pairs for location in touched.symbols(old, new)]
    return symbols or [
        (new, location) for old, new in pairs for location in touched.lines(old, new)
    ]


def _is_ours(tree: WorkTree, path: str) -> bool:
    """A file that is indexed, or that would be if it were still there."""
    if tree.blob(path) is not None:
        return True
    foreign = path.startswith(".whydb/") or roles.is_secret(path) or roles.why_not_code(path)
    return not (foreign or (tree.checkout.root / path).exists())
