"""Tell the notes that one change made stale from those that were stale before it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from whydb import refs
from whydb.deferred import deferred
from whydb.drift import checks, fingerprints
from whydb.drift.finding import Finder, Match
from whydb.drift.pinning import equals_of
from whydb.drift.verdicts import up_to_date
from whydb.errors import InputError
from whydb.kinds import STALE, NoteStatus, State
from whydb.pins.worktree import WorkTree
from whydb.query.drift.owners import Owner, path_of, pins_behind
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note, PinState
from whydb.sources.git.command import entries_of
from whydb.sources.notes.records import Pin, TypedValue

if TYPE_CHECKING:
    from whydb.sources.notes import file_format
else:
    file_format = deferred("whydb.sources.notes.file_format")


class ChangeSince:
    """The change from where a revision and HEAD parted, to the work tree."""

    def __init__(self, reader: Reader, revision: str) -> None:
        self._reader, self._git = reader, reader.checkout.git
        self.tree = WorkTree(reader.index, reader.checkout)
        self.base = _base(reader, revision)
        changes = self.tree.revisions.changes(self.base)
        self._paths_before = {change.path_before for change in changes if change.path_before}
        self.old_paths = {change.path: change.old_path for change in changes if change.old_path}
        self.files = {change.path for change in changes} | self._paths_before
        self.files.update(self._git.untracked())

    def made_stale(self, owner: Owner) -> bool:
        if owner.state not in STALE:
            return False
        self.tree.begin(path_of(owner))
        pins = pins_behind(self._reader, owner)
        if isinstance(owner, Note) and self._brought_in(owner, pins):
            return True
        pairs = list(zip(owner.pins, pins, strict=True))
        if any(self._was_fresh(state, pin) for state, pin in pairs if state.state in STALE):
            return True
        if not isinstance(owner, Note) or owner.state != State.BROKEN:
            return False
        at_base = (pin and self._at_base(state, pin) for state, pin in pairs)
        texts = [found.source.text_of(found.location) if found else None for found in at_base]
        failing = _failing_checks(owner)
        return len(checks.failing(failing, texts)) < len(failing)

    def _brought_in(self, note: Note, pins: Sequence[Pin | None]) -> bool:
        """Whether the change itself added a claim of this note that does not hold."""
        if note.private or (note.path and note.path not in self.files):
            return False
        if note.path is None:
            sha = (note.commit or "").removeprefix(refs.COMMIT_PREFIX)
            return self._git.attempt("merge-base", "--is-ancestor", sha, self.base) is None
        source = self.tree.at(self.base, note.path)
        old = source and file_format.parse_note(note.path.rpartition("/")[2], source.text).note
        if not old or old.status is not NoteStatus.ACTIVE:
            return True
        old_claims = {(pin.ref, pin.fingerprint) for pin in old.pins}
        has_new_stale_pin = any(
            old_claims.isdisjoint({(state.ref, ""), (state.ref, pin.fingerprint if pin else "")})
            for state, pin in zip(note.pins, pins, strict=True)
            if state.state in STALE
        )
        return has_new_stale_pin or any(check not in old.checks for check in _failing_checks(note))

    def _was_fresh(self, state: PinState, pin: Pin | None) -> bool:
        was = self.tree.resolver.parse(pin.ref if pin else state.ref)
        if state.now and self.files.isdisjoint((was.path, state.path)):
            return False
        if pin is None:
            source = self.tree.at(self.base, was.path)
            return bool(source and source.find(was))
        found = self._at_base(state, pin)
        if found is None and state.now:  # The change brought both the code and its pin.
            return self.tree.at(self.base, was.path) is None or was.path in self.files
        return found is not None and found.same is not False

    def _at_base(self, state: PinState, pin: Pin) -> Match | None:
        """In its first place, in its present one, or as an exact equal in a file that changed."""
        tree = self.tree
        was, now = tree.resolver.parse(pin.ref), tree.resolver.parse(state.now or pin.ref)
        pin = up_to_date(pin, was, tree)
        if not fingerprints.read(pin.fingerprint):
            return None
        finder = Finder(pin, was, tree)
        for location in dict.fromkeys((was, now)):
            source = tree.at(self.base, location.path)
            if source and (found := finder.in_place(source, location.name)):
                return found
        if pin.twins == "here":
            return None
        for path in self._holding(pin):
            source = tree.at(self.base, path)
            if source and (equal := next(equals_of(source, was.kind, pin), None)):
                return Match(source, equal, same=True)
        return None

    def _holding(self, pin: Pin) -> list[str]:
        """The changed files that held all of a pin's words before the change."""
        patterns = [argument for word in pin.words for argument in ("-e", word)]
        if not patterns or not self._paths_before:
            return []
        options = ("grep", "-z", "-l", "-F", "--all-match", "--no-textconv")
        found = entries_of(self._git.attempt(*options, *patterns, self.base, "--"))
        return sorted({entry.partition(":")[2] for entry in found} & self._paths_before)


def _failing_checks(note: Note) -> list[TypedValue]:
    return [TypedValue(check.type, check.text) for check in note.checks if not check.passes]


def _base(reader: Reader, revision: str) -> str:
    """A pull request is not to blame for what its target branch did meanwhile."""
    if not reader.checkout.has_git:
        raise InputError("There is no change to look at without a git repository.")
    git = reader.checkout.git
    verify = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    named = None if "\0" in revision else git.attempt(*verify)
    if not named:
        raise InputError(f"Git has no commit {revision!r}. In a shallow clone, fetch it first.")
    return (git.attempt("merge-base", named.decode().strip(), "HEAD") or named).decode().strip()
