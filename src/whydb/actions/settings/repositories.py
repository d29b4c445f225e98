"""Link other repositories, and unlink them. Only local settings say where one lies."""

import os
from typing import Annotated

from whydb.actions.settings.files import check_free, editing
from whydb.arguments import Help
from whydb.config.settings import TRACKED, folder_at
from whydb.errors import InputError, did_you_mean
from whydb.query.across.listing import repositories
from whydb.query.across.result import Repositories
from whydb.session.session import Session
from whydb.sources import checkout as checkouts
from whydb.sources.git import remotes
from whydb.sources.repositories import links_of, name_from, name_of_remote


def add_repository(
    session: Session,
    folder: Annotated[str | os.PathLike[str], Help(metavar="DIR")],
    name: Annotated[
        str | None,
        Help("Its name in --repo and whydb://NAME/; else its folder's.", "NAME", as_option=True),
    ] = None,
) -> Repositories:
    """Link another clone. It keeps its own index, notes and history."""
    own, settings = session.checkout, session.settings()
    if remotes.identity(os.fspath(folder)) and not os.path.isdir(session.context.cwd / folder):
        raise InputError("That is a remote, and whydb clones nothing. Give the folder of a clone.")
    path = checkouts.existing_folder(folder_at(session.context.cwd, os.fspath(folder)))
    if not checkouts.is_workspace(path):
        raise InputError(f"{path} is not the top of a git repository, nor a workspace.")
    if path == own.root:
        raise InputError(f"{path} is this workspace itself.")
    linked = next((x.name for x in links_of(own, settings).values() if x.folder == path), None)
    if linked and name not in (None, linked):
        raise InputError(f"{path} is linked already, as {linked!r}. Remove that first.")
    if not linked:
        if name is None:
            remote = remotes.main_address(checkouts.at(path, own.environment))
            name = name_of_remote(settings, remote) or name_from(path.name)
        check_free(session, name, "repository")
        with editing(session, local=True) as file:
            file.set(("repositories", name, "path"), str(path))
    return session.read(repositories)


def remove_repository(session: Session, name: str) -> Repositories:
    """Unlink a repository. Its files are not touched."""
    with editing(session, local=True) as file:
        linked = file.values.get("repositories", {})
        if name in linked:
            file.take("repositories", name)
        elif name in session.settings().repositories:
            raise InputError(f"{name!r} is not linked on this machine. Only {TRACKED} names it.")
        else:
            raise InputError(f"No repository is linked as {name!r}.{did_you_mean(name, linked)}")
    return session.read(repositories)
