"""Run the commands and hooks of other processes in this server. See `borrowing`.

A request is declined unless this server would print just what the command itself would.
"""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

import click

from whydb import cli, hooks
from whydb.borrowing.listener import DeclinedError, Listener, Reply, Request
from whydb.cli import lent_environment
from whydb.cli.invocation import Invocation
from whydb.engine.background import BackgroundEngine
from whydb.engine.engine import Engine
from whydb.engine.operations import Operation
from whydb.hooks import advising
from whydb.progress import Progress, unseen
from whydb.session.context import RequestContext


def lent(server: BackgroundEngine) -> AbstractContextManager[None]:
    """While it is open, commands in the server's workspace are answered by it."""

    def is_busy() -> bool:
        server.activity.note_request()  # So that chores pause for the next one.
        return server.activity.is_busy()

    def answer(request: Request) -> AbstractContextManager[Reply]:
        if any(map(_makes_click_print, request.arguments)):
            raise DeclinedError("It would be printed on the server's streams.")
        if request.arguments[:1] == ["hook"]:
            return _answer_hook(server, request)
        return _answer_command(server, request)

    return Listener(server.engine.root, answer=answer, is_busy=is_busy).listening()


@contextmanager
def _answer_hook(server: BackgroundEngine, request: Request) -> Iterator[Reply]:
    environment = lent_environment.for_borrower(request.environment)
    event = request.read_input(hooks.INPUT_BYTES)
    with server.activity.answering():
        advice = advising.reply(
            "".join(request.arguments[1:2]),
            event,
            folder=request.folder,
            client_environment=request.environment,
            environment=environment,
            engine_for=partial(_own_engine, server),
        )
    with advice:
        yield Reply(stdout=advice.output)
        advice.record()


@contextmanager
def _answer_command(server: BackgroundEngine, request: Request) -> Iterator[Reply]:
    """An error ends in a hang-up, and so the command reports it by itself."""
    console = _BorrowersConsole(server, request)
    status = cli.run(Invocation(console))
    yield Reply(stdout=console.stdout, stderr=console.stderr, status=status)


class _BorrowersConsole:
    def __init__(self, server: BackgroundEngine, request: Request) -> None:
        self.arguments = request.arguments
        self.folder = request.folder
        self.environment = lent_environment.for_borrower(request.environment)
        self.stdout = self.stderr = ""
        self._server, self._request = server, request

    def admit(self, operation: Operation | None, arguments: Mapping[str, Any]) -> None:
        if operation is None or operation.writes or operation.writes_with in arguments:
            raise DeclinedError("A write could be done twice, or get past a sandbox.")
        settings = self._server.settings()
        lent_environment.require_same_hub(self._request.environment, settings)
        if operation.name == "search":
            semantic = arguments.get("semantic", settings.semantic.get("enabled"))
            if semantic or arguments.get("rerank", settings.rerank.get("enabled")):
                lent_environment.require_same_for_models(self._request.environment, settings)
        # The work begins only here: a wait for the command's input keeps no one else away.
        click.get_current_context().with_resource(self._server.activity.answering())

    def engine(self, context: RequestContext, *, is_global: bool) -> Engine:
        engine = _own_engine(self._server, context, is_global=is_global)
        if not engine.has_whole_index(context):
            raise DeclinedError("The command can show the progress of a first build.")
        return engine

    def progress(self) -> Progress:
        return unseen

    def read_input(self, most: int) -> bytes:
        return self._request.read_input(most)

    def print(self, text: str) -> None:
        self.stdout += f"{text}\n"

    def print_error(self, text: str) -> None:
        self.stderr += f"{text}\n"


def _own_engine(
    server: BackgroundEngine, context: RequestContext, *, is_global: bool = False
) -> Engine:
    if not server.engine.is_for(context, is_global=is_global):
        raise DeclinedError("It is for another workspace or cache.")
    return server.engine


def _makes_click_print(word: str) -> bool:
    if word.startswith("--"):
        return word in ("--debug", "--help", "--version")
    return word.startswith("-") and "h" in word  # `-h` can stand among other letters.
