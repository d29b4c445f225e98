"""What every part of the workspace builds on."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from whydb.config.settings import TRACKED
from whydb.errors import UnavailableError
from whydb.index.folder import BusyError
from whydb.index.store import DAMAGE, Db
from whydb.query.reader import Reader
from whydb.sources.checkout import Checkout
from whydb.workspace.session import Manners, Session, VanishedError

if TYPE_CHECKING:
    from whydb.config.editing import SettingsFile

P = ParamSpec("P")
T = TypeVar("T")
_SETTLED_TOGETHER = 25


class Core:
    def __init__(self, checkout: Checkout, cwd: Path, manners: Manners) -> None:
        self._session = Session(checkout, manners)
        self._cwd = cwd

    @property
    def root(self) -> Path:
        """The workspace's folder."""
        return self._checkout.root

    def close(self) -> None:
        """Release the index. A later call opens it again."""
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _checkout(self) -> Checkout:
        return self._session.checkout

    def _is_whole(self) -> bool:
        """Whether there is an index to answer from, be it up to date or not."""
        return self._session.is_whole()

    def _read(
        self, answer: Callable[Concatenate[Reader, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Refresh, and call `answer` on one consistent state. A `Result` gets the warnings."""

        def attempt() -> T:
            with self._reading() as reader:
                standing = list(reader.warnings)
                result = answer(reader, *args, **kwargs)
            settled = self._settle(list(reader.unsettled)[:_SETTLED_TOGETHER])
            while (reader.unread and self._deepen(reader.unread)) or settled:
                settled = False
                with self._reading(refresh=False) as reader:
                    reader.warnings += standing
                    result = answer(reader, *args, **kwargs)
            return self._warned(result, reader.warnings)

        return self._healing(attempt)

    def _settle(self, keys: Sequence[int]) -> bool:
        """Work out the pins of notes from commits. Call it outside any read.

        False if none could be settled, as while another process writes; they then stay `unknown`.
        """
        settled, manners = False, self._session.manners
        with suppress(BusyError, UnavailableError):
            for start in range(0, len(keys), _SETTLED_TOGETHER):
                from whydb.index.notes import settle

                batch = keys[start : start + _SETTLED_TOGETHER]
                with self._writing(manners.patience) as db:
                    settle(db, self._checkout, batch)
                manners.progress("Pinning", start + len(batch), len(keys))
                settled = True
        return settled

    def _deepen(self, paths: Collection[str]) -> bool:
        """Read the symbol-level history of some files. False while another process writes."""
        from whydb.index import deep

        with suppress(UnavailableError), self._writing(self._session.manners.patience) as db:
            deep.store(db, deep.read(self._checkout, deep.unread_of(db, paths)))
            return True
        return False

    @contextmanager
    def _reading(self, refresh: bool | None = None) -> Iterator[Reader]:
        """Prefer `_read`, which also survives a damaged index."""
        settings = self._session.settings()
        wanted = self._session.manners.auto_refresh if refresh is None else refresh
        with self._session.reading(settings, wanted) as (db, warnings):
            yield Reader(db, self._checkout, settings, self._cwd, warnings)

    def _writing(self, patience: float | None = None) -> AbstractContextManager[Db]:
        """Raises `folder.BusyError` after waiting `patience` seconds for another writer."""
        return self._session.writing(patience)

    def _healing(self, attempt: Callable[[], T]) -> T:
        try:
            return attempt()
        except DAMAGE:
            self._session.discard()
        except VanishedError:
            pass
        return attempt()

    def _warned(self, result: T, warnings: list[str]) -> T:
        if not hasattr(result, "warnings"):  # Testing for `Result` would cost a hook its import.
            return result
        notices, self._session.notices = self._session.notices, []
        merged = tuple(dict.fromkeys([*notices, *warnings, *result.warnings]))
        from dataclasses import replace

        answer: Any = result
        return replace(answer, warnings=merged) if merged != result.warnings else result

    @contextmanager
    def _editing(self, local: bool) -> Iterator["SettingsFile"]:
        """Edit the local or the tracked settings, under a lock so that no edit is lost."""
        from whydb.config.editing import SettingsFile
        from whydb.sources.files.disk import replace as replace_file

        path = self._checkout.local_settings if local else self.root / TRACKED
        with self._session.exclusive():
            file = SettingsFile(self.root, path)
            yield file
            if (data := file.changed()) is not None:
                replace_file(path, data)
