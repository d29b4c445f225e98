"""Make the pins of a note, from the code as it is on disk."""

from collections.abc import Iterable
from functools import cached_property

from whydb.drift import pinning
from whydb.drift.source import Source
from whydb.errors import InputError
from whydb.index.pins import baselines
from whydb.index.pins.revisions import STAGED
from whydb.index.pins.worktree import WorkTree
from whydb.query.reader import Reader
from whydb.query.targets import locate
from whydb.refs import SCHEME, Location, RefKind
from whydb.sources.code.syntax import TooSlowError
from whydb.sources.notes.records import Pin


class Pinner:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._tree = reader, WorkTree(reader.db, reader.checkout)

    def named(self, refs: Iterable[str]) -> list[Pin]:
        return [self._pin(*self._find(ref)) for ref in refs]

    def again(self, ref: str) -> Pin:
        """A pin on exactly what a ref in full names."""
        wanted = self._tree.spot_of(ref)
        return self._pin(*self._on_disk(wanted))

    def staged(self) -> list[Pin]:
        """From the staged text: that is what the commit will hold, and the note with it."""
        if not self._reader.checkout.has_git:
            raise InputError("--staged needs a git repository. Name the code with --pin.")
        changes = self._tree.revisions.changes("--cached")
        locations = baselines.touched_by(self._tree, changes, "HEAD", STAGED)
        if not locations:
            raise InputError("No change to code is staged. Run `git add` first, or use --pin.")
        if len(locations) > baselines.MOST_PINS:
            self._reader.warn(f"Only {baselines.MOST_PINS} of {len(locations)} changes are pinned.")
        return [
            self._pin(source, location) for source, location in locations[: baselines.MOST_PINS]
        ]

    @cached_property
    def _head(self) -> str:
        checkout = self._reader.checkout
        return (checkout.has_git and checkout.git.head()) or ""

    def _find(self, ref: str) -> tuple[Source, Location]:
        target = locate(self._reader, ref)
        if target.kind in ("note", "commit"):
            raise InputError(f"{target.ref} is no code. Link to it with --edge relates_to:{ref}.")
        if target.path.startswith(SCHEME):
            raise InputError(f"{target.ref} lies outside the workspace, so it cannot be pinned.")
        name = "" if target.kind is RefKind.LINES else target.name
        source, location = self._on_disk(
            Location(RefKind(target.kind), target.path, name, *target[5:7])
        )
        if location.kind is RefKind.LINES and location.line == location.end_line:
            location = _defined_at(source, location.line) or location
        return source, location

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
    if symbol is None or source.text.encode().count(b"\n", 0, symbol.name_start) + 1 < line:
        return None
    if len(source.definitions[symbol.name]) > 1:
        return Location(RefKind.LINES, source.path, "", symbol.line, symbol.end_line)
    return source.find(Location(RefKind.SYMBOL, source.path, symbol.name))
