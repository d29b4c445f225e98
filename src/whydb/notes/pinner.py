"""Make the pins of a note, from the code as it is on disk."""

from collections.abc import Iterable
from functools import cached_property

from whydb.drift import pinning
from whydb.drift.source import Source
from whydb.drift.spots import Spot
from whydb.errors import InputError
from whydb.index.pins import baselines
from whydb.index.pins.revisions import STAGED
from whydb.index.pins.worktree import WorkTree
from whydb.query.reader import Reader
from whydb.query.targets import locate
from whydb.refs import SCHEME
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
        spots = baselines.touched_by(self._tree, changes, "HEAD", STAGED)
        if not spots:
            raise InputError("No change to code is staged. Run `git add` first, or use --pin.")
        if len(spots) > baselines.MOST_PINS:
            self._reader.warn(f"Only {baselines.MOST_PINS} of {len(spots)} changes are pinned.")
        return [self._pin(source, spot) for source, spot in spots[: baselines.MOST_PINS]]

    @cached_property
    def _head(self) -> str:
        checkout = self._reader.checkout
        return (checkout.has_git and checkout.git.head()) or ""

    def _find(self, ref: str) -> tuple[Source, Spot]:
        target = locate(self._reader, ref)
        if target.kind in ("note", "commit"):
            raise InputError(f"{target.ref} is no code. Link to it with --edge relates_to:{ref}.")
        if target.path.startswith(SCHEME):
            raise InputError(f"{target.ref} lies outside the workspace, so it cannot be pinned.")
        name = "" if target.kind == "lines" else target.name
        source, spot = self._on_disk(Spot(target.kind, target.path, name, *target[5:7]))
        if spot.kind == "lines" and spot.line == spot.end_line:
            spot = _defined_at(source, spot.line) or spot
        return source, spot

    def _on_disk(self, wanted: Spot) -> tuple[Source, Spot]:
        source = self._tree.source(wanted.path)
        spot = source and source.spot(wanted)
        if not (source and spot):
            raise InputError(
                f"{wanted.ref} cannot be read from disk. Check the file and try again."
            )
        return source, spot

    def _pin(self, source: Source, spot: Spot) -> Pin:
        try:
            if spot.kind == "lines" and not source.tokens(spot):
                raise InputError(f"{spot.ref} holds nothing but layout. Pin other lines.")
            pin = pinning.describe(source, spot, self._head, self._tree.rarest)
            return pinning.with_lookalikes(pin, source, spot, self._tree)
        except TooSlowError:
            raise InputError(f"{spot.path} takes too long to parse to be pinned.") from None


def _defined_at(source: Source, line: int) -> Spot | None:
    """`path:LINE` on the line that names a definition means all of that definition."""
    symbol = source.around(line, line)
    if symbol is None or source.text.encode().count(b"\n", 0, symbol.name_start) + 1 < line:
        return None
    if len(source.definitions[symbol.name]) > 1:
        return Spot("lines", source.path, "", symbol.line, symbol.end_line)
    return source.spot(Spot("symbol", source.path, symbol.name))
