"""`init`, `index`, `embed` and `status`."""

import os
from dataclasses import replace
from typing import Any

import click

from whydb.cli.options import Invocation, everywhere, reading
from whydb.render import status as render
from whydb.sources.checkout import existing_folder, refuse_if_vast
from whydb.workspace import found


@click.command()
@click.argument("folder", metavar="[DIR]", required=False)
@everywhere
def init(run: Invocation, folder: str | None) -> None:
    """Make a folder a workspace, and index it.

    A git repository needs this only for a settings file to start from.
    """
    if run.is_global:
        run.show(run.open().status(), render.status)
        return
    if folder is None:
        refuse_if_vast(existing_folder(run.folder))
    with found(os.path.join(run.folder, folder or ""), run.manners()) as workspace:
        run.show(workspace.status(), render.status)


@click.command()
@click.option("--force", is_flag=True, help="Build the index anew.")
@click.option("--deep", is_flag=True, help="Add symbol-level history, and keep it up.")
@click.option("--readmes/--no-readmes", default=None, help="Index READMEs, from now on.")
@click.option("--spec-docs/--no-spec-docs", default=None, help="Index specs, from now on.")
@click.option("--spec-folder", metavar="ID", help="Rescan only this folder, and READMEs.")
@everywhere
def index(run: Invocation, **options: Any) -> None:
    """Bring the index up to date. Every read does this by itself."""
    run.show(run.open().refresh(**options), render.refreshed)


@click.command()
@everywhere
def embed(run: Invocation) -> None:
    """Embed documents, notes and code, for search --semantic. It can be resumed."""
    run.show(run.open().embed(), render.embedded)


@click.command()
@click.argument("path", required=False)
@reading("text", "json")
def status(run: Invocation, path: str | None) -> None:
    """Show what is indexed and what could not be read, or why PATH is in or out."""
    result = run.open().status(path)
    if run.chosen_limit:
        totals = {"problems": len(result.problems)}
        result = replace(result, problems=result.problems[: run.chosen_limit], totals=totals)
    run.show(result, render.status)
