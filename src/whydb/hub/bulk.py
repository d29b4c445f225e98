"""Send documents in bulk, and check each one's fate."""

import time

from whydb.errors import HubError
from whydb.hub import client as clients
from whydb.hub.client import Client, Json, encoded

_MOST_BYTES = 4 << 20  # In one request, unless a single document is larger.


class Bulk:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._waiting: list[bytes] = []
        self._bytes = 0

    def add(self, index: str, document: Json) -> None:
        """Its address is its id, so to send it twice does no harm."""
        action = {"index": {"_index": index, "_id": document["address"]}}
        self._waiting.append(b"%s\n%s\n" % (encoded(action), encoded(document)))
        self._bytes += len(self._waiting[-1])
        if self._bytes >= _MOST_BYTES:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        pauses = iter(clients.PAUSES)
        while waiting:
            waiting = self._put_off(waiting)
            if not waiting:
                return
            if (pause := next(pauses, None)) is None:
                raise HubError(f"The hub stayed too busy to take {len(waiting):,} document(s).")
            time.sleep(pause)

    def _put_off(self, lines: list[bytes]) -> list[bytes]:
        """Sends them, and returns those for which the hub was too busy."""
        items = self._client.request("POST", "/_bulk", b"".join(lines)).get("items")
        if not isinstance(items, list) or len(items) != len(lines):
            raise self._client.partial("it does not account for every document")
        put_off = []
        for line, item in zip(lines, items, strict=True):
            fate = item.get("index", {})
            if fate.get("status") in clients.BUSY:
                put_off.append(line)
            elif fate.get("status") not in (200, 201):
                raise HubError(f"The hub refused a document: {self._client.quoted(fate)}.")
        return put_off
