"""Models behind a URL: OpenAI's `/embeddings`, and the `/rerank` of llama.cpp and vLLM."""

import json
import math
import time
from collections.abc import Callable, Mapping, Sequence
from http.client import HTTPException
from typing import Any, TypeVar
from urllib import request
from urllib.error import HTTPError
from urllib.parse import urlsplit

from whydb.errors import InputError, ModelError

T = TypeVar("T")

_TRIES = 3
_SECONDS = 20
_LONGEST_PAUSE = 3.0
_CHARACTERS = 1200  # About 300 tokens, which any embedding model's window holds.
_ANSWER_BYTES = 64 << 20


class _NoRedirect(request.HTTPRedirectHandler):
    """The text and the key go to the URL in the settings, and nowhere else."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


class Endpoint:
    def __init__(self, settings: Mapping[str, Any], environment: Mapping[str, str]) -> None:
        self._environment = environment
        self._url, self._settings = str(settings["url"]).rstrip("/"), settings
        if not self._url.startswith(("http://", "https://")):
            raise InputError(f"The url {self._url!r} in the local settings must start with http.")
        self.name = str(settings.get("model", self._url))
        self.identity = f"{self._url} {self.name}"

    def fits(self, text: str) -> bool:
        return len(text.encode(errors="replace")) <= _CHARACTERS

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        def vectors(answer: Any) -> list[list[float]]:
            found = [[_number(x) for x in e["embedding"]] for e in _ordered(answer["data"], texts)]
            if len({*map(len, found)}) != 1 or not found[0]:
                raise ValueError
            return found

        return self._post("embeddings", {"input": list(texts)}, vectors)

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        def logits(answer: Any) -> list[float]:
            found = [
                _number(each["relevance_score"]) for each in _ordered(answer["results"], texts)
            ]
            if all(0 <= each <= 1 for each in found):  # vLLM gives probabilities.
                return [math.log((p + 1e-5) / (1 - p + 1e-5)) for p in found]
            return found

        asked = {"query": query, "documents": list(texts), "top_n": len(texts)}
        return self._post("rerank", asked, logits)

    def _post(self, route: str, body: dict[str, Any], read: Callable[[Any], T]) -> T:
        url = f"{self._url.removesuffix(f'/{route}')}/{route}"
        headers = {"Content-Type": "application/json"}
        if variable := self._settings.get("key_env"):
            if not (key := self._environment.get(variable, "").strip()):
                raise ModelError(f"The key for {url} is missing: set {variable}.")
            headers["Authorization"] = f"Bearer {key}"
        body |= {"model": self._settings["model"]} if "model" in self._settings else {}
        local = urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
        opener = request.build_opener(_NoRedirect, request.ProxyHandler({} if local else None))
        asked = request.Request(url, json.dumps(body).encode(), headers)
        for attempt in range(1, _TRIES + 1):
            pause = 0.2 * attempt
            try:
                with opener.open(asked, timeout=self._settings.get("timeout", _SECONDS)) as answer:
                    return read(json.loads(answer.read(_ANSWER_BYTES)))
            except HTTPError as error:
                cause, wait = f"it answered {error.code}", error.headers.get("Retry-After", "")
                error.close()
                if error.code < 500 and error.code not in (408, 429):
                    break
                pause = min(float(wait), _LONGEST_PAUSE) if wait.isdecimal() else pause
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error))
            except (ValueError, LookupError, TypeError, RecursionError):
                cause = "its answer has the wrong shape"
            time.sleep(pause if attempt < _TRIES else 0)
        raise ModelError(f"{url} failed: {cause}.")


def _ordered(entries: Any, texts: Sequence[str]) -> list[Any]:
    by_index = {entry["index"]: entry for entry in entries}
    return [by_index[index] for index in range(len(texts))]


def _number(value: Any) -> float:
    if not math.isfinite(value):
        raise ValueError
    return float(value)
