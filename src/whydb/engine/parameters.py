"""Derive an operation's parameters from its function, and check arguments against them.

The command line, MCP, HTTP and the `Workspace` all get their parameters here.
"""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from whydb.arguments import Help
from whydb.engine.operations import Operation
from whydb.errors import InputError, did_you_mean, one_of
from whydb.render.safe import one_line

Schema = dict[str, Any]

REQUIRED = inspect.Parameter.empty
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


class Parameter(NamedTuple):
    name: str
    type: type  # str, int, float or bool; for a list, that of its items.
    is_list: bool = False
    default: Any = None  # Or REQUIRED.
    is_positional: bool = False
    help: Help | None = None
    annotation: Any = None  # As Python has it, without the `Help`.

    @property
    def is_required(self) -> bool:
        return self.default is REQUIRED

    @property
    def choices(self) -> list[str]:
        return [str(choice) for choice in self.help.choices] if self.help else []

    def schema(self) -> Schema:
        schema: Schema = {"type": _JSON_TYPES[self.type]}
        if self.choices:
            schema["enum"] = self.choices
        if self.is_list:
            schema = {"type": "array", "items": schema}
        if self.help and self.help.text:
            schema["description"] = self.help.text
        return schema


@cache
def parameters_of(operation: Operation) -> tuple[Parameter, ...]:
    _reader_or_session, *own = inspect.signature(operation.load()).parameters.values()
    return tuple(map(_derived, own))


def description_of(operation: Operation) -> str:
    return inspect.getdoc(operation.load()) or ""


def result_of(operation: Operation) -> type:
    result: type = inspect.signature(operation.load()).return_annotation
    return result


def schema_of(parameters: Sequence[Parameter]) -> Schema:
    schema: Schema = {
        "type": "object",
        "properties": {each.name: each.schema() for each in parameters},
    }
    if required := [each.name for each in parameters if each.is_required]:
        schema["required"] = required
    return schema


def checked(name: str, parameters: Sequence[Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments from JSON, without nulls, and with a lone value made a list where one is wanted."""
    known, arguments = {each.name: each for each in parameters}, {}
    for key, value in given.items():
        if key not in known:
            hint = did_you_mean(key, known) or f" It takes: {', '.join(known) or 'none'}."
            raise InputError(f"{name} has no argument {key[:80]!r}.{hint}")
        if value == "" and known[key].choices and known[key].default is None:
            continue  # As a form sends a filter that was left empty.
        if value is not None and known[key].is_list:
            items = value if isinstance(value, list) else [value]
            arguments[key] = [_checked_value(known[key], item) for item in items]
        elif value is not None:
            arguments[key] = _checked_value(known[key], value)
    for each in parameters:
        if each.is_required and each.name not in arguments:
            raise InputError(f"{name} needs the argument {each.name!r}.")
    return arguments


def _derived(parameter: inspect.Parameter) -> Parameter:
    annotation, help_ = parameter.annotation, None
    if get_origin(annotation) is Annotated:
        annotation, help_ = get_args(annotation)
    members = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    main = next(member for member in members if member is not NoneType)
    is_list = get_origin(main) is Sequence
    return Parameter(
        name=parameter.name,
        type=get_args(main)[0] if is_list else main,
        is_list=is_list,
        default=parameter.default,
        is_positional=parameter.kind is not parameter.KEYWORD_ONLY,
        help=help_,
        annotation=annotation,
    )


def _checked_value(parameter: Parameter, value: Any) -> Any:
    accepted = (int, float) if parameter.type is float else (parameter.type,)
    if type(value) not in accepted:
        wanted = _JSON_TYPES[parameter.type]
        raise InputError(
            f"{parameter.name} must be of type {wanted}, not {one_line(ascii(value), 60)}."
        )
    if isinstance(value, str) and value.encode(errors="replace").decode() != value:
        raise InputError(f"{parameter.name} holds half of a surrogate pair, which is not text.")
    return one_of(value, parameter.choices, parameter.name) if parameter.choices else value
