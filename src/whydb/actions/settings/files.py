"""Edit the two settings files."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from whydb.config.editing import SettingsFile
from whydb.config.settings import TRACKED, check_name
from whydb.errors import InputError
from whydb.session.session import Session
from whydb.sources.files.disk import replace


@contextmanager
def editing(session: Session, *, local: bool) -> Iterator[SettingsFile]:
    """The local or the tracked file, under the writer's lock so that no edit is lost."""
    checkout = session.checkout
    path = checkout.local_settings if local else checkout.root / TRACKED
    with session.locked():
        file = SettingsFile(checkout.root, path)
        yield file
        if (data := file.changed()) is not None:
            replace(path, data)


def check_free(session: Session, name: str, of: str) -> None:
    """Collections and repositories share their names, since both stand in `whydb://NAME/`."""
    check_name(name, of)
    settings = session.settings()
    if name in settings.collections:
        raise InputError(f"A collection named {name!r} exists. Remove or rename it first.")
    if name in settings.repositories and (
        of != "repository" or "path" in settings.repositories[name]
    ):
        raise InputError(f"A repository named {name!r} exists. Remove it, or choose another name.")


def rename_entries(session: Session, table: str, new_keys: Mapping[str, str | None]) -> None:
    """In whichever file holds them. An entry whose new key is None is removed."""
    for local in (False, True):
        with editing(session, local=local) as file:
            for key in new_keys.keys() & file.values.get(table, {}).keys():
                value = file.take(table, key)
                if new_key := new_keys[key]:
                    file.set((table, new_key), value)
