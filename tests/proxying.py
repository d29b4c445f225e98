"""A proxy in front of OpenSearch, through which a test sees and disturbs the traffic."""

import http.client
import json
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit


class Request(NamedTuple):
    method: str
    path: str
    body: bytes
    authorization: str | None

    @property
    def is_bulk(self):
        return self.path.startswith("/_bulk")

    @property
    def is_commit(self):
        """Whether it makes a publish count."""
        return self.method == "PUT" and "/_doc/" in self.path


def send(url, method, path, body=None):
    """The status and the JSON of the reply."""
    with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)) as connection:
        kind = "x-ndjson" if "_bulk" in path or "_msearch" in path else "json"
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {"content-type": f"application/{kind}"})
        reply = connection.getresponse()
        return reply.status, json.loads(reply.read())


class Proxy(ThreadingHTTPServer):
    """Replace `answer` to change what happens to a request."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.answer = self.forward

    def forward(self, request):
        return send(self.upstream, request.method, request.path, request.body)

    def sent(self):
        return b"".join(request.body for request in self.requests).decode()


class _Handler(BaseHTTPRequestHandler):
    def _handle(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = Request(self.command, self.path, body, self.headers.get("authorization"))
        self.server.requests.append(request)
        status, reply = self.server.answer(request)
        with suppress(OSError):  # The client has given up, or was killed.
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PUT = _handle

    def log_message(self, *_):
        pass


@contextmanager
def serving(proxy):
    threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
    with proxy:
        yield proxy
        proxy.shutdown()
