"""Let a request in only if it has the token, and comes from this machine's own page or a tool."""

import hmac

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whydb.web import page

_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Guard:
    """There is no cookie, since a browser would send one to every other port of this host.

    The page's own scripts and styles need no token, since they hold nothing of the project.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token.encode()
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        refusal = self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> Response | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if host not in self._hosts:
            return _error(421, f"The Host must be {' or '.join(sorted(self._hosts))}.")
        if origin not in (None, f"http://{host}"):
            return _error(403, "Requests from other sites are refused.")
        given = request.query_params.get("token") or _token_in_header(request)
        path = request.scope["path"]
        if hmac.compare_digest(given.encode(), self._token) or path.startswith(page.STATIC):
            return None
        if path == "/" and "text/html" in request.headers.get("accept", ""):
            return page.expired(request)
        return _error(
            401, "The token is missing or wrong. Use the link that `whydb serve` printed."
        )


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def _token_in_header(request: Request) -> str:
    """HTTP lets the scheme be written in any case. A token without a scheme is taken too."""
    header = request.headers.get("authorization", "")
    scheme, _, token = header.partition(" ")
    return token.lstrip(" ") if scheme.lower() == "bearer" else header
