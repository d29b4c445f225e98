"""The text of indexed files. The index holds only their terms."""

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from whydb.config.settings import Settings
from whydb.deferred import deferred

if TYPE_CHECKING:
    from whydb.sources.files import disk
else:
    disk = deferred("whydb.sources.files.disk")


class Content(Protocol):
    def text(self, path: str) -> str | None:
        """The text of the file with this indexed path; None if it cannot be read now."""


class DiskContent:
    """The files of the work tree and of its collections, as they are now."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings

    def text(self, path: str) -> str | None:
        folder, inner_path = disk.home_of(self._root, self._settings, path)
        return disk.read_text(folder, inner_path)
