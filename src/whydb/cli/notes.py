"""`stamp`, `note` and `drift`."""

import sys
from pathlib import Path
from typing import Any

import click

from whydb import limits
from whydb.cli.options import Function, Invocation, everywhere, reading
from whydb.errors import InputError
from whydb.kinds import EdgeType, NoteKind, NoteStatus
from whydb.render import notes as render
from whydb.sources.checkout import git_dir_of
from whydb.sources.files.text import decode

_ID = click.argument("ref", metavar="ID")


def _body(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    if text != "-":
        return text
    decoded = decode(sys.stdin.buffer.read(4 * limits.QUERY_CHARACTERS + 4))
    if decoded is None:
        raise InputError("Standard input is not text, so it cannot be the body.")
    return decoded.text


def _fields(function: Function) -> Function:
    """The options that `stamp` and `note edit` share."""

    def repeated(flag: str, metavar: str, text: str) -> Any:
        return click.option(f"--{flag}", f"{flag}s", multiple=True, metavar=metavar, help=text)

    options = (
        click.option("--body", metavar="TEXT", callback=_body, help="The reasons; - reads stdin."),
        click.option("--kind", metavar="KIND", help=f"One of {', '.join(NoteKind)}."),
        repeated("pin", "REF", "Code that it is about: a symbol, lines, a section or a file."),
        repeated("anchor", "TERM", "A rare term by which it should be found."),
        repeated("edge", "TYPE:REF", f"A link. Types: {', '.join(EdgeType)}."),
        repeated("check", "CHECK", "contains:TEXT or absent:TEXT, of the pinned code."),
        click.option("--tier", metavar="TIER", help="critical, important, normal or temporary."),
        click.option("--allow-secret", is_flag=True, help="Keep text that looks like a key."),
    )
    for option in reversed(options):
        function = option(function)
    return function


@click.command()
@click.argument("title")
@_fields
@click.option("--staged", is_flag=True, help="Pin the symbols that are about to be committed.")
@click.option("--private", is_flag=True, help="Keep it where git cannot take it.")
@everywhere
def stamp(run: Invocation, title: str, **options: Any) -> None:
    """Write down a decision, a lesson, a task or a rule."""
    given = {key: value for key, value in options.items() if value is not None}
    run.show(run.open().stamp(title, **given), render.saved)


@click.group()
def note() -> None:
    """List, edit, confirm, retire and close notes."""


@note.command("list")
@click.option("--kind", metavar="KIND", help=f"Only one of {', '.join(NoteKind)}.")
@click.option("--status", default="active", help=f"{', '.join(NoteStatus)} or all.")
@reading()
def list_notes(run: Invocation, kind: str | None, status: str) -> None:
    """List notes, the newest first."""
    limit = run.chosen_limit or 100
    run.show(run.open().notes(kind=kind, status=status, limit=limit), render.note_list)


@note.command()
@_ID
@click.option("--title", metavar="TEXT", help="A new title.")
@_fields
@click.option(
    "--drop", multiple=True, metavar="ITEM", help="Take out a pin, anchor, edge or check."
)
@click.option("--status", metavar="STATUS", help="active, done or retired.")
@everywhere
def edit(run: Invocation, ref: str, **options: Any) -> None:
    """Change a note. Pins, anchors, edges and checks are added to those that it has."""
    run.show(run.open().edit_note(ref, **options), render.saved)


@note.command()
@_ID
@everywhere
def confirm(run: Invocation, ref: str) -> None:
    """Say that a note still holds, and pin it to its code as that is now."""
    run.show(run.open().confirm(ref), render.saved)


@note.command()
@_ID
@everywhere
def retire(run: Invocation, ref: str) -> None:
    """Take a note out of the default answers. Its file stays."""
    run.show(run.open().retire(ref), render.saved)


@note.command()
@_ID
@everywhere
def done(run: Invocation, ref: str) -> None:
    """Close a task."""
    run.show(run.open().done(ref), render.saved)


@click.command()
@click.option("--check", is_flag=True, help="Exit 1 if a team note is stale or does not parse.")
@click.option("--since", metavar="REV", help="Only what the change from REV made stale.")
@click.option("--diff", is_flag=True, help="Show what changed, and which commits did it.")
@reading("text", "json", "github")
def drift(run: Invocation, check: bool, since: str | None, diff: bool) -> int:
    """Show the notes whose code no longer says what it said."""
    memory, public = run.open(), run.format == "github"
    found = memory.drift(check=check, since=since, diff=diff, private=not public)
    if public:
        run.emit(render.annotations(found, _below_repository(memory.root)), list(found.warnings))
    else:
        run.show(found, lambda result: render.drift(result, run.chosen_limit))
    return int(found.passed is False)


def _below_repository(root: Path) -> str:
    top = next((folder for folder in (root, *root.parents) if git_dir_of(folder)), root)
    return "".join(f"{part}/" for part in root.relative_to(top).parts)
