"""The facade that every door calls. It alone decides when anything is written."""

import os
from pathlib import Path

from whydb.sources import checkout as checkouts
from whydb.workspace.briefing import Briefing
from whydb.workspace.calls import Calling
from whydb.workspace.indexing import Indexing
from whydb.workspace.notes import Noting
from whydb.workspace.resolving import Resolving
from whydb.workspace.searching import Searching
from whydb.workspace.semantic import Embedding
from whydb.workspace.session import Manners
from whydb.workspace.settings import Configuring

__all__ = ["Manners", "Workspace", "attach", "found"]


class Workspace(Searching, Resolving, Briefing, Calling, Noting, Embedding, Indexing, Configuring):
    """A project's memory. Get one from `whydb.open` or `whydb.init`; threads may share it."""


def attach(path: "str | os.PathLike[str] | None", manners: Manners) -> Workspace:
    """The workspace at or above `path`, or for None the user's own. The index is not touched."""
    if path is None:
        return Workspace(checkouts.of_user(os.environ), Path.cwd(), manners)
    start = checkouts.existing_folder(path)
    return Workspace(checkouts.find(start, os.environ), start, manners)


def found(path: "str | os.PathLike[str]", manners: Manners) -> Workspace:
    """Make `path` a workspace, with a settings file to start from."""
    from whydb.config.editing import write_template

    root = checkouts.existing_folder(path)
    write_template(root)
    return Workspace(checkouts.at(root, os.environ), root, manners)
