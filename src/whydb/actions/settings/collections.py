"""Add, rename and remove collections."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from whydb.actions.settings import qmd
from whydb.actions.settings.contexts import keys_like, set_context
from whydb.actions.settings.files import check_free, editing, rename_entries
from whydb.arguments import Help
from whydb.config.contexts import EVERYTHING
from whydb.config.globs import matcher
from whydb.config.settings import DEFAULT_MASKS, folder_at
from whydb.errors import InputError, one_of
from whydb.query.settings.answer import collections
from whydb.query.settings.result import Collections
from whydb.refs import SCHEME, split_address
from whydb.session.session import Session
from whydb.sources.files.listing import comes_with_clone


def add_collection(
    session: Session,
    folder: Annotated[str | os.PathLike[str], Help(metavar="DIR")],
    name: Annotated[
        str, Help("Its name in --collection and whydb://NAME/path.", "NAME", as_option=True)
    ],
    *,
    masks: Annotated[Sequence[str], Help("Its files; else **/*.md.", "GLOB")] = (),
    ignore: Annotated[Sequence[str], Help("Files to leave out.", "GLOB")] = (),
    default: Annotated[bool, Help("Search it when none is named.")] = True,
) -> Collections:
    """Add a folder as a collection.

    One that a clone would not have is kept in the local settings.
    """
    path = folder_at(session.context.cwd, os.fspath(folder))
    _add(session, path, name, masks=masks, ignore=ignore, default=default)
    return session.read(collections)


def rename_collection(session: Session, name: str, new_name: str) -> Collections:
    """Rename a collection; its contexts follow."""
    check_free(session, new_name, "collection")
    _rename(session, name, new_name)
    return session.read(collections)


def remove_collection(session: Session, name: str) -> Collections:
    """Forget a collection and its contexts. Its files are not touched."""
    _rename(session, name, None)
    return session.read(collections)


def import_qmd(session: Session, file: str | os.PathLike[str]) -> Collections:
    """Add the collections and contexts of QMD's index.yml. Warnings name what is left out."""
    found = qmd.read(folder_at(session.context.cwd, os.fspath(file)))
    session.warnings += found.left_out
    if found.global_context and keys_like(session, EVERYTHING):
        session.warnings.append("Left out `global_context`: there is one already.")
    elif found.global_context:
        with editing(session, local=True) as settings:
            settings.set(("contexts", EVERYTHING), found.global_context)
    for each in found.collections:
        try:
            _add(
                session,
                each.folder,
                each.name,
                masks=each.masks,
                ignore=each.ignore,
                default=each.default,
            )
        except InputError as error:
            session.warnings.append(f"Left out collection {each.name!r}: {error}")
            continue
        for key, text in each.contexts.items():
            set_context(session, key, text)
    return session.read(collections)


def _add(
    session: Session,
    folder: Path,
    name: str,
    *,
    masks: Sequence[str],
    ignore: Sequence[str],
    default: bool,
) -> None:
    check_free(session, name, "collection")
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder.")
    matcher([*masks, *ignore])  # It refuses a bad glob.
    checkout = session.checkout
    is_inside = folder.is_relative_to(checkout.root)
    path = folder.relative_to(checkout.root).as_posix() if is_inside else str(folder)
    fields: dict[str, object] = {"path": path, "masks": list(masks or DEFAULT_MASKS)}
    if ignore:
        fields["ignore"] = list(ignore)
    if not default:
        fields["default"] = False
    with editing(session, local=not (is_inside and comes_with_clone(checkout, path))) as file:
        file.set(("collections", name), fields)


def _rename(session: Session, name: str, new_name: str | None) -> None:
    """With no new name, remove it."""
    settings = session.settings()
    one_of(name, settings.collections, "collection")
    contexts = {}
    for key in settings.contexts:
        collection, path = split_address(key) or ("", "")
        if collection == name:
            contexts[key] = new_name and f"{SCHEME}{new_name}/{path}".rstrip("/")
    rename_entries(session, "collections", {name: new_name})
    rename_entries(session, "contexts", contexts)
