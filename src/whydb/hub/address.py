"""Where the hub is. Only local settings and the environment say so."""

import ipaddress
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from whydb.config.settings import HUB_KEY_VARIABLE, HUB_URL_VARIABLE
from whydb.errors import InputError


@dataclass(frozen=True, kw_only=True)
class HubAddress:
    urls: tuple[str, ...]  # Of its nodes. The next is tried where one does not answer.
    prefix: str  # Of the names of its indexes.
    key: str = field(repr=False)
    seconds: int | None  # How long a read waits for one reply, if the settings say.


def is_named(settings: Mapping[str, Any], environment: Mapping[str, str]) -> bool:
    return bool(environment.get(HUB_URL_VARIABLE, "").strip() or settings.get("url"))


def of(settings: Mapping[str, Any], environment: Mapping[str, str]) -> HubAddress:
    """`settings` is the table [hub]. The environment's address wins over it."""
    urls = environment.get(HUB_URL_VARIABLE, "").replace(",", " ").split() or settings.get("url")
    if not urls:
        raise InputError(
            f"No hub is named. Set {HUB_URL_VARIABLE}, or [hub] url in the local settings."
        )
    variable = settings.get("key_env", HUB_KEY_VARIABLE)
    key = (environment.get(variable) or environment.get(HUB_KEY_VARIABLE) or "").strip()
    if "key_env" in settings and not key:
        # A key may have been written in the place of its variable's name, so that is not shown.
        raise InputError("The variable that hub.key_env names is not set.")
    if not (key.isascii() and key.isprintable()):
        raise InputError("The hub's key holds a character that HTTP cannot carry.")
    prefix = settings.get("index", "whydb")
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,100}", prefix):
        raise InputError(f"hub.index takes small letters, digits, _ and -, unlike {prefix!r}.")
    return HubAddress(
        urls=tuple(_checked(url, has_key=bool(key)) for url in urls),
        prefix=prefix,
        key=key,
        seconds=settings.get("timeout"),
    )


def _checked(url: str, *, has_key: bool) -> str:
    """No message repeats the URL, which may hold a password."""
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if "@" in url or "?" in url:
        raise InputError(
            f"The hub's URL cannot hold a user, a password or a query. Use {HUB_KEY_VARIABLE}."
        )
    if not is_sound:
        raise InputError("The hub's URL must be like https://host:9200.")
    if has_key and parts.scheme == "http" and not _is_loopback(parts.hostname or ""):
        raise InputError("The hub's key is sent only over https, or to this machine.")
    return url.rstrip("/")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
