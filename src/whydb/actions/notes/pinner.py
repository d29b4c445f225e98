"""Make the pins of a note, from the code as it is on disk."""

from collections.abc import Callable, Iterable
from functools import cached_property

from whydb import refs
from whydb.actions.notes.fields import clone_for
from whydb.drift import pinning
from whydb.drift.source import Source
from whydb.errors import InputError
from whydb.pins import baselines
from whydb.pins.revisions import STAGED
from whydb.pins.worktree import WorkTree
from whydb.query.shared.locating import locate
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.code.syntax import TooSlowError
from whydb.sources.git.command import GitError
from whydb.sources.notes.records import Pin


class Pinner:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._tree = reader, WorkTree(reader.index, reader.checkout)

    def named(self, typed_refs: Iterable[str]) -> list[Pin]:
        return [self._named(ref) for ref in typed_refs]

    def again(self, ref: str) -> Pin:
        """A pin on exactly what a ref in full names."""
        if self._reader.is_elsewhere(ref):
            return self._elsewhere(ref, Pinner.again)
        source, location = self._on_disk(self._tree.resolver.parse(ref))
        return self._pin(source, location)

    def staged(self) -> list[Pin]:
        """From the staged text: that is what the commit will hold, and the note with it."""
        if not self._reader.checkout.has_git:
            raise InputError("--staged needs a git repository. Name the code with --pin.")
        changes = self._tree.revisions.changes("--cached")
        written = baselines.written_by(
            self._tree, changes, before="HEAD", after=STAGED, warn=self._reader.warn
        )
        if not written:
            raise InputError("No change to code is staged. Run `git add` first, or use --pin.")
        return [self._pin(source, location) for source, location in written]

    @cached_property
    def _head(self) -> str:
        checkout = self._reader.checkout
        try:
            return (checkout.git.head() if checkout.has_git else None) or ""
        except GitError:  # A pin needs no commit.
            return ""

    def _elsewhere(self, ref: str, make: "Callable[[Pinner, str], Pin]") -> Pin:
        """Its commit and its blob are those of the other repository."""
        clone, own_ref = clone_for(self._reader, ref)
        pin = make(Pinner(clone), own_ref)
        return pin._replace(ref=ref.removesuffix(own_ref) + pin.ref)

    def _named(self, ref: str) -> Pin:
        if self._reader.is_elsewhere(ref):
            return self._elsewhere(ref, Pinner._named)
        wanted = locate(self._reader, ref)
        if not wanted.path:
            raise InputError(f"{wanted.ref} is no code. Link to it with --edge relates_to:{ref}.")
        if refs.is_outside(wanted.path):
            raise InputError(f"{wanted.ref} lies outside the workspace, so it cannot be pinned.")
        source, location = self._on_disk(wanted)
        if location.kind is RefKind.LINES and location.line == location.end_line:
            location = _defined_at(source, location.line) or location
        return self._pin(source, location)

    def _on_disk(self, wanted: Location) -> tuple[Source, Location]:
        source = self._tree.source(wanted.path)
        location = source and source.find(wanted)
        if not (source and location):
            raise InputError(
                f"{wanted.ref} cannot be read from disk. Check the file and try again."
            )
        return source, location

    def _pin(self, source: Source, location: Location) -> Pin:
        try:
            if location.kind is RefKind.LINES and not source.tokens(location):
                raise InputError(f"{location.ref} holds nothing but layout. Pin other lines.")
            pin = pinning.describe(source, location, self._head, self._tree.rarest)
            return pinning.with_lookalikes(pin, source, location, self._tree)
        except TooSlowError:
            raise InputError(f"{location.path} takes too long to parse to be pinned.") from None


def _defined_at(source: Source, line: int) -> Location | None:
    """`path:LINE` on the line that names a definition means all of that definition."""
    symbol = source.around(line, line)
    if symbol is None or source.line_of_name(symbol) < line:
        return None
    if len(source.definitions[symbol.name]) > 1:
        return Location(RefKind.LINES, source.path, line=symbol.line, end_line=symbol.end_line)
    return source.find(Location(RefKind.SYMBOL, source.path, symbol.name))
