"""Write and manage notes, and report their drift."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from whydb.query.reader import Reader, as_list
from whydb.workspace.core import Core

if TYPE_CHECKING:
    from pathlib import Path

    from whydb.results.notes import Drift, Note, NoteList, SavedNote


class Noting(Core):
    def stamp(
        self,
        title: str,
        *,
        body: str = "",
        kind: str = "decision",
        pins: Iterable[str] = (),
        staged: bool = False,
        anchors: Iterable[str] = (),
        edges: Iterable[str] = (),
        checks: Iterable[str] = (),
        tier: str = "normal",
        private: bool = False,
        allow_secret: bool = False,
    ) -> "SavedNote":
        """Write a note. An edge is `TYPE:REF`; a check is `contains:TEXT` or `absent:TEXT`."""
        from whydb.index.notes import sync_file
        from whydb.notes import stamping

        draft = stamping.Draft(
            *(title, body, kind, tier, as_list(pins), staged),
            *(as_list(anchors), as_list(edges), as_list(checks), private, allow_secret),
        )

        def write() -> "tuple[str, Path, list[str]]":
            with self._reading(True if draft.pins or staged or draft.edges else None) as reader:
                return *stamping.stamp(reader, draft), reader.warnings

        note_id, file, warnings = self._healing(write)

        def take_in() -> "SavedNote":
            with self._writing() as db:
                sync_file(db, self._checkout, str(file))
                reader = Reader(db, self._checkout, self._session.settings(), self._cwd, warnings)
                return self._warned(stamping.saved(reader, note_id, new=True), warnings)

        return self._healing(take_in)

    def notes(
        self, *, kind: str | None = None, status: str = "active", limit: int = 100
    ) -> "NoteList":
        """The newest notes. `status` is active, done, retired, superseded or all."""
        from whydb.query import notes

        self._settle(self._read(notes.unsettled_in_list, kind, status, limit))
        return self._read(notes.note_list, kind, status, limit)

    def edit_note(
        self,
        ref: str,
        *,
        title: str | None = None,
        body: str | None = None,
        kind: str | None = None,
        tier: str | None = None,
        status: str | None = None,
        pins: Iterable[str] = (),
        anchors: Iterable[str] = (),
        edges: Iterable[str] = (),
        checks: Iterable[str] = (),
        drop: Iterable[str] = (),
        allow_secret: bool = False,
    ) -> "SavedNote":
        """Replace the fields that are given, add to the lists, and take `drop` out of them."""
        from whydb.notes import editing

        lists = (as_list(pins), as_list(anchors), as_list(edges), as_list(checks), as_list(drop))
        wanted = editing.Edit(title, body, kind, tier, status, *lists, allow_secret)
        return self._change_note(ref, lambda reader, note: editing.edit(reader, note, wanted))

    def confirm(self, ref: str) -> "SavedNote":
        """Say that one note still holds, and pin it to its code as that is now."""
        from whydb.notes import editing

        return self._change_note(ref, editing.confirm)

    def retire(self, ref: str) -> "SavedNote":
        """Take a note out of the default answers. Its file stays."""
        return self.edit_note(ref, status="retired")

    def done(self, ref: str) -> "SavedNote":
        """Close a task."""
        return self.edit_note(ref, status="done")

    def drift(
        self,
        *,
        check: bool = False,
        since: str | None = None,
        diff: bool = False,
        private: bool = True,
    ) -> "Drift":
        """Every active note with its state, worst first.

        `check` judges the team's note files, tasks aside, and sets `passed`. `since` keeps what the
        change from that revision made stale. `diff` adds what changed, and by which commits.
        """
        from whydb.query.drift import drift
        from whydb.query.notes import unsettled

        if not check:
            self._settle(self._read(unsettled))
        return self._read(drift, check, since, diff, private)

    def _change_note(self, ref: str, change: "Callable[[Reader, Note], Path]") -> "SavedNote":
        """Under the writer's lock, so that of two edits at once neither is lost."""
        from whydb.index.notes import settle, sync_file
        from whydb.notes.stamping import saved
        from whydb.query.notes import find_note, load

        def attempt() -> "SavedNote":
            with self._reading(refresh=True) as current:
                warnings = current.warnings
            with self._writing() as db:
                reader = Reader(db, self._checkout, current.settings, self._cwd, warnings)
                key = find_note(reader, ref)
                settle(db, self._checkout, [key])
                (note,) = load(reader, [key])
                sync_file(db, self._checkout, str(change(reader, note)))
                return self._warned(saved(reader, note.id, new=False), warnings)

        return self._healing(attempt)
