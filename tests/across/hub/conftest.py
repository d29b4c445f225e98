import os
import uuid

import pytest
from proxying import Proxy, send, serving


class Hub:
    """Indexes of the test's own, on a real OpenSearch, behind a proxy."""

    def __init__(self, proxy):
        self.proxy = proxy
        self.prefix = f"test-{uuid.uuid4().hex}"

    def join(self, repo, url=None, timeout=60):
        """A long timeout, so that a busy machine does not pass for a hub that is down."""
        file = repo.root / ".git" / "whydb" / "config.toml"
        file.parent.mkdir(exist_ok=True)
        others = file.read_text().partition("[hub]")[0] if file.exists() else ""
        own = f'[hub]\nurl = "{url or self.proxy.url}"\nindex = "{self.prefix}"\n'
        file.write_text(others + own + (f"timeout = {timeout}\n" if timeout else ""))
        return repo

    def publish(self, repo, **options):
        return self.join(repo).memory.publish(**options)

    def ask(self, method, path, body=None):
        """OpenSearch itself. `path` is what follows the prefix."""
        return send(self.proxy.upstream, method, f"/{self.prefix}{path}", body)[1]

    def count(self):
        self.ask("POST", "-*/_refresh")
        return self.ask("GET", "-*/_count")["count"]


@pytest.fixture
def hub():
    if not (url := os.environ.get("OPENSEARCH_URL")):
        pytest.skip("OPENSEARCH_URL names no OpenSearch.")
    with serving(Proxy(url)) as proxy:
        made = Hub(proxy)
        yield made
        made.ask("DELETE", "-*")
