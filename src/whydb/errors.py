"""Every deliberate error, and the wording that they share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from whydb.deferred import deferred

if TYPE_CHECKING:
    import difflib
else:
    difflib = deferred("difflib")

Choice = TypeVar("Choice", bound=str)


class WhydbError(Exception):
    """A failure whose message is one line that names the cause and the remedy."""


class InputError(WhydbError):
    """The request, a setting or a note is wrong."""


class OutdatedError(InputError):
    """A note or its code has changed since the view from which the request was made."""


class CredentialError(InputError):
    """A team note seems to hold a key. The same request with `allow_secret` would be taken."""


class UnavailableError(WhydbError):
    """The request is sound, but git, the disk, a package or a model failed."""


class ModelError(UnavailableError):
    """A model cannot be loaded, or an endpoint failed. A search then answers without it."""


class HubError(UnavailableError):
    """The hub is down, refuses, or gave only a part. A read then answers without it."""


class HubMovedError(HubError):
    """A repository was published again while it was read. The read then starts again."""


def did_you_mean(word: str, choices: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence that names the nearest choices, with a leading space; empty if none is near."""
    near = difflib.get_close_matches(word[:200], list(choices), n=3, cutoff=likeness)
    return f" Did you mean {' or '.join(near)}?" if near else ""


def one_of(value: str, choices: Iterable[Choice], what: str) -> Choice:
    """The choice, or the member of an enum, that equals `value`. Any other value is refused."""
    known = list(choices)
    for choice in known:
        if choice == value:
            return choice
    hint = did_you_mean(value, known) or f" Choose from: {', '.join(known)}."
    raise InputError(f"Unknown {what} {value!r}.{hint}")
