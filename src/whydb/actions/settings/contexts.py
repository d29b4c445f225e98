"""Add and remove contexts."""

from whydb.actions.settings.files import editing, rename_entries
from whydb.arguments import check_text
from whydb.config.contexts import prefix_of
from whydb.errors import InputError, did_you_mean
from whydb.query.settings.answer import context_key, contexts
from whydb.query.settings.result import Contexts
from whydb.refs import split_address
from whydb.session.session import Session


def add_context(session: Session, path: str, text: str) -> Contexts:
    """Describe a folder, a file, whydb://COLLECTION, or with / everything.

    The text takes the place of any older one for that path.
    """
    if not text.strip():
        raise InputError("The context is empty. To take one away, use `context remove`.")
    key = session.read(lambda reader: context_key(reader, path))
    set_context(session, key, check_text(text, "context"))
    return session.read(contexts)


def remove_context(session: Session, path: str) -> Contexts:
    """Remove the context of a path."""
    keys = keys_like(session, path)
    keys = keys or keys_like(session, session.read(lambda reader: context_key(reader, path)))
    if not keys:
        hint = did_you_mean(path, session.settings().contexts)
        raise InputError(f"{path} has no context of its own.{hint}")
    rename_entries(session, "contexts", dict.fromkeys(keys))
    return session.read(contexts)


def keys_like(session: Session, key: str) -> list[str]:
    """The keys in the settings that name the same path, however they spell it."""
    settings = session.settings()
    return [k for k in settings.contexts if prefix_of(settings, k) == prefix_of(settings, key)]


def set_context(session: Session, key: str, text: str) -> None:
    """It goes to the tracked settings, unless it or its collection is in the local ones."""
    key = next(iter(keys_like(session, key)), key)
    name, _ = split_address(key) or ("", "")
    collection = session.settings().collections.get(name)
    with editing(session, local=True) as file:
        if key in file.values.get("contexts", ()) or (collection and collection.local):
            file.set(("contexts", key), text)
            return
    with editing(session, local=False) as file:
        file.set(("contexts", key), text)
