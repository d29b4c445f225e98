"""The connections to one workspace's index, which outlive requests."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, NamedTuple

from whydb.errors import UnavailableError
from whydb.sources.checkout import Checkout
from whydb.storage import cache_folder, database
from whydb.storage.connection import DISK_TROUBLE, Db
from whydb.storage.heartbeat import Patience

if TYPE_CHECKING:
    from whydb.session.worker import Worker

_MOST_IDLE = 3  # Each that has written may hold a large cache of pages.


class Wait(NamedTuple):
    """How long to wait for the writer's lock."""

    silent_seconds: float  # While its holder shows no progress.
    most_seconds: float

    @classmethod
    def at_most(cls, seconds: float) -> "Wait":
        return cls(silent_seconds=seconds, most_seconds=seconds)


NO_WAIT = Wait.at_most(0)
# For a request that cannot do without the lock. The holder's work has an end.
LONG_WAIT = Wait(silent_seconds=120, most_seconds=math.inf)


class VanishedError(UnavailableError):
    """The cache was deleted in the middle of a call."""


def refuse_if_gone(checkout: Checkout) -> None:
    """A server outlives its project's folder, and any write would create that folder again."""
    for folder in (checkout.root, checkout.git_dir):
        if folder and not os.path.isdir(folder):
            raise UnavailableError(
                f"{folder} was moved or deleted. Start whydb again where the project is now."
            )


class Connections:
    """Safe to share among threads: each takes a connection of its own."""

    def __init__(self, checkout: Checkout) -> None:
        self.cache = checkout.cache  # It becomes the spare one if that cannot be written to.
        self.worker: Worker | None = None  # In a server.
        self._checkout = checkout
        self._idle: list[Db] = []
        self._by_root = {checkout.root: self}  # Shared with those of the linked repositories.

    def of_linked(self, checkout: Checkout) -> "Connections":
        known = self._by_root.get(checkout.root)
        if known is None or known._checkout.git_dir != checkout.git_dir:
            known = self._by_root[checkout.root] = Connections(checkout)
            known._by_root = self._by_root
        return known

    def close_all(self) -> None:
        """Those of the linked repositories too."""
        for each in list(self._by_root.values()):
            each.close()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def borrowed(self) -> Iterator[Db]:
        db = self._take()
        try:
            yield db
        except DISK_TROUBLE as error:
            replaced = db.was_replaced()
            db.close(True)
            if replaced:
                raise VanishedError("The index was deleted while in use. Try again.") from error
            remedy = "Free some space, or set WHYDB_CACHE_DIR to another disk."
            raise UnavailableError(f"Cannot use {self.cache}: {error}. {remedy}") from error
        except OSError as error:
            kind = VanishedError if db.was_replaced() else UnavailableError
            raise kind(f"Cannot use {error.filename or 'the disk'}: {error.strerror}.") from error
        if len(self._idle) < _MOST_IDLE:
            self._idle.append(db)
        else:
            db.close()

    @contextmanager
    def locked(self, wait: Wait) -> Iterator[None]:
        """The writer's lock. Raises `BusyError` if another holds it for longer than that."""
        patience = Patience(
            self.cache, silent_seconds=wait.silent_seconds, most_seconds=wait.most_seconds
        )
        turn = self.worker.turn(patience) if self.worker else nullcontext()
        with turn, cache_folder.locked_patiently(self.cache, patience.lasts):
            yield

    def _take(self) -> Db:
        try:
            while (db := self._idle.pop()).was_replaced():
                db.close(True)
        except IndexError:
            return self._connect()
        return db

    def _connect(self) -> Db:
        refuse_if_gone(self._checkout)
        try:
            cache_folder.prepare(self.cache)
            return database.connect(self.cache)
        except (*DISK_TROUBLE, OSError) as error:
            spare = self._checkout.spare_cache()
            if self.cache == spare:
                remedy = "Set WHYDB_CACHE_DIR to a folder that can be written to."
                raise UnavailableError(f"Cannot keep an index: {error}. {remedy}") from error
        self.cache = spare
        return self._connect()
