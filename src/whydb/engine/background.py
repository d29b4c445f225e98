"""An engine for a server: it builds and follows the index, and does chores while idle."""

import sys
from typing import Any

from whydb.config.settings import Settings
from whydb.engine.chores import Chores
from whydb.engine.engine import Engine
from whydb.engine.operations import OPERATIONS
from whydb.errors import WhydbError
from whydb.session import hurry
from whydb.session.activity import Activity
from whydb.session.context import RequestContext
from whydb.session.worker import Worker

_BUILD_WAIT = 5.0  # Seconds for which a read waits for a build, before it answers in part.
# Seconds. A request lets go of the interpreter at each statement of SQL, and would then wait for a
# chore for Python's usual 5 ms.
_SWITCH_INTERVAL = 0.0005


class BackgroundEngine:
    """`context` is that of the command that started the server. Each request gets a copy."""

    def __init__(self, engine: Engine, context: RequestContext) -> None:
        self.engine, self._context = engine, context
        self.activity = Activity()
        self._chores = Chores(engine, context, self.activity, self._keep_notices)
        self._worker: Worker | None = None
        self._notices: list[str] = []  # From work in the background, for the next answer.

    def settings(self) -> Settings:
        return self.engine.settings()

    def start(self) -> None:
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self._worker = self.engine.start_worker(self._context, self.activity)
        abandoned_update = hurry.AbandonedUpdate(self.engine.cache, self._build)
        self._worker.duties += [abandoned_update, self._chores]
        self._worker.ask(self._build, wait_seconds=0)

    def run(self, name: str, /, **arguments: Any) -> Any:
        """A write waits for the whole index. A read does not, and says so if it is partial."""
        with self.activity.answering():
            return self._run(name, arguments)

    def peek(self, name: str) -> Any:
        """For a read that comes by the clock. Chores go on, and notices wait for a real request."""
        with self.activity.working():
            answer, notices = self.engine.peek(name, self._context._replace(builds=False))
        self._keep_notices(notices)
        return answer

    def _run(self, name: str, arguments: dict[str, Any]) -> Any:
        writes = OPERATIONS[name].writes
        if self._worker and not (writes or self.engine.has_whole_index(self._context)):
            self._worker.ask(self._build, _BUILD_WAIT)
        notices, self._notices = self._notices, []
        try:
            return self.engine.run(
                name, self._context._replace(builds=writes, notices=notices), **arguments
            )
        except WhydbError:
            self._keep_notices(notices)  # They wait for the next answer.
            raise

    def _build(self) -> None:
        try:
            with self.activity.working():
                self._keep_notices(self.engine.catch_up(self._context))
        except Exception as error:  # noqa: BLE001 - the next call meets it, and reports it.
            print(f"whydb: {error!a}", file=sys.stderr)
        else:
            self._chores.start_pass()

    def _keep_notices(self, notices: list[str]) -> None:
        self._notices += notices
