"""The other repositories of a workspace: those that its settings name, or a folder's clones."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from whydb.config.settings import Settings, folder_at
from whydb.refs import ALL, PROJECT
from whydb.sources import checkout as checkouts
from whydb.sources.checkout import Checkout
from whydb.sources.git import remotes


class Link(NamedTuple):
    name: str
    folder: Path | None  # None if only tracked settings name it.
    remote: str | None = None  # As the settings have it, without credentials.

    @property
    def absence(self) -> str | None:
        """Why it cannot be read here, as the end of a sentence; None if it can."""
        if self.folder is None:
            return "is not linked on this machine"
        if not os.path.isdir(self.folder):
            return f"is missing: {self.folder} is no folder"
        if not checkouts.is_workspace(self.folder):
            return f"is damaged: {self.folder} is no repository that git can read"
        return None


class Publication(NamedTuple):
    """A repository as the hub has it."""

    name: str
    remote: str | None  # As `remotes.identity` spells it.
    commit: str
    time: int  # When that was committed.


def links_of(checkout: Checkout, settings: Settings) -> dict[str, Link]:
    if checkout.clones_in:
        return _named_apart(checkouts.clones_in(checkout.clones_in))
    return {
        name: Link(
            name,
            folder=folder_at(checkout.root, fields["path"]) if "path" in fields else None,
            remote=remotes.without_credentials(fields["remote"]) if "remote" in fields else None,
        )
        for name, fields in sorted(settings.repositories.items())
    }


def own_name(checkout: Checkout, settings: Settings) -> str:
    """What the team calls this repository: as its settings name its remote, or as that ends."""
    remote = remotes.main_address(checkout)
    if checkout.root != checkout.top or remote is None:
        return name_from(checkout.root.name)
    last_part = re.split(r"[/\\:]", remote.rstrip("/\\.").removesuffix(".git").rstrip("/\\"))[-1]
    return name_of_remote(settings, remote) or name_from(last_part or checkout.root.name)


def name_of_remote(settings: Settings, remote: str | None) -> str | None:
    for name, fields in settings.repositories.items():
        if remotes.are_same(fields.get("remote"), remote):
            return name
    return None


def name_from(text: str) -> str:
    """The nearest text that a repository can have as its name."""
    name = re.sub(r"[^\w.-]+", "-", text).lstrip(".-") or "repository"
    return f"{name}-repository" if name in (PROJECT, ALL) else name


def _named_apart(folders: list[Path]) -> dict[str, Link]:
    links: dict[str, Link] = {}
    for folder in folders:
        name = name_from(folder.name)
        while name in links:
            name += "_"
        links[name] = Link(name, folder=Path(os.path.realpath(folder)))
    return links
