"""The environment in which a server does the work of a command that borrows it.

It is the server's own, with the command's variables for whydb. So a command in a sandbox cannot
choose a program or a library that the server runs. Where that would change the answer, the request
is declined.
"""

import os
from collections.abc import Iterable, Mapping

from whydb.borrowing.listener import DeclinedError
from whydb.config.settings import HUB_KEY_VARIABLE, HUB_URL_VARIABLE, Settings
from whydb.sources.git import user_settings
from whydb.sources.git.command import on_the_path

Environment = Mapping[str, str]

_OWN_PREFIXES = ("WHYDB_", "SPECKIT_")
_FOLDER_VARIABLES = ("WHYDB_CACHE_DIR", "WHYDB_HOME")
_HOME_VARIABLES = ("HOME", "XDG_DATA_HOME")
_MODEL_PREFIXES = ("HF_", "SENTENCE_TRANSFORMERS_", "SSL_CERT_", "XDG_CACHE_HOME")


def for_borrower(theirs: Environment) -> Environment:
    ours = dict(os.environ)
    _require_equal(_HOME_VARIABLES, theirs)
    if any(theirs.get(name) and not os.path.isabs(theirs[name]) for name in _FOLDER_VARIABLES):
        raise DeclinedError("A relative folder would count from the server's.")
    if not _is_same_git(ours, theirs):
        raise DeclinedError("The command has another git, or other settings for it.")
    merged = {name: value for name, value in ours.items() if not name.startswith(_OWN_PREFIXES)}
    merged |= {name: value for name, value in theirs.items() if name.startswith(_OWN_PREFIXES)}
    return merged


def require_same_for_models(theirs: Environment, settings: Settings) -> None:
    names = [
        name
        for name in {*theirs, *os.environ}
        if name.startswith(_MODEL_PREFIXES) or name.upper().endswith("_PROXY")
    ]
    names += [each["key_env"] for each in (settings.semantic, settings.rerank) if "key_env" in each]
    _require_equal(names, theirs)


def require_same_hub(theirs: Environment, settings: Settings) -> None:
    """A command in a sandbox must not choose where the server connects, or borrow its key."""
    names = [HUB_URL_VARIABLE, HUB_KEY_VARIABLE]
    if settings.hub or theirs.get(HUB_URL_VARIABLE):
        names += [settings.hub.get("key_env", HUB_KEY_VARIABLE), "SSL_CERT_FILE", "SSL_CERT_DIR"]
    _require_equal(names, theirs)


def _require_equal(names: Iterable[str], theirs: Environment) -> None:
    for name in names:
        if theirs.get(name) != os.environ.get(name):
            raise DeclinedError(f"The command has another {name}.")


def _is_same_git(ours: Environment, theirs: Environment) -> bool:
    if user_settings.in_force(ours) != user_settings.in_force(theirs):
        return False
    our_git, their_git = on_the_path(ours), on_the_path(theirs)
    return our_git == their_git or bool(
        our_git and their_git and os.path.samefile(our_git, their_git)
    )
