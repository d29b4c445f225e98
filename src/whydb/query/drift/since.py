"""Tell the notes that one change made stale from those that were stale before it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from whydb import refs
from whydb.deferred import deferred
from whydb.drift import checks, fingerprints
from whydb.drift.finding import Finder, Match
from whydb.drift.pinning import Twins, equals_of
from whydb.drift.source import Source
from whydb.drift.verdicts import up_to_date
from whydb.kinds import STALE, NoteStatus, State
from whydb.pins.revisions import is_inside
from whydb.pins.worktree import WorkTree
from whydb.query.drift.changed_files import ChangedFiles
from whydb.query.drift.owners import Owner, path_of, pins_behind
from whydb.query.shared.reader import Reader
from whydb.results.notes import Note, PinState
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
        self.changed = ChangedFiles(reader.checkout, revision, reader.warn)
        self.base, self.files = self.changed.base, self.changed.paths
        self.old_paths = self.changed.old_paths

    def before(self, path: str) -> Source | None:
        """A file as it was before the change."""
        return self.tree.at(self.changed.base_of(path), path) if is_inside(path) else None

    def made_stale(self, owner: Owner) -> bool:
        if owner.state not in STALE:
            return False
        self.tree.begin(path_of(owner))
        pins = pins_behind(self._reader, owner)
        if isinstance(owner, Note) and self._brought_in(owner, pins):
            return True
        suspects = [pin for pin in owner.pins if pin.state in STALE or owner.state == State.BROKEN]
        own = [pin for pin in suspects if not self._reader.is_elsewhere(pin.ref)]
        paths = {path for pin in own for path in (pin.path, self._path_pinned(pin))}
        if any(map(self._is_past_unknown, paths)):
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

    def _path_pinned(self, state: PinState) -> str:
        return self.tree.resolver.parse(state.ref).path

    def _brought_in(self, note: Note, pins: Sequence[Pin | None]) -> bool:
        """Whether the change itself added a claim of this note that does not hold."""
        if note.private or (note.path and note.path not in self.files):
            return False
        if note.path is None:
            sha = (note.commit or "").removeprefix(refs.COMMIT_PREFIX)
            return self._git.attempt("merge-base", "--is-ancestor", sha, self.base) is None
        source = self.before(note.path)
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
            source = self.before(was.path)
            return bool(source and source.find(was))
        found = self._at_base(state, pin)
        if found is None and state.now:  # The change brought both the code and its pin.
            return self.before(was.path) is None or was.path in self.files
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
            source = self.before(location.path)
            if source and (found := finder.in_place(source, location.name)):
                return found
        if pin.twins == Twins.HERE:
            return None
        for path in self.changed.that_held(pin.words):
            source = self.before(path)
            if source and (equal := next(equals_of(source, was.kind, pin), None)):
                return Match(source, equal, same=True)
        return None

    def _is_past_unknown(self, path: str) -> bool:
        """Whether a file may have changed, and git cannot show how it was."""
        if self.changed.is_unknown(path) or (self.changed.is_base_a_guess and path in self.files):
            return True
        return path in self.changed.paths_before and self.before(path) is None


def _failing_checks(note: Note) -> list[TypedValue]:
    return [TypedValue(check.type, check.text) for check in note.checks if not check.passes]
