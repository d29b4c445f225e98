"""The door for the command line: its commands, and how it ends."""

import os
import sys
from typing import Any, NoReturn

import click

from whydb.cli.commands import command_of
from whydb.cli.console import OwnConsole
from whydb.cli.invocation import Invocation
from whydb.deferred import load
from whydb.engine.operations import PUBLIC
from whydb.errors import InputError, WhydbError, did_you_mean

_OPERATIONS = {operation.command: operation for operation in PUBLIC}
_GROUPS = {
    "note": "List, edit, confirm, retire and close notes.",
    "context": "Describe folders. Every hit below one inherits its description.",
    "collection": "Name folders, here or elsewhere, to search together or apart.",
    "repo": "Link other repositories, and list those that are known.",
}
_DOORS = ("init", "setup", "mcp", "hook", "serve")  # In `cli.doors`.


class _LazyGroup(click.Group):
    """Makes only the command that runs, so that only its operation is imported."""

    def __init__(self, *arguments: Any, prefix: str = "", **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._prefix = prefix

    def list_commands(self, ctx: click.Context) -> list[str]:
        below = (each for each in (*_OPERATIONS, *_DOORS) if each.startswith(self._prefix))
        return list(dict.fromkeys(each.removeprefix(self._prefix).split()[0] for each in below))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        known, words = self.list_commands(ctx), self._prefix + cmd_name
        if cmd_name not in known:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"Unknown command {cmd_name!r}.{did_you_mean(cmd_name, known)}")
        if words in _OPERATIONS:
            return command_of(_OPERATIONS[words])
        if words in _DOORS:
            if ctx.obj:  # The shell's completion has none.
                ctx.obj.console.admit(None, {})
            command: click.Command = load(f"whydb.cli.doors:{words}")
            return command
        return _LazyGroup(cmd_name, prefix=f"{words} ", help=_GROUPS.get(words))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folder", metavar="DIR", default=".", help="Run as if started in DIR.")
@click.option("--global", "is_global", is_flag=True, help="Use your own workspace.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--debug", is_flag=True, help="Show a traceback with an error.")
@click.version_option(package_name="whydb", message="whydb %(version)s")
@click.pass_context
def whydb(ctx: click.Context, folder: str, is_global: bool, as_json: bool, debug: bool) -> None:
    """A project's memory: where code is, why it is so, what breaks, and what is still open."""
    invocation: Invocation = ctx.obj
    invocation.folder, invocation.is_global, invocation.debug = folder, is_global, debug
    invocation.format = "json" if as_json else "text"


def main() -> NoReturn:
    """Exit 0 when done, 1 when a check failed, 2 on bad input, 3 when the environment failed."""
    invocation = Invocation(OwnConsole())
    try:
        status = run(invocation)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 2
    except click.UsageError as error:
        where = error.ctx.command_path if error.ctx else "whydb"
        invocation.fail(f"{error.format_message()} See `{where} --help`.")
        status = 2
    except click.Abort:
        status = 130
    except Exception as error:  # noqa: BLE001 - the last resort, which keeps exit 1 for checks.
        if invocation.debug:
            sys.excepthook(type(error), error, error.__traceback__)
        invocation.fail(_explained(error))
        status = 2 if isinstance(error, InputError) else 3
    sys.exit(status)


def run(invocation: Invocation) -> int:
    """Run the command that the console's arguments name. Returns its exit status, or raises."""
    # Left to fetch the arguments itself, click on Windows would expand `$TOKEN` in a note's text.
    status = whydb.main(
        invocation.console.arguments, prog_name="whydb", standalone_mode=False, obj=invocation
    )
    return status if isinstance(status, int) else 0


def _explained(error: Exception) -> str:
    if isinstance(error, WhydbError):
        return str(error)
    if isinstance(error, OSError):
        where = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str) else ""
        return f"{where}{error.strerror or error}."
    return f"Unexpected {type(error).__name__}: {error}. Run again with --debug, and report it."
