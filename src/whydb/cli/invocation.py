"""One run of a command: its shared options, its request to the engine, and its output."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from whydb.deferred import deferred
from whydb.engine.engine import Engine
from whydb.engine.operations import Operation
from whydb.progress import Progress, unseen
from whydb.render import page as pages
from whydb.render.page import Page
from whydb.render.safe import one_line, visible
from whydb.results.base import Result
from whydb.session.context import RequestContext
from whydb.sources.checkout import existing_folder

if TYPE_CHECKING:
    from whydb.cli import progress
    from whydb.render import formats
else:
    progress = deferred("whydb.cli.progress")
    formats = deferred("whydb.render.formats")


class Invocation:
    def __init__(self) -> None:
        self.folder = "."
        self.is_global = False
        self.debug = False
        self.format = "text"
        self.limit: int | None = None
        self.budget: int | None = None
        self.refresh = True

    def context(self) -> RequestContext:
        return RequestContext(
            cwd=existing_folder(self.folder), environment=os.environ, refresh=self.refresh
        )

    def engine(self) -> Engine:
        return Engine.find(self.context(), is_global=self.is_global)

    def run(
        self, operation: Operation, arguments: dict[str, Any], engine: Engine | None = None
    ) -> Any:
        engine = engine or self.engine()
        click.get_current_context().call_on_close(engine.close)
        return engine.run(
            operation.name, self.context()._replace(progress=_progress()), **arguments
        )

    def show(self, result: Result, page: Page) -> None:
        """Print a result in the chosen format. `page` is its text form."""
        if self.format == "text":
            self.emit(
                pages.text(page, self.budget or (self.limit and pages.ROOMY)), result.warnings
            )
            return
        write, data = formats.WRITERS[self.format], result.to_dict()
        if self.budget:
            data = formats.within(data, self.budget, write)
        self.emit(write(data), data["warnings"])

    def emit(self, output: str, warnings: Sequence[str]) -> None:
        for warning in warnings:
            click.echo(f"warning: {visible(one_line(warning, 1000))}", err=True)
        try:
            if output:
                click.echo(output)
        except BrokenPipeError:  # The reader has what it wanted, as with `| head`.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _progress() -> Progress:
    if not sys.stderr.isatty():
        return unseen
    bar = progress.Bar()
    click.get_current_context().call_on_close(bar.close)
    return bar
