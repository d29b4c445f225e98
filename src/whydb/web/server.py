"""Put the routes together, and serve them on loopback."""

import secrets
import socket
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

import uvicorn
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from whydb.engine.background import BackgroundEngine
from whydb.engine.operations import OPERATIONS
from whydb.errors import CredentialError, InputError, OutdatedError, UnavailableError, WhydbError
from whydb.mcp import server as mcp
from whydb.web import api, openapi, page
from whydb.web.guard import Guard
from whydb.web.mcp_sessions import SessionIds

_SHORTEST_TOKEN = 16
_PAGE_QUESTIONS = (
    "file",
    "folder",
    "margins",
    "definitions",
    "commit",
    "note",
    "queue",
    "references",
    "superseded",
)


def serve(
    engine: BackgroundEngine, *, port: int, compat: bool, announce: Callable[[str], None]
) -> None:
    token = engine.settings().serve.get("token") or secrets.token_urlsafe(24)
    if len(token) < _SHORTEST_TOKEN or not token.isascii():
        raise InputError(f"serve.token must have at least {_SHORTEST_TOKEN} ASCII characters.")
    try:
        listening = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]  # The rest repeats the address.
        raise UnavailableError(f"Cannot use port {port}: {cause}. Give another --port.") from error
    port = listening.getsockname()[1]
    app = Guard(_application(engine, compat), port, token)
    engine.start()
    announce(f"http://127.0.0.1:{port}/?token={quote(token, safe='')}")
    # No access log, since the link holds the token.
    options: dict[str, Any] = {"access_log": False, "ws": "none", "timeout_graceful_shutdown": 1}
    uvicorn.Server(uvicorn.Config(app, log_level="warning", **options)).run([listening])


def _application(engine: BackgroundEngine, compat: bool) -> ASGIApp:
    routes = [
        Route("/", page.document),
        Route(page.STATIC + "{path:path}", page.static_file),
        Route("/page/state", lambda _: JSONResponse(engine.peek("page_state").to_dict())),
        Route("/api/openapi.json", lambda _: JSONResponse(openapi.described())),
    ]
    for name in _PAGE_QUESTIONS:
        answer = partial(api.answer, engine, OPERATIONS[f"page_{name}"])
        routes.append(Route(f"/page/{name}", answer, methods=["GET", "POST"]))
    for operation in api.ROUTED:
        methods = ["POST"] if operation.writes else ["GET", "POST"]
        routes.append(
            Route(f"/api/{operation.name}", partial(api.answer, engine, operation), methods=methods)
        )
    app = mcp.build(engine, compat).streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=api.BODY_BYTES,
        custom_starlette_routes=routes,
    )
    for kind in (WhydbError, HTTPException):
        app.add_exception_handler(kind, _failure)
    return SessionIds(app)


def _failure(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    message = str(error).encode(errors="backslashreplace").decode()
    if isinstance(error, CredentialError):
        return JSONResponse({"error": message, "needs": "allow_secret"}, 400)
    if isinstance(error, OutdatedError):
        return JSONResponse({"error": message}, 409)
    return JSONResponse({"error": message}, 400 if isinstance(error, InputError) else 503)
