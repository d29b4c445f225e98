"""Give one request consistent reads of the index, and the writer's lock."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar

from whydb.config.settings import Settings
from whydb.deferred import deferred
from whydb.errors import InputError, UnavailableError
from whydb.query.shared.reader import Others, Reader
from whydb.session import readers
from whydb.session.connections import (
    LONG_WAIT,
    NO_WAIT,
    Connections,
    VanishedError,
    Wait,
    refuse_if_gone,
)
from whydb.session.context import RequestContext
from whydb.session.updating import Updating
from whydb.sources import checkout as checkouts
from whydb.sources.checkout import Checkout
from whydb.storage import database
from whydb.storage import foreign_pins as stored_foreign_pins
from whydb.storage.connection import DAMAGE, DISK_TROUBLE, Db
from whydb.storage.content import DiskContent
from whydb.storage.gaps import Gaps
from whydb.storage.reader import IndexReader

if TYPE_CHECKING:
    from whydb.index import facts, former_names, memos
    from whydb.index import refresh as refreshing
    from whydb.index.changes import Changes
    from whydb.index.notes import verdicts
    from whydb.index.sharing import others
    from whydb.session import foreign_pins, outages
    from whydb.sources import repositories
    from whydb.sources.files.plans import PlanFilter
    from whydb.sources.repositories import Link
else:
    facts = deferred("whydb.index.facts")
    memos = deferred("whydb.index.memos")
    others = deferred("whydb.index.sharing.others")
    refreshing = deferred("whydb.index.refresh")
    foreign_pins = deferred("whydb.session.foreign_pins")
    repositories = deferred("whydb.sources.repositories")
    outages = deferred("whydb.session.outages")
    former_names = deferred("whydb.index.former_names")
    verdicts = deferred("whydb.index.notes.verdicts")

T = TypeVar("T")

_NOTES_SETTLED_IN_A_READ = 25
_NOTES_IN_A_TRANSACTION = 25


class Session:
    def __init__(
        self, connections: Connections, checkout: Checkout, context: RequestContext
    ) -> None:
        refuse_if_gone(checkout)
        self.context = context
        self.warnings: list[str] = []  # What limits the answer.
        self._is_behind = False  # The index was due an update, and did not get it.
        self._shortfall: str | None = None  # The warning, if the index is behind or unfinished.
        self._connections = connections
        self._checkout = checkout.with_environment(context.environment)
        self.updating = Updating(connections, self._checkout, context)
        self.others_of: Callable[[Reader], Others] | None = None  # What its readers know of them.
        self._inherited: dict[str, Link] = {}
        self.notices = self.updating.notices  # What has happened to the index.

    @property
    def checkout(self) -> Checkout:
        return self.updating.checkout

    def settings(self) -> Settings:
        return self.updating.settings()

    def has_whole_index(self) -> bool:
        """Whether there is an index to answer from, be it up to date or not."""
        with suppress(*DAMAGE, VanishedError), self._connections.borrowed() as db:
            return database.is_whole(db)
        return False

    def require_whole_index(self) -> None:
        """It makes no cache."""
        if not (self.updating.has_index_file() and self.has_whole_index()):
            raise UnavailableError("There is no whole index.")

    def has_or_copies_index(self) -> bool:
        """The same, after a hurried start from another index of the clone, if there is none.

        It makes no cache in vain: a submodule that an agent passes through should not get one.
        """
        if self.checkout.cache.is_dir() and self.has_whole_index():
            return True
        seconds = self.context.update_seconds
        if not (seconds and others.exist(self.checkout)):
            return False
        with suppress(*DAMAGE, UnavailableError):
            with self._connections.borrowed() as db:
                is_foreign = not (database.is_new(db) or database.is_ours(db))
            if not is_foreign:  # To replace that brings notices, which a hook cannot give.
                self.updating.attempt_in_a_hurry(seconds)
        return self.has_whole_index()

    def read(self, answer: Callable[[Reader], T], *, settles_all_notes: bool = False) -> T:
        """Call `answer` on one consistent state, and again if the index had gaps that it met.

        The pins of only the first few notes from commits are worked out, unless all are asked for.
        """

        def attempt() -> T:
            settings, refresh, may_settle = self.settings(), self.context.refresh, True
            while True:
                gaps = Gaps()
                try:
                    result, warnings = self._answer_once(answer, settings, gaps, refresh=refresh)
                except InputError:  # The name that it did not find may be a former one.
                    if not self._find_renames(gaps.former_names):
                        raise
                    continue
                self._keep(gaps)
                notes = list(gaps.notes)[: None if settles_all_notes else _NOTES_SETTLED_IN_A_READ]
                may_settle &= not (self._is_behind and self.context.update_seconds)
                has_settled = may_settle and self._settle(notes)
                if not (self._find_renames(gaps.former_names) or has_settled):
                    self.warnings += warnings + gaps.warnings()
                    return result
                refresh, may_settle = False, False

        return self.surviving_damage(attempt)

    def _answer_once(
        self, answer: Callable[[Reader], T], settings: Settings, gaps: Gaps, *, refresh: bool
    ) -> tuple[T, list[str]]:
        """The answer, and its warnings."""
        with self._snapshot(settings, refresh=refresh) as db:
            reader = self._reader(db, settings, gaps)
            if reader.index.files.has_outages():
                reader.warnings += outages.warnings(reader.index)
            with self._doubting_refusals():
                return answer(reader), reader.warnings

    def read_ahead(self, work: Callable[[Reader], None]) -> None:
        """Call `work` once, on a current index, and keep only its memos."""
        self.require_whole_index()
        settings, gaps = self.settings(), Gaps()
        with self._snapshot(settings, refresh=True) as db:
            if self._is_behind or not database.is_whole(db):
                raise UnavailableError("The index is not current.")
            work(self._reader(db, settings, gaps))
        self._keep(gaps)

    def reader(self, db: Db, gaps: Gaps | None = None) -> Reader:
        return self._reader(db, self.settings(), gaps)

    def _reader(self, db: Db, settings: Settings, gaps: Gaps | None) -> Reader:
        checkout = self.checkout
        reader = readers.make(
            IndexReader(db, gaps),
            DiskContent(checkout.root, settings),
            checkout=checkout,
            settings=settings,
            cwd=self.context.cwd,
            is_behind=self._is_behind,
        )
        reader.others = self.others_of(reader) if self.others_of else None
        return reader

    @contextmanager
    def reading(self, gaps: Gaps) -> Iterator[Reader]:
        """For a read beside another repository's. The caller then has the gaps filled."""
        settings = self.settings()
        with ExitStack() as stack:
            snapshot = partial(self._snapshot, settings, refresh=self.context.refresh)
            db = self.surviving_damage(lambda: stack.enter_context(snapshot()))
            reader = self._reader(db, settings, gaps)
            if reader.index.files.has_outages():
                reader.warnings += outages.warnings(reader.index)
            yield reader

    def fill(self, gaps: Gaps) -> bool:
        """True if notes have got their pins, so that the same read would give more."""
        self._keep(gaps)
        return self._settle(list(gaps.notes)[:_NOTES_SETTLED_IN_A_READ])

    @cached_property
    def links(self) -> "dict[str, Link]":
        """Its own, and those of the workspace from which it was reached."""
        own = repositories.links_of(self._checkout, self.settings())
        here = {name: link for name, link in own.items() if link.folder}
        return own | self._inherited | here

    @cached_property
    def own_name(self) -> str:
        return repositories.own_name(self._checkout, self.settings())

    def of_linked(self, name: str) -> "Session":
        link = self.links.get(name)
        if link is None or link.folder is None or link.absence:
            raise InputError(f"The repository {name} {link.absence if link else 'is not linked'}.")
        checkout = checkouts.at(link.folder, self.context.environment)
        # No server builds its index in the background. A hook builds none at all.
        builds = self.context.update_seconds is None
        context = self.context._replace(cwd=link.folder, notices=(), builds=builds)
        session = Session(self._connections.of_linked(checkout), checkout, context)
        back = repositories.Link(self.own_name, self._checkout.root)
        session._inherited = {back.name: back} | self.links
        return session

    def surviving_damage(self, attempt: Callable[[], T]) -> T:
        """Try once more if the index turns out to be damaged, or is deleted meanwhile."""
        try:
            return attempt()
        except DAMAGE:
            # If this one is sound, another process has rebuilt it, or it was a linked clone's.
            if self.rebuild_if_damaged() or not self.others_of:
                self.notices.append("The index was damaged, and has been rebuilt.")
        except VanishedError:
            pass
        return attempt()

    def catch_up(self) -> None:
        """Bring the index up to date, if anything has changed."""

        def attempt() -> None:
            with self.snapshot(refresh=True):
                pass

        self.surviving_damage(attempt)

    def snapshot(self, *, refresh: bool) -> AbstractContextManager[Db]:
        """One consistent state of the index. Prefer `read`, which also survives damage."""
        return self._snapshot(self.settings(), refresh=refresh)

    @contextmanager
    def snapshot_of_code(self) -> Iterator[Db]:
        """For judging another repository's pins. Its own pins into others may be behind."""
        snapshot = partial(self._own_snapshot, self.settings(), refresh=self.context.refresh)
        with ExitStack() as stack:
            yield self.surviving_damage(lambda: stack.enter_context(snapshot()))

    @contextmanager
    def _snapshot(self, settings: Settings, *, refresh: bool) -> Iterator[Db]:
        with self._own_snapshot(settings, refresh=refresh) as db:
            has_any = stored_foreign_pins.exist(db) and database.is_whole(db)
            if not has_any or foreign_pins.are_current(self, db):
                yield db
                return
        try:
            with self.writing(Wait.at_most(self.context.wait_seconds)) as db:
                foreign_pins.judge(self, db)
        except UnavailableError as error:
            self.warnings.append(f"Pins into other repositories may be out of date. {error}")
        with self._own_snapshot(settings, refresh=False) as db:
            yield db

    @contextmanager
    def _own_snapshot(self, settings: Settings, *, refresh: bool) -> Iterator[Db]:
        with self._connections.borrowed() as db:
            self._warn_of_limits()
            with db.transaction():
                is_whole = database.is_whole(db)
                if is_whole and (not refresh or self.updating.is_quiet(db, settings)):
                    yield db
                    return
                if not is_whole and not self.context.builds:
                    self._shortfall = "The index is still being built, so this answer is partial."
                    self.warnings.append(self._shortfall)
                    yield db if database.is_ours(db) else database.blank()
                    return
            while True:
                warning = self.updating.attempt(db, can_answer_without=is_whole)
                self._is_behind, self._shortfall = warning is not None, warning
                self.warnings += [warning] if warning else []
                with db.transaction():
                    if is_whole := database.is_whole(db):
                        yield db
                        return

    @contextmanager
    def locked(self, wait: Wait = LONG_WAIT) -> Iterator[Db]:
        """The writer's lock. Raises `BusyError` if another holds it for longer than that."""
        with self._connections.borrowed() as db, self._connections.locked(wait):
            yield db

    @contextmanager
    def writing(self, wait: Wait = LONG_WAIT, *, refresh: bool = False) -> Iterator[Db]:
        """The writer's lock, and one transaction on a whole index, refreshed if asked."""
        with self.locked(wait) as db:
            if not database.is_whole(db) or (
                refresh and not self.updating.is_quiet(db, self.settings())
            ):
                self.updating.update(db)
            database.tune_for_writing(db)
            with db.transaction(write=True):
                yield db

    def writing_if_free(self) -> AbstractContextManager[Db]:
        """For what only saves time. It raises `UnavailableError` rather than wait or build."""
        self.require_whole_index()
        return self.writing(NO_WAIT)

    def update(self, *, rebuild: bool, only: "PlanFilter | None") -> "Changes":
        with self.locked() as db:
            return self.updating.update_thoroughly(db, rebuild=rebuild, only=only)

    @contextmanager
    def _doubting_refusals(self) -> Iterator[None]:
        """An index that lacks the latest changes cannot tell that a ref or a path is wrong."""
        try:
            yield
        except InputError as error:
            if self._shortfall:
                raise UnavailableError(f"{error} {self._shortfall} Try again.") from error
            raise

    def rebuild_if_damaged(self) -> bool:
        """False if it is sound, as when another process has replaced it already."""
        self._connections.close()
        with self.locked() as db:
            if is_damaged := not database.is_sound(db):
                refreshing.build_alone(db, self.checkout)
        self._connections.close()
        return is_damaged

    def _settle(self, keys: list[int]) -> bool:
        """Work out the pins of notes from commits. False if none, or the index is busy."""
        has_settled = False
        with suppress(UnavailableError):
            for start in range(0, len(keys), _NOTES_IN_A_TRANSACTION):
                batch = keys[start : start + _NOTES_IN_A_TRANSACTION]
                with self.writing(Wait.at_most(self.context.wait_seconds)) as db:
                    verdicts.settle(db, self.checkout, batch)
                self.context.progress("Pinning", start + len(batch), len(keys))
                has_settled = True
        return has_settled

    def _find_renames(self, commits_by_word: dict[str, set[int]]) -> bool:
        """Search some commits, with no lock held. False if none can be, or the index is busy."""
        if not commits_by_word:
            return False
        with self.snapshot(refresh=False) as db:
            changes = {
                word: former_names.changes_in(db, commit_ids)
                for word, commit_ids in commits_by_word.items()
            }
        with suppress(UnavailableError):
            if searches := former_names.search(self.checkout, changes):
                with self.writing(Wait.at_most(self.context.wait_seconds)) as db:
                    former_names.store(db, searches)
                return True
        return False

    def _keep(self, gaps: Gaps) -> None:
        """Store what a read worked out."""
        if gaps.memos or gaps.facts:
            with suppress(UnavailableError, *DISK_TROUBLE, OSError), self.writing_if_free() as db:
                memos.store(db, gaps.memos.values())
                facts.store(db, gaps.facts.values())

    def _warn_of_limits(self) -> None:
        if self._checkout.git_dir and not self._checkout.has_git:
            self.warnings.append("Git is not on the PATH, so there is no history.")
        if not self._checkout.git_dir and os.path.lexists(self._checkout.root / ".git"):
            self.warnings.append(".git leads to no readable repository, so there is no history.")
        if (cache := self._connections.cache) != self._checkout.cache:
            self.warnings.append(
                f"The cache is read-only or no folder, so the index is in {cache}."
            )
