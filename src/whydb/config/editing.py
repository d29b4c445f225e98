"""Change a settings file, and keep its comments, its layout and its line endings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whydb.config import settings
from whydb.deferred import deferred
from whydb.errors import InputError, UnavailableError

if TYPE_CHECKING:
    import tomlkit
else:
    tomlkit = deferred("tomlkit")

_TEMPLATE = """\
# whydb's settings for this project. Commit this file.

# [index]
# exclude = ["fixtures/"]

# [contexts]
# "/" = "What this project is, in a sentence."
"""


def write_template(root: Path) -> None:
    file = root / settings.TRACKED
    if os.path.realpath(file.parent) != str(file.parent):
        raise InputError(f"{file.parent} is a link. Remove it.")
    try:
        file.parent.mkdir(exist_ok=True)
        if not os.path.lexists(file):
            file.write_bytes(_TEMPLATE.encode())
    except OSError as error:
        raise UnavailableError(f"Cannot write {file}: {error.strerror}.") from error


class SettingsFile:
    """Edits to one settings file, in memory. `values` holds the settings before any edit."""

    def __init__(self, root: Path, path: Path) -> None:
        self._root = root
        self._path = path
        source = settings.source(root, path)
        self._newline = "\r\n" if "\r\n" in source else "\n"
        self._before = source.replace("\r\n", "\n")
        self.values = settings.parse(root, path, self._before)
        self._document = tomlkit.parse(self._before)

    def set(self, keys: tuple[str, ...], value: object) -> None:
        """Set the value at a path of keys, and create any missing table on the way."""
        *table_keys, last_key = keys
        table: Any = self._document
        for depth, key in enumerate(table_keys, 1):
            if key not in table:
                # A table that holds only other tables is written without a header of its own.
                holds_only_tables = depth < len(table_keys) or isinstance(value, Mapping)
                table[key] = tomlkit.table(is_super_table=holds_only_tables)
            table = table[key]
        table[last_key] = value

    def take(self, table: str, key: str) -> object:
        """Remove an entry and return it, with its comments, to be `set` elsewhere."""
        entries: Any = self._document[table]
        value = entries[key]
        del entries[key]
        return value

    def changed(self) -> bytes | None:
        """The file's new content, or None if it is unchanged. Invalid settings are refused."""
        text = self._document.as_string()
        if text == self._before:
            return None
        settings.parse(self._root, self._path, text)
        return text.replace("\n", self._newline).encode("utf-8", "replace")
