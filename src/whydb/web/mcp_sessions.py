"""Give each MCP client over HTTP a session id, by which its conversation is told from others."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from whydb.mcp.server import SESSION_HEADER


class SessionIds:
    """The SDK's own sessions would refuse a client that has none, or has one from before a restart.

    A handshake is the one request that names neither a session nor a protocol version.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_id(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[SESSION_HEADER] = secrets.token_hex(16)
            await send(message)

        await self._app(scope, receive, send_with_id if _is_handshake(scope) else send)


def _is_handshake(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["path"] != "/mcp":
        return False
    headers = Headers(scope=scope)
    return SESSION_HEADER not in headers and "mcp-protocol-version" not in headers
