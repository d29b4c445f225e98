"""Pair the versions of each file before and after a change, also of one that was moved."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from whydb.lineage.edit import Edit
from whydb.lineage.repository import FAILURES
from whydb.lineage.version import Version
from whydb.query.shared.past_files import current_version, repository_of
from whydb.query.shared.reader import Reader

_LINES_IN_COMMON = 0.5  # The share that makes a new file a moved one, as in git.


def edits_of(
    reader: Reader, base: str, paths: Collection[str], old_paths: Mapping[str, str]
) -> list[Edit]:
    new_paths = {old: new for new, old in old_paths.items()}
    edits = []
    with repository_of(reader) as repository:
        for path in sorted({new_paths.get(path, path) for path in paths}):
            old = Version(path, None)
            with suppress(*FAILURES):  # It is new, or no text.
                old = repository.version_in(base, old_paths.get(path, path))
            is_indexed = reader.index.files.at(path) is not None
            if is_indexed or path in old_paths or not (reader.checkout.root / path).exists():
                edits.append(Edit(old, current_version(reader, path)))
    return _with_unstaged_moves(edits)


def _with_unstaged_moves(edits: list[Edit]) -> list[Edit]:
    """Git pairs no deleted file with an untracked one."""
    added = [edit for edit in edits if edit.new.exists and not edit.old.exists]
    paired = []
    for edit in (edit for edit in edits if edit.old.exists):
        if added and not edit.new.exists:
            closest = max(added, key=lambda each: _share_in_common(edit.old, each.new))
            if _share_in_common(edit.old, closest.new) >= _LINES_IN_COMMON:
                added.remove(closest)
                paired.append(Edit(edit.old, closest.new))
                continue
        paired.append(edit)
    return paired + added


def _share_in_common(old: Version, new: Version) -> float:
    return len(old.line_keys & new.line_keys) / max(len(old.line_keys), len(new.line_keys), 1)
