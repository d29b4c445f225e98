"""The text of indexed files. The index holds only their terms."""

from pathlib import Path
from typing import Protocol

from whydb.config.settings import Settings
from whydb.sources.files.disk import home_of, read_text


class Content(Protocol):
    def text(self, path: str) -> str | None:
        """The text of the file with this indexed path; None if it cannot be read now."""


class DiskContent:
    """The files of the work tree and of its collections, as they are now."""

    def __init__(self, root: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings

    def text(self, path: str) -> str | None:
        folder, inner_path = home_of(self._root, self._settings, path)
        return read_text(folder, inner_path)
