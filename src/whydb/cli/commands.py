"""Make the command of an operation, from its parameters.

A positional parameter is an argument, and a keyword parameter with a `Help` is an option. A list
is an option in the singular that can be repeated: `pins` is `--pin`.
"""

from typing import Any

import click

from whydb import limits
from whydb.arguments import Help
from whydb.cli import options, special
from whydb.cli.invocation import Invocation
from whydb.engine.operations import Operation
from whydb.engine.parameters import Parameter, description_of, parameters_of
from whydb.errors import InputError
from whydb.sources.files.text import decode

_STDIN = "-"
_STDIN_BYTES = 4 * limits.QUERY_CHARACTERS + 4  # Enough to tell that a text is too long.


def command_of(operation: Operation) -> click.Command:
    parameters = [p for p in parameters_of(operation) if p.is_positional or p.help]
    takes_limit = any(each.name == "limit" for each in parameters_of(operation))
    takes_free_text = any(each.help and each.help.free_text for each in parameters)

    def callback(**values: Any) -> int | None:
        invocation = options.take_shared(values)
        given = {each.name: _value(invocation, each, values[each.name]) for each in parameters}
        if takes_limit:
            given["limit"] = invocation.limit
        arguments = {name: value for name, value in given.items() if value is not None}
        return special.RUNNERS.get(operation.name, _run)(invocation, operation, arguments)

    return click.Command(
        name=operation.command.split()[-1],
        help=description_of(operation)
        + ("\n\nWith -, it reads standard input." if takes_free_text else ""),
        params=[
            *map(_argument_or_option, parameters),
            *options.of_every_command(),
            *(options.of_a_read(operation.formats) if operation.formats else ()),
        ],
        callback=callback,
        context_settings={"ignore_unknown_options": takes_free_text},
    )


def _run(invocation: Invocation, operation: Operation, arguments: dict[str, Any]) -> None:
    result = invocation.run(operation, arguments)
    invocation.show(result, operation.page(result))


def _argument_or_option(parameter: Parameter) -> click.Parameter:
    about = parameter.help or Help()
    metavar = about.metavar or "|".join(parameter.choices) or None
    if parameter.is_positional and not about.as_option:
        return _argument(parameter, metavar or parameter.name.upper(), about.free_text)
    flag = about.flag or parameter.name.replace("_", "-")
    if parameter.type is bool:
        flags = f"--{flag}" if parameter.default is False else f"--{flag}/--no-{flag}"
        return click.Option([flags, parameter.name], is_flag=True, default=None, help=about.text)
    text = about.text + (" With -, from standard input." if about.from_stdin else "")
    if parameter.default and not parameter.is_required:
        text += f" Default: {parameter.default}."
    return click.Option(
        [f"--{flag.removesuffix('s') if parameter.is_list else flag}", parameter.name],
        type=parameter.type,
        multiple=parameter.is_list,
        required=parameter.is_required,
        metavar=metavar,
        help=text,
    )


def _argument(parameter: Parameter, metavar: str, is_free_text: bool) -> click.Argument:
    if is_free_text:
        return click.Argument([parameter.name], nargs=-1, metavar=metavar)
    metavar = metavar if parameter.is_required else f"[{metavar}]"
    return click.Argument(
        [parameter.name],
        nargs=-1 if parameter.is_list else 1,
        required=parameter.is_required,
        metavar=f"{metavar}..." if parameter.is_list else metavar,
    )


def _value(invocation: Invocation, parameter: Parameter, value: Any) -> Any:
    about = parameter.help or Help()
    if about.free_text:
        return _free_text(invocation, value)
    if about.from_stdin and value == _STDIN:
        decoded = decode(invocation.console.read_input(_STDIN_BYTES))
        if decoded is None:
            raise InputError(f"Standard input is not text, so it cannot be the {parameter.name}.")
        return decoded.text
    return list(value) if parameter.is_list else value


def _free_text(invocation: Invocation, words: tuple[str, ...]) -> str:
    """Join a command's words. `--word` is text when alone, and a misspelt option among others."""
    ctx = click.get_current_context()
    if words == (_STDIN,):
        data = invocation.console.read_input(_STDIN_BYTES)
        decoded = decode(data)  # On Windows, text may come with CRLF, a BOM or in UTF-16.
        if decoded and not decoded.guessed:
            return decoded.text
        return data.decode("utf-8", "replace")
    if not words:
        if ctx.params["debug"]:  # Only after the command's name can it be the text.
            return "--debug"
        raise click.UsageError("Give some text to look for.", ctx)
    if len(words) > 1 and "--" not in invocation.console.arguments:
        known = [name for parameter in ctx.command.params for name in parameter.opts]
        for word in words:
            if word.startswith("--") and " " not in word:
                raise click.NoSuchOption(word, possibilities=known, ctx=ctx)
    return " ".join(words)
