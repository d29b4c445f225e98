"""Where some code came from, and for what reason."""

from dataclasses import replace

from whydb import refs
from whydb.arguments import check_limit
from whydb.caps import Totals
from whydb.kinds import ChangeKind
from whydb.lineage.trail import Change
from whydb.query.shared.entries import Entry, origin_among
from whydb.query.shared.hits import commit_hit
from whydb.query.shared.lineages import Lineage, lineage_of
from whydb.query.shared.locating import file_of, locate
from whydb.query.shared.reader import Reader
from whydb.query.shared.trails import obstacle, open_trails
from whydb.query.why import reasons
from whydb.query.why.addresses import addresses_of
from whydb.query.why.result import Explained
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit

_EXCERPT_CHARACTERS = 240
_CHANGES = dict.fromkeys(ChangeKind, Change.CHANGED) | {
    ChangeKind.ADDED: Change.INTRODUCED,
    ChangeKind.RENAMED: Change.MOVED,
}


def why(reader: Reader, ref: str, *, limit: int = 10) -> Explained:
    """Tell where a line, a range, a symbol or a file came from, and for what reason.

    The code is followed by its tokens through reformatting, renames and moves. The answer has
    the commits that wrote and changed it, what was tried and reverted, and the pull request,
    test, changelog entry, notes and comment that go with it.
    """
    check_limit(limit)
    location = locate(reader, ref)
    file_of(reader, location)  # It refuses a note or a commit.
    if cause := obstacle(reader, location.path):
        reader.warn(cause)
    if reader.publication:
        return _of_a_published_copy(reader, location, limit)
    with open_trails(reader) as trails:
        lineage = lineage_of(reader, trails, location)
        written = reasons.in_the_project(reader, trails, location)
    _warn_of_uncommitted(reader, location, lineage)
    totals, origin = Totals(), origin_among(lineage.entries)
    changes = totals.cut("changes", lineage.entries, limit)
    reverted = totals.cut("reverted", lineage.reverted, limit)
    found = written + reasons.of_commits(reader, location, _main_entries(lineage))
    return Explained(
        ref=location.ref,
        origin=origin and _hit(reader, origin),
        changes=tuple(_hit(reader, entry) for entry in changes),
        reverted=tuple(_with_links(reader, hit) for hit in reverted),
        reasons=totals.cut("reasons", found, limit),
        totals=totals,
    )


def _of_a_published_copy(reader: Reader, location: Location, limit: int) -> Explained:
    """It has the commits to the file, and cannot tell which of them changed a part of it."""
    history, totals = reader.index.history, Totals()
    changes = history.changes_of(location.path)
    hits = [
        commit_hit(reader, history.get(change.commit_id), change=(_CHANGES[change.status].value,))
        for change in totals.cut("changes", changes, limit)
    ]
    origin = None
    if location.kind is RefKind.FILE and changes and changes[-1].status is ChangeKind.ADDED:
        origin = history.get(changes[-1].commit_id)
    totals["reverted"] = 0
    return Explained(
        ref=location.ref,
        origin=commit_hit(reader, origin, change=(Change.INTRODUCED.value,)) if origin else None,
        changes=tuple(hits),
        reasons=totals.cut("reasons", reasons.notes_on(reader, location), limit),
        totals=totals,
    )


def _main_entries(lineage: Lineage) -> list[Entry]:
    """The commit that last gave the code its meaning, and the one that wrote it."""
    origin = origin_among(lineage.entries)
    latest = [entry for entry in lineage.standing[:1] if entry is not origin]
    return [*latest, origin] if origin else latest


def _hit(reader: Reader, entry: Entry) -> Hit:
    step = entry.step
    return commit_hit(
        reader,
        entry.commit,
        snippet=entry.excerpt(_EXCERPT_CHARACTERS),
        change=tuple(change.value for change in step.changes),
        before=step.before or None,
        after=step.after or None,
        came_from=step.came_from,
        copies=tuple(refs.of_commit(copy.sha) for copy in entry.copies) or None,
        links=addresses_of(reader, entry.commit) or None,
    )


def _with_links(reader: Reader, hit: Hit) -> Hit:
    """Those of the revert come first, since it has the reason."""
    shas = (locate(reader, ref).name for ref in (hit.reverted_by or "", hit.ref))
    commits = filter(None, map(reader.index.history.with_sha, shas))
    links = (link for commit in commits for link in addresses_of(reader, commit))
    return replace(hit, links=tuple(dict.fromkeys(links)) or None)


def _warn_of_uncommitted(reader: Reader, location: Location, lineage: Lineage) -> None:
    changes = {change for trail in lineage.trails for change in trail.uncommitted}
    if changes & {Change.INTRODUCED, Change.EXTRACTED} and not lineage.entries:
        reader.warn(f"{location.ref} is not committed yet, so it has no history.")
    elif changes:
        reader.warn(f"{location.ref} has uncommitted edits. This is the history before them.")
