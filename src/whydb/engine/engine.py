"""Run operations on one workspace."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whydb.config import settings as config
from whydb.config.settings import Settings
from whydb.deferred import deferred
from whydb.engine.operations import OPERATIONS
from whydb.errors import InputError
from whydb.query.shared.reader import Reader
from whydb.session.connections import Connections
from whydb.session.context import RequestContext
from whydb.session.session import Session
from whydb.sources import checkout as checkouts
from whydb.sources.checkout import Checkout

if TYPE_CHECKING:
    from whydb.config import editing
    from whydb.engine import routing
    from whydb.results import base as results
    from whydb.session import worker as workers
    from whydb.session.activity import Activity
else:
    editing = deferred("whydb.config.editing")
    routing = deferred("whydb.engine.routing")
    results = deferred("whydb.results.base")
    workers = deferred("whydb.session.worker")


class Engine:
    """It keeps connections open, and nothing of any request. Threads may share it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._connections = Connections(checkout)

    @classmethod
    def find(cls, context: RequestContext, *, is_global: bool = False) -> "Engine":
        """The engine for the workspace at or above the request's folder, or for the user's own."""
        return cls(_checkout_of(context, is_global=is_global))

    @classmethod
    def create(cls, context: RequestContext) -> "Engine":
        """Make the request's folder a workspace, with a settings file to start from."""
        editing.write_template(context.cwd)
        return cls(checkouts.at(context.cwd, context.environment))

    @property
    def root(self) -> Path:
        return self._checkout.root

    @property
    def cache(self) -> Path:
        return self._connections.cache

    def is_for(self, context: RequestContext, *, is_global: bool = False) -> bool:
        """Whether `find` would give an engine with the same workspace, notes and cache."""
        found = _checkout_of(context, is_global=is_global)
        return found == self._checkout.with_environment(context.environment)

    def settings(self) -> Settings:
        return config.load(self.root, self._checkout.local_settings)

    def run(self, name: str, context: RequestContext, /, **arguments: Any) -> Any:
        """What the operation returns. A `Result` gets the warnings of the request."""
        operation, session = OPERATIONS[name], self._session(context)
        if operation.knows_others and _has_others(session):
            result = routing.run(operation, session, arguments)
        else:
            result = operation.run_in(session, arguments)
        if not hasattr(result, "warnings"):  # Testing for `Result` would cost a hook its import.
            return result
        return results.with_warnings(result, session.notices + session.warnings)

    def peek(self, name: str, context: RequestContext) -> tuple[Any, list[str]]:
        """The answer to a question without arguments, and apart from it the notices."""
        session = self._session(context)
        return session.read(OPERATIONS[name].load()), session.notices

    def catch_up(self, context: RequestContext) -> list[str]:
        """Bring the index up to date. The caller passes the notices on to its next request."""
        session = self._session(context)
        session.catch_up()
        return session.notices

    def has_whole_index(self, context: RequestContext) -> bool:
        return self._session(context).has_whole_index()

    def has_or_copies_index(self, context: RequestContext) -> bool:
        return self._session(context).has_or_copies_index()

    def start_worker(self, context: RequestContext, activity: "Activity") -> "workers.Worker":
        """For a server: start the thread that updates the index in the background."""
        self._connections.worker = workers.Worker(
            self._checkout,
            activity,
            follow_changes=lambda: self._session(context).updating.follow_changes(),
        )
        return self._connections.worker

    def warm_up(self, context: RequestContext) -> None:
        """For a server: load the parsers before the first edit."""
        self._session(context).updating.warm_up()

    def read_ahead(self, context: RequestContext, work: Callable[[Reader], None]) -> list[str]:
        """For a server: read for later requests. The caller passes the notices on to the next."""
        session = self._session(context)
        session.read_ahead(work)
        return session.notices

    def close(self) -> None:
        if self._connections.worker:
            self._connections.worker.stop()
        self._connections.close_all()

    def _session(self, context: RequestContext) -> Session:
        return Session(self._connections, self._checkout, context)


def _has_others(session: Session) -> bool:
    settings, checkout = session.settings(), session.checkout
    has_hub = settings.hub or checkout.environment.get(config.HUB_URL_VARIABLE)
    return bool(settings.repositories or checkout.clones_in or has_hub)


def _checkout_of(context: RequestContext, *, is_global: bool) -> Checkout:
    if is_global:
        return checkouts.of_user(context.environment)
    try:
        return checkouts.find(context.cwd, context.environment)
    except InputError:
        if of_clones := checkouts.of_clones(context.cwd, context.environment):
            return of_clones
        raise
