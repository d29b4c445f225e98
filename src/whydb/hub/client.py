"""Requests to OpenSearch. A reply is whole, or else an error."""

import base64
import json
import ssl
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

from whydb.errors import HubError
from whydb.hub.address import HubAddress

try:
    import opensearchpy
    import urllib3
except ImportError as error:
    raise HubError("The hub needs opensearch-py. Install whydb with its extra `hub`.") from error

Json = dict[str, Any]

BUSY = (429, 502, 503, 504)  # Statuses after which the same request may well succeed.
PAUSES = (0.25, 0.5, 1, 2, 4, 8, 16, 32)  # Seconds.
PAGE = 5000
_QUOTED_CHARACTERS = 200
_NO_WORK = b'{"query": {"match_none": {}}}'


class RefusedError(HubError):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Client:
    """It waits `seconds` for each reply, and `grace` more if the hub is only slow.

    One that `is_patient` backs off while the hub is busy.
    """

    def __init__(
        self, address: HubAddress, *, seconds: float, grace: float = 0, is_patient: bool = False
    ) -> None:
        self.address = address
        self._seconds, self._grace = seconds, grace
        self._is_patient = is_patient
        self._nodes = [_connection(url, address.key) for url in address.urls]

    def close(self) -> None:
        for node in self._nodes:
            node.close()

    def request(
        self, method: str, path: str, body: Json | bytes | None = None, **parameters: str | int
    ) -> Json:
        data = encoded(body) if isinstance(body, dict) else body
        for pause in PAUSES if self._is_patient else ():
            try:
                return self._within_time(method, path, data, parameters)
            except RefusedError as refusal:
                if refusal.status not in BUSY:
                    raise
            time.sleep(pause)
        return self._within_time(method, path, data, parameters)

    def search(self, index: str, body: Json, **parameters: str) -> Json:
        """The `hits` of the reply."""
        return self._whole(self.request("POST", f"/{index}/_search", body, **parameters))

    def search_each(self, index: str, bodies: Sequence[Json]) -> list[Json]:
        lines = b"".join(b"{}\n" + encoded(body) + b"\n" for body in bodies)
        replies = self.request("POST", f"/{index}/_msearch", lines).get("responses")
        if not isinstance(replies, list) or len(replies) != len(bodies):
            raise self.partial("some searches are missing")
        return [self._whole(reply) for reply in replies]

    def scan(self, index: str, body: Json, order: Iterable[str]) -> Iterator[Json]:
        """Every hit. Together, the fields of `order` must tell the documents apart."""
        page = body | {"size": PAGE, "sort": list(order), "track_total_hits": False}
        while True:
            hits = self.search(index, page)["hits"]
            yield from hits
            if len(hits) < PAGE:
                return
            page["search_after"] = hits[-1]["sort"]

    def partial(self, cause: object) -> HubError:
        return HubError(f"The hub gave only a partial reply: {self.quoted(cause)}.")

    def quoted(self, said: object) -> str:
        """What the hub says may repeat the request's headers."""
        text = reason_in(said)
        if key := self.address.key:
            for secret in (
                _authorization(key).partition(" ")[2],
                key,
                key.partition(":")[2] or key,
            ):
                text = text.replace(secret, "…")
        return " ".join(text.split())[:_QUOTED_CHARACTERS].rstrip(".")

    def _whole(self, reply: Json) -> Json:
        shards = reply.get("_shards", {})
        if "error" in reply:
            raise self.partial(reply["error"])
        if shards.get("failed") or shards.get("successful", 0) < shards.get("total", 0):
            raise self.partial(
                f"{shards.get('successful')} of {shards.get('total')} shards answered"
            )
        if reply.get("timed_out") or reply.get("terminated_early"):
            raise self.partial("it ran out of time")
        hits = reply.get("hits")
        if not isinstance(hits, dict) or not isinstance(hits.get("hits"), list):
            raise self.partial("it has no hits")
        return hits

    def _within_time(
        self, method: str, path: str, data: bytes | None, parameters: Mapping[str, str | int]
    ) -> Json:
        reply, waited = self._started(method, path, data, parameters), self._seconds
        wait([reply], self._seconds / 2)
        if not reply.done() and self._is_only_slow(reply):
            waited += self._grace
            wait([reply], self._grace)
        if not reply.done():
            raise HubError(f"The hub gave no reply within {waited:g} s.")
        return reply.result()

    def _is_only_slow(self, reply: Future[Json]) -> bool:
        """Whether it answers a search that takes no work, in the second half of the time."""
        path = f"/{self.address.prefix}-*/_search"
        trivial = self._started("POST", path, _NO_WORK, {}) if self._grace else None
        wait([reply], self._seconds / 2)
        return trivial is not None and trivial.done() and trivial.exception() is None

    def _started(
        self, method: str, path: str, data: bytes | None, parameters: Mapping[str, str | int]
    ) -> Future[Json]:
        """In a thread, since a socket's timeout covers neither a name's lookup nor a trickle."""
        outcome: Future[Json] = Future()

        def send() -> None:
            try:
                outcome.set_result(self._from_any_node(method, path, data, parameters))
            except Exception as error:  # noqa: BLE001 - `result` raises it.
                outcome.set_exception(error)

        Thread(target=send, daemon=True).start()
        return outcome

    def _from_any_node(
        self, method: str, path: str, data: bytes | None, parameters: Mapping[str, str | int]
    ) -> Json:
        timeout = urllib3.Timeout(
            connect=self._seconds / len(self._nodes), read=self._seconds + self._grace + 1
        )
        kind = "x-ndjson" if path.endswith(("_bulk", "_msearch")) else "json"
        options: Json = {"timeout": timeout, "headers": {"content-type": f"application/{kind}"}}
        failures = []
        for node in list(self._nodes):
            try:
                _, _, text = node.perform_request(method, path, parameters, data, **options)
            except opensearchpy.ConnectionError as error:
                failures.append(f"{node.host} ({self.quoted(_cause_of(error))})")
                self._nodes = [*(each for each in self._nodes if each is not node), node]
            except opensearchpy.TransportError as error:
                raise self._refusal(error) from None
            else:
                return _parsed(text)
        raise HubError(f"The hub cannot be reached at {' or '.join(failures)}.")

    def _refusal(self, error: "opensearchpy.TransportError") -> RefusedError:
        status = int(error.status_code)
        if status in (401, 403):
            return RefusedError(f"The hub refused the key, or wants one (HTTP {status}).", status)
        said = self.quoted(error.info or error.error)
        return RefusedError(f"The hub refused a request (HTTP {status}): {said}.", status)


def encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def reason_in(said: object) -> str:
    """The innermost reason in one of OpenSearch's errors."""
    if not isinstance(said, dict):
        return str(said)
    inner = (
        said.get("error") or said.get("caused_by") or next(iter(said.get("root_cause", [])), None)
    )
    return reason_in(inner or said.get("reason") or said.get("type") or json.dumps(said))


def _connection(url: str, key: str) -> "opensearchpy.Urllib3HttpConnection":
    """It follows no redirect, so the code and the key go nowhere else."""
    parts = urlsplit(url)
    is_secure = parts.scheme == "https"
    return opensearchpy.Urllib3HttpConnection(
        host=parts.hostname or "",
        port=parts.port or (443 if is_secure else 80),
        url_prefix=parts.path,
        use_ssl=is_secure,
        ssl_context=ssl.create_default_context() if is_secure else None,
        headers={"authorization": _authorization(key)} if key else {},
    )


def _authorization(key: str) -> str:
    """`user:password`, or a token."""
    return f"Basic {base64.b64encode(key.encode()).decode()}" if ":" in key else f"Bearer {key}"


def _cause_of(error: "opensearchpy.ConnectionError") -> str:
    cause: BaseException = error.info if isinstance(error.info, BaseException) else error
    while cause.__cause__:
        cause = cause.__cause__
    return str(getattr(cause, "strerror", None) or cause)


def _parsed(text: str) -> Json:
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise HubError("The hub's reply is not that of OpenSearch.")
    return reply
