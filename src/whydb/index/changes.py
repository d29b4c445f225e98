"""What one refresh found, for the steps that link it up."""

from typing import NamedTuple


class HistoryChanges(NamedTuple):
    head_moved: bool = False
    new_commits: range = range(0)  # Their ids.
    lost_commits: bool = False
    objects_arrived: bool = False  # Git may now have what a partial or damaged clone lacked.


class Changes(NamedTuple):
    added: set[str]
    updated: set[str]
    removed: set[str]
    history: HistoryChanges
    git_may_differ: bool  # A folder or one of git's own files has changed.
    note_files: dict[str, bool]  # Each note file's absolute path, and whether it may have changed.
    everything: bool  # A first or resumed build: all counts as changed.

    @property
    def paths(self) -> set[str]:
        return self.added | self.updated | self.removed
