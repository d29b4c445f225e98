"""Hand out connections to the index, and decide when to wait, to refresh and to rebuild."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from whydb.config import settings as config
from whydb.config.settings import Settings
from whydb.errors import UnavailableError
from whydb.index import folder, store, watch
from whydb.index.changes import Changes, Progress
from whydb.index.store import Db
from whydb.sources.checkout import Checkout

if TYPE_CHECKING:
    from whydb.index.survey import Scope

_STALE = "so this answer may miss the latest changes."


class Manners(NamedTuple):
    """How a door wants its reads to behave."""

    auto_refresh: bool = True
    patience: float = 3.0  # Seconds to wait for another writer, given a state to answer from.
    first_build: bool = True  # Else, with no whole index, answer from what there is and say so.
    progress: Progress = lambda step, done, total: None


class VanishedError(UnavailableError):
    """The cache was deleted in the middle of a call."""


class Session:
    """Safe to share among threads: each call takes a connection of its own."""

    def __init__(self, checkout: Checkout, manners: Manners) -> None:
        self.checkout, self.manners = checkout, manners
        self.notices: list[str] = []  # Said once, with the next answer.
        self._usual_cache = checkout.cache
        self._idle: list[Db] = []

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def settings(self) -> Settings:
        return config.load(self.checkout.root, self.checkout.local_settings)

    def is_whole(self) -> bool:
        with suppress(*store.DAMAGE, VanishedError), self._connection() as db:
            return db.is_whole()
        return False

    @contextmanager
    def reading(self, settings: Settings, refresh: bool) -> Iterator[tuple[Db, list[str]]]:
        """One consistent state of the index, and what limits it."""
        with self._connection() as db:
            warnings = self._standing_warnings()
            with db.transaction():
                whole = db.is_whole()
                if whole and (not refresh or watch.is_quiet(db, self.checkout, settings)):
                    yield db, warnings
                    return
                if not whole and not self.manners.first_build:
                    partial = "The index is still being built, so this answer is partial."
                    yield db if db.is_ours() else store.blank(), [*warnings, partial]
                    return
            while True:
                warnings += self._catch_up(db, settings, whole)
                with db.transaction():
                    if whole := db.is_whole():
                        yield db, warnings
                        return

    @contextmanager
    def exclusive(self, patience: float | None = None) -> Iterator[Db]:
        """The writer's lock."""
        with self._connection() as db, folder.locked(self.checkout.cache, patience):
            yield db

    @contextmanager
    def writing(self, patience: float | None = None) -> Iterator[Db]:
        """The writer's lock, and one transaction on a whole index."""
        with self.exclusive(patience) as db:
            if not db.is_whole():
                self._update(db, self.settings())
            store.tune_for_writing(db)
            with db.transaction(write=True):
                yield db

    def refresh(self, rebuild: bool = False, scope: "Scope | None" = None) -> Changes:
        settings = self.settings()
        with self.exclusive() as db:
            if rebuild:
                store.create(db)
            return self._update(db, settings, scope)

    def discard(self) -> None:
        """Empty a damaged index, unless another process has already replaced it."""
        self.close()
        with self.exclusive() as db:
            try:
                sound = db.column("PRAGMA integrity_check(1)") == ["ok"]
            except store.DAMAGE:
                sound = False
            if not sound:
                store.create(db)
        self.close()
        self.notices.append("The index was damaged, and has been rebuilt.")

    def _catch_up(self, db: Db, settings: Settings, whole: bool) -> list[str]:
        try:
            with folder.locked(self.checkout.cache, self.manners.patience if whole else None):
                self._update(db, settings)
        except folder.BusyError:
            return [f"Another process is updating the index, {_STALE}"]
        except (*store.DISK_TROUBLE, OSError) as error:
            if not whole or db.was_replaced():
                raise
            return [f"The index cannot be updated ({error}), {_STALE}"]
        return []

    def _update(self, db: Db, settings: Settings, scope: "Scope | None" = None) -> Changes:
        from whydb.index.refresh import refresh

        if not db.is_ours():
            if db.value("PRAGMA user_version"):
                reason = "The index came from another version or another place, and was rebuilt."
                self.notices.append(reason)
            store.create(db)
        return refresh(db, self.checkout, settings, self.manners.progress, scope)

    def _standing_warnings(self) -> list[str]:
        warnings = []
        if self.checkout.git_dir and not self.checkout.has_git:
            warnings.append("Git is not on the PATH, so there is no history.")
        if self.checkout.cache != self._usual_cache:
            warnings.append(
                f"The cache is read-only or no folder, so the index is in {self.checkout.cache}."
            )
        return warnings

    @contextmanager
    def _connection(self) -> Iterator[Db]:
        db = self._take()
        try:
            yield db
        except store.DISK_TROUBLE as error:
            replaced = db.was_replaced()
            db.close(True)
            if replaced:
                raise VanishedError("The index was deleted while in use. Try again.") from error
            remedy = "Free some space, or set WHYDB_CACHE_DIR to another disk."
            raise UnavailableError(
                f"Cannot use {self.checkout.cache}: {error}. {remedy}"
            ) from error
        except OSError as error:
            kind = VanishedError if db.was_replaced() else UnavailableError
            raise kind(f"Cannot use {error.filename or 'the disk'}: {error.strerror}.") from error
        self._idle.append(db)

    def _take(self) -> Db:
        try:
            while (db := self._idle.pop()).was_replaced():
                db.close(True)
        except IndexError:
            return self._connect()
        return db

    def _connect(self) -> Db:
        try:
            folder.prepare(self.checkout.cache)
            return store.connect(self.checkout.cache)
        except (*store.DISK_TROUBLE, OSError) as error:
            spare = self.checkout.spare_cache()
            if self.checkout.cache == spare:
                remedy = "Set WHYDB_CACHE_DIR to a folder that can be written to."
                raise UnavailableError(f"Cannot keep an index: {error}. {remedy}") from error
        self.checkout = self.checkout._replace(cache=spare)
        return self._connect()
