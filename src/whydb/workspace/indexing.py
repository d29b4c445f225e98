"""Refresh the index, and report on it."""

from typing import TYPE_CHECKING

from whydb.workspace.core import Core

if TYPE_CHECKING:
    from whydb.results.status import Refreshed, Status


class Indexing(Core):
    def refresh(
        self,
        *,
        deep: bool = False,
        force: bool = False,
        readmes: bool | None = None,
        spec_docs: bool | None = None,
        spec_folder: str | None = None,
    ) -> "Refreshed":
        """Bring the index up to date; `force` builds it anew.

        `deep` adds symbol-level history, which is kept up from then on.
        `readmes` and `spec_docs` switch those sources on or off until they are switched back.
        `spec_folder` rescans only that folder and the READMEs.
        """
        from whydb.query.status import refreshed, spec_scope

        scope = spec_scope(self._checkout, spec_folder) if spec_folder else None
        self._switch_sources(readmes=readmes, spec_docs=spec_docs)

        def attempt() -> "Refreshed":
            changes = self._session.refresh(force and not scope, scope)
            while deep and self._deepen_some():
                pass
            with self._reading(refresh=False) as reader:
                return self._warned(refreshed(reader, changes), reader.warnings)

        return self._healing(attempt)

    def status(self, path: str | None = None) -> "Status":
        """What the index holds and what it could not read; with a path, why that is in or out."""
        from whydb.query.status import status

        return self._read(status, path)

    def _deepen_some(self) -> bool:
        """Read one batch of symbol-level history, with no lock held. False once all is read."""
        from whydb.index import deep
        from whydb.sources.git.history import is_partial

        if is_partial(self._checkout):
            self._session.notices.append("A partial clone lacks what symbol-level history needs.")
            return False
        with self._reading(refresh=False) as reader:
            batch, (done, total) = deep.unread(reader.db), deep.progress(reader.db)
        self._session.manners.progress("Reading history", done if batch else total, total)
        found = deep.read(self._checkout, batch)
        with self._writing() as db:
            deep.store(db, found)
            db.set_meta("deep", True)
        return bool(batch)

    def _ensure_current(self) -> None:
        def attempt() -> None:
            with self._reading(refresh=True):
                pass

        self._healing(attempt)

    def _switch_sources(self, **switches: bool | None) -> None:
        current = self._session.settings().indexing
        for name, wanted in switches.items():
            if wanted is not None and wanted != current.get(name, True):
                with self._editing(local=True) as file:
                    file.set(("index", name), wanted)
