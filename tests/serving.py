"""`whydb serve` as a subprocess."""

import http.client
import json
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit


@contextmanager
def serving(repo, port=0):
    """Gives the link."""
    command = [sys.executable, "-m", "whydb", "serve", "--port", str(port), "--json"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.kill()


def ask(link, path, body=None, **headers):
    address = urlsplit(link)
    connection = http.client.HTTPConnection(address.netloc)
    headers = {"Authorization": f"Bearer {address.query.removeprefix('token=')}"} | headers
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        return response.status, json.loads(response.read())
