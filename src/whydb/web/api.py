"""The JSON API: a route for each operation. Only reads take a query string."""

import json
import re
from collections.abc import Sequence
from typing import Any

from anyio.to_thread import run_sync
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from whydb.engine.background import BackgroundEngine
from whydb.engine.operations import PUBLIC, Operation
from whydb.engine.parameters import Parameter, checked, parameters_of
from whydb.errors import InputError

ROUTED = tuple(operation for operation in PUBLIC if operation.has_route)
BODY_BYTES = 1 << 20
_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True)
_BOOLEANS |= dict.fromkeys(("false", "f", "no", "n", "off", "0"), False)


async def answer(engine: BackgroundEngine, operation: Operation, request: Request) -> JSONResponse:
    parameters = parameters_of(operation)
    if request.method == "POST":
        given = await _from_body(request)
    elif operation.writes_with and operation.writes_with in request.query_params:
        raise InputError(f"With {operation.writes_with}, this writes, so it needs POST.")
    else:
        given = _from_query(request, parameters)
    arguments = checked(operation.name, parameters, given)
    return await run_sync(lambda: JSONResponse(engine.run(operation.name, **arguments).to_dict()))


async def _from_body(request: Request) -> dict[str, Any]:
    data = b""
    async for piece in request.stream():
        if len(data := data + piece) > BODY_BYTES:
            raise HTTPException(413, f"The body is larger than {BODY_BYTES >> 20} MiB.")
    try:
        given = json.loads(data or b"{}")
    except (ValueError, RecursionError) as error:
        raise InputError(f"The body is not valid JSON: {error}.") from None
    if not isinstance(given, dict):
        raise InputError("The body must be a JSON object.")
    return given


def _from_query(request: Request, parameters: Sequence[Parameter]) -> dict[str, Any]:
    query = request.query_params
    given: dict[str, Any] = {name: query[name] for name in query if name != "token"}
    for each in parameters:
        if each.name in given:
            given[each.name] = (
                query.getlist(each.name) if each.is_list else _parsed(each, query[each.name])
            )
    return given


def _parsed(parameter: Parameter, text: str) -> Any:
    """What does not parse stays text, for `checked` to refuse."""
    if parameter.type is bool:
        return _BOOLEANS.get(text.lower(), text)
    try:
        return parameter.type(re.sub(r"\.0+$", "", text) if parameter.type is int else text)
    except ValueError:
        return text
