"""Tell the notes that one change made stale from those that were stale before it."""

from collections.abc import Sequence

from whydb.drift import checks, fingerprints
from whydb.drift.finding import Finder, Match
from whydb.drift.pinning import equals_of
from whydb.drift.verdicts import up_to_date
from whydb.errors import InputError
from whydb.index.pins.worktree import WorkTree
from whydb.kinds import STALE
from whydb.query.pins import pins_behind
from whydb.query.reader import Reader
from whydb.results.notes import Note, PinnedDocument, PinState
from whydb.sources.git.command import entries_of
from whydb.sources.notes.records import Pin, TypedValue


class Since:
    """The change from where a revision and HEAD parted, to the work tree."""

    def __init__(self, reader: Reader, revision: str) -> None:
        self._reader, self._tree = reader, WorkTree(reader.db, reader.checkout)
        self.base = _base(reader, revision)
        changes = self._tree.revisions.changes(self.base)
        self._before = sorted(old for _, old in changes.values() if old)
        self.renamed = {path: old for path, (status, old) in changes.items() if status == "R"}
        untracked = reader.checkout.git.run("ls-files", "-z", "--others", "--exclude-standard")
        self.files = {*changes, *self._before, *entries_of(untracked)}

    def made_stale(self, owner: Note | PinnedDocument) -> bool:
        if owner.state not in STALE:
            return False
        path = self._tree.carrier = owner.path if isinstance(owner, Note) else owner.ref
        pins = pins_behind(self._reader, owner)
        if isinstance(owner, Note) and self._is_new(owner, path, pins):
            return True
        pairs = list(zip(owner.pins, pins, strict=True))
        if any(self._was_fresh(state, pin) for state, pin in pairs if state.state in STALE):
            return True
        if not isinstance(owner, Note) or owner.state != "broken":
            return False
        found = (pin and self._at_base(state, pin) for state, pin in pairs)
        texts = [each.source.text_of(each.location) if each else None for each in found]
        failing = [TypedValue(check.type, check.text) for check in owner.checks if not check.passes]
        return len(checks.failing(failing, texts)) < len(failing)

    def _is_new(self, note: Note, path: str | None, pins: Sequence[Pin | None]) -> bool:
        """Whether the change itself brought in a claim that does not hold."""
        if note.private or (path and path not in self.files):
            return False
        if path is None:
            sha = (note.commit or "").removeprefix("commit:")
            ancestry = ("merge-base", "--is-ancestor", sha, self.base)
            return self._reader.checkout.git.attempt(*ancestry) is None
        from whydb.sources.notes.file_format import parse_note

        source = self._tree.at(self.base, path)
        old = source and parse_note(path.rpartition("/")[2], source.text).note
        if not old or old.status != "active":
            return True
        claims = {(pin.ref, pin.fingerprint) for pin in old.pins}
        return any(
            claims.isdisjoint({(state.ref, ""), (state.ref, pin.fingerprint if pin else "")})
            for state, pin in zip(note.pins, pins, strict=True)
            if state.state in STALE
        ) or any((c.type, c.text) not in old.checks for c in note.checks if not c.passes)

    def _was_fresh(self, state: PinState, pin: Pin | None) -> bool:
        was = self._tree.spot_of(pin.ref if pin else state.ref)
        if state.now and self.files.isdisjoint((was.path, state.path)):
            return False
        if pin is None:
            source = self._tree.at(self.base, was.path)
            return bool(source and source.find(was))
        found = self._at_base(state, pin)
        if found is None and state.now:  # The change brought both the code and its pin.
            return self._tree.at(self.base, was.path) is None or was.path in self.files
        return found is not None and found.same is not False

    def _at_base(self, state: PinState, pin: Pin) -> Match | None:
        """In its first place, in its present one, or as an exact equal in a file that changed."""
        tree = self._tree
        was = tree.spot_of(pin.ref)
        pin = up_to_date(pin, was, tree)
        if not fingerprints.read(pin.fingerprint):
            return None
        finder, now = Finder(pin, was, tree), tree.spot_of(state.now or pin.ref)
        for location in dict.fromkeys((was, now)):
            source = tree.at(self.base, location.path)
            if source and (found := finder.in_place(source, location.name)):
                return found
        for path in self._holding(pin) if pin.twins != "here" else ():
            source = tree.at(self.base, path)
            if source and (equal := next(equals_of(source, was.kind, pin), None)):
                return Match(source, equal, True)
        return None

    def _holding(self, pin: Pin) -> list[str]:
        """The changed files that held all of a pin's words before the change."""
        patterns = [argument for word in pin.words for argument in ("-e", word)]
        if not patterns or not self._before:
            return []
        options = ("grep", "-z", "-l", "-F", "--all-match", "--no-textconv", *patterns, self.base)
        found = entries_of(self._reader.checkout.git.attempt(*options, "--") or b"")
        return sorted({entry.partition(":")[2] for entry in found}.intersection(self._before))


def _base(reader: Reader, revision: str) -> str:
    """A pull request is not to blame for what its target branch did meanwhile."""
    if not reader.checkout.has_git:
        raise InputError("There is no change to look at without a git repository.")
    verify = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    named = None if "\0" in revision else reader.checkout.git.attempt(*verify)
    if not named:
        raise InputError(f"Git has no commit {revision!r}. In a shallow clone, fetch it first.")
    sha = named.decode().strip()
    return (reader.checkout.git.attempt("merge-base", sha, "HEAD") or named).decode().strip()
