"""Tell which files of past commits must not be shown."""

from collections.abc import Collection

from whydb.query.shared.reader import Reader
from whydb.sources.files.plans import Planner
from whydb.storage.history import FileChange


def withheld(reader: Reader, changes: Collection[FileChange]) -> set[FileChange]:
    """Those whose file is secret or excluded, by any name that it had then or has now."""
    planner = Planner(reader.settings)
    return {change for change in changes if any(map(planner.is_withheld, change.names))}
