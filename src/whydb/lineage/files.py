"""The other files of a commit: which of them a new file was, and which may have had some code."""

import posixpath
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from whydb.lineage.edit import Edit
from whydb.lineage.repository import Repository, UnreadableError
from whydb.lineage.version import Version, words_in
from whydb.sources.git.versions import BlobChange

# Shares of a file's lines, by their length.
_RENAMED = 0.4  # That a renamed file must keep.
_PLAINLY_RENAMED = 0.7  # With which a file of the same name ends the search.
_SPLIT_OFF = 0.5  # That a new file must have taken from another, to be split off from it.
# Shares of the words that are looked for.
_IN_ITS_TEXT = 0.25  # That an old file must hold, to be compared with its new version.
_IN_ITS_REMOVED_LINES = 0.4  # That it must have lost, to be parsed.
_PROBES = 24  # So many of the longest words stand for all, in a search of the old text.
_FILES_TRIED = 4


class Predecessor(NamedTuple):
    version: Version
    is_renamed: bool  # If not, the new file was split off from it.


class OtherFiles:
    """Those that a commit or the work tree changed. Code can have come only from them."""

    def __init__(
        self,
        repository: Repository,
        path: str,
        changes: Callable[[], list[BlobChange]],
        version_after: Callable[[BlobChange], Version],
    ) -> None:
        self.has_unreadable = False  # If so, the code may have come from that one.
        self._repository = repository
        self._path = path
        self._list_changes = changes
        self._version_after = version_after

    def predecessor_of(self, new: Version) -> Predecessor | None:
        """The file that a new one was renamed from, or that most of it was cut from."""
        name = posixpath.basename(new.path)
        namesakes = [each for each in self._changes if posixpath.basename(each.path) == name]
        best = self._best_predecessor(new, self._edits(namesakes))
        if not best or best[0] < _PLAINLY_RENAMED:
            deleted_or_alike = [
                each
                for each in self._changes
                if not each.blob or self._is_alike(each.path, new.path)
            ]
            holding = self._edits(self._holding(deleted_or_alike, words_in(new.text)))
            best = self._best_predecessor(new, [*self._edits(namesakes), *holding])
        return best[1] if best else None

    def that_lost(self, words: Iterable[str]) -> list[Edit]:
        """The few edits whose removed lines hold most of these words. Code comes only from code."""
        wanted = set(words)
        ranked = []
        alike = [each for each in self._changes if self._is_alike(each.path, self._path)]
        for edit in self._edits(self._holding(alike, wanted)):
            removed = set(edit.old.stripped).difference(edit.new.stripped)
            held = wanted.intersection(words_in("\n".join(removed)))
            if len(held) >= _IN_ITS_REMOVED_LINES * len(wanted):
                ranked.append((len(held), edit))
        ranked.sort(key=lambda each: -each[0])
        return [edit for _, edit in ranked[:_FILES_TRIED]]

    def _best_predecessor(
        self, new: Version, edits: list[Edit]
    ) -> tuple[float, Predecessor] | None:
        found = []
        size = _size(new.line_keys)
        for edit in edits:
            taken = _size((edit.old.line_keys - edit.new.line_keys) & new.line_keys)
            kept_share = taken / max(size, _size(edit.old.line_keys), 1)
            if not edit.new.exists and kept_share >= _RENAMED:
                found.append((kept_share, Predecessor(edit.old, is_renamed=True)))
            elif taken > _SPLIT_OFF * size:
                found.append((_RENAMED * taken / size, Predecessor(edit.old, is_renamed=False)))
        return max(found, key=lambda each: each[0], default=None)

    def _holding(self, changes: list[BlobChange], words: Iterable[str]) -> list[BlobChange]:
        """Those whose old bytes have many of the longest words. That is quick in a large commit."""
        probes = [
            word.encode() for word in sorted(set(words), key=lambda w: (-len(w), w))[:_PROBES]
        ]
        holding = []
        for change in changes:
            data = self._repository.content(change.old_blobs[0] or "")
            if data is None:
                self.has_unreadable = True
            elif sum(probe in data for probe in probes) >= _IN_ITS_TEXT * len(probes):
                holding.append(change)
        return holding

    def _is_alike(self, path: str, other: str) -> bool:
        """Whether both may be code, or both text. A name without a suffix may be either."""
        by_name = self._repository.languages.by_name
        is_untold = any("." not in posixpath.basename(each) for each in (path, other))
        return is_untold or (by_name(path) is None) == (by_name(other) is None)

    def _edits(self, changes: list[BlobChange]) -> list[Edit]:
        edits = []
        for change in changes:
            try:
                old = self._repository.version(change.path, change.old_blobs[0])
                edits.append(Edit(old, self._version_after(change)))
            except UnreadableError:  # A binary file is no source; `_holding` notes a missing one.
                continue
        return edits

    @cached_property
    def _changes(self) -> list[BlobChange]:
        """The nearest paths first, so that they win a tie."""
        changes = []
        for change in self._list_changes():
            if not change.old_blobs[0] or change.path == self._path:
                continue
            if self._repository.may_read(change.path):
                changes.append(change)
            elif not change.blob:
                self.has_unreadable = True
        parts = set(self._path.split("/"))
        return sorted(changes, key=lambda each: len(parts ^ set(each.path.split("/"))))


def _size(line_keys: set[str]) -> int:
    return sum(map(len, line_keys))
