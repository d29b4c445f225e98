"""Pin the note in a commit's message to its own change, also where the commit is a squash."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from whydb.caps import cap, only
from whydb.drift import pinning
from whydb.pins import attribution, baselines
from whydb.pins.attribution import Piece
from whydb.pins.baselines import Warn
from whydb.pins.worktree import WorkTree
from whydb.sources.git.command import entries_of
from whydb.sources.notes import squashes
from whydb.sources.notes.commit_messages import notes_in
from whydb.sources.notes.records import Pin

_COMMITS_SEARCHED = 5000
_UNTOLD = (
    "Its commit has several changes, and nothing tells which of them it is about."
    " Pin it with `whydb note edit ID --pin REF`."
)


class _Original(NamedTuple):
    """A commit that HEAD does not reach, and that may have gone into a squash."""

    sha: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()


class CommitNotes:
    def __init__(self, tree: WorkTree) -> None:
        self._tree = tree

    def pins(self, note_id: str, sha: str, warn: Warn) -> list[Pin] | None:
        """None where git cannot show what the commit changed."""
        tree = self._tree
        versions = baselines.changed_by(tree, sha, warn)
        commit = tree.index.history.with_sha(sha)
        if not (versions and commit):
            return None if versions is None else []
        own = self._own_pieces(note_id, f"{commit.subject}\n\n{commit.body}", versions)
        written = baselines.written_in(versions)
        if own is not None:
            if written and not own:
                warn(_UNTOLD)
            symbols = [piece for piece in own if piece.location.symbol]
            written = [(piece.file.new, piece.location) for piece in symbols or own]
        return [
            pinning.describe(source, location, sha, tree.rarest)
            for source, location in cap(
                written, baselines.MOST_PINS, only("changes are pinned", warn)
            )
        ]

    def _own_pieces(
        self, note_id: str, message: str, versions: Sequence[baselines.Versions]
    ) -> list[Piece] | None:
        """None if the note is about the whole commit."""
        if original := self._original(note_id, message):
            changed = baselines.changed_by(self._tree, original.sha, lambda _: None)
            pieces = attribution.pieces_of(versions)
            if own := attribution.also_in(pieces, attribution.pieces_of(changed or ())):
                return own
        parts = squashes.parts_of(message)
        if len(parts) < 2 or all(part.note_id != note_id for part in parts):
            return None
        return attribution.by_words(note_id, parts, attribution.pieces_of(versions))

    def _original(self, note_id: str, message: str) -> _Original | None:
        """The commit that first gave the note, if it was squashed and git still has it."""
        if message.strip().count("\n\n") < 2:  # A subject and a `Why:` leave no room for another.
            return None
        listed = squashes.listed_shas(message)
        known = [*(self._log("--no-walk", *listed) if listed else ()), *self._left_behind]
        subjects = squashes.subjects_in(message)
        squashed = [commit for commit in known if commit.subject in subjects]
        originals = [
            commit
            for commit in squashed
            if any(note.id == note_id for note in notes_in(commit.message))
            # A copy of the whole commit, from before an amend or a rebase, is no part of it.
            if {other.subject for other in squashed} - squashes.subjects_in(commit.message)
        ]
        return min(originals, key=lambda commit: len(commit.message), default=None)

    @cached_property
    def _left_behind(self) -> list[_Original]:
        """Those on other branches and in the reflog, the newest first."""
        return self._log(f"--max-count={_COMMITS_SEARCHED}", "--all", "--reflog", "--not", "HEAD")

    def _log(self, *arguments: str) -> list[_Original]:
        options = ("log", "-z", "--format=%H%n%B", "--no-merges", "--ignore-missing")
        entries = entries_of(self._tree.checkout.git.attempt(*options, *arguments, "--"))
        return [_Original(*entry.split("\n", 1)) for entry in entries]
