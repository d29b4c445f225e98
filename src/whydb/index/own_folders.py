"""Keep track of the folders that are named like vendored code, and are the project's own."""

import json
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from whydb.config.settings import Settings
from whydb.refs import SCHEME
from whydb.sources.code.views.choosing import Languages
from whydb.sources.files import folder_mentions, roles
from whydb.sources.files.disk import read_text
from whydb.sources.files.folder_mentions import Mention
from whydb.sources.files.plans import Plan, Planner
from whydb.sources.files.text import SOFT_BREAK
from whydb.sources.files.vendoring import DoubtfulFolders
from whydb.storage.connection import Db

_KEY = "own_folders"
_DECLARING = (".java", ".kt", ".cs", ".php", ".rb")


class OwnFolders:
    """It stores what each file mentions, so a refresh reads only those that changed.

    In a project with no such folder it reads nothing.
    """

    def __init__(self, db: Db, root: Path, settings: Settings) -> None:
        self._db, self._root, self._settings = db, root, settings
        self._languages = Languages(settings.languages)
        stored = json.loads(db.meta(_KEY) or "{}")
        self.folders: set[str] = set(stored.get("folders", ()))
        self.witnesses: list[str] = []  # Files that are to be watched, even if not indexed.
        self._names: set[str] = set(stored.get("names", ()))
        self._mentions = {
            path: [Mention(*fields) for fields in mentions]
            for path, mentions in stored.get("mentions", {}).items()
        }

    def save(self) -> None:
        state = {"folders": sorted(self.folders), "names": sorted(self._names)}
        self._db.set_meta(_KEY, json.dumps(state | {"mentions": self._mentions}))

    def may_change_with(self, edited: Iterable[str]) -> bool:
        if not self._names:
            return False
        return any(self._read(path) != self._mentions.get(path, []) for path in edited)

    def update(self, listed: Collection[str], is_as_before: Callable[[str], bool]) -> None:
        """`listed` are the files that git does not ignore."""
        paths = {path for path in listed if not path.startswith(SCHEME)}
        doubtful = DoubtfulFolders(paths, self._languages)
        has_same_names, self._names = doubtful.names == self._names, doubtful.names
        self.witnesses = sorted(
            path for path in doubtful.unlicensed_code if path.endswith(_DECLARING)
        )
        before, self._mentions = self._mentions, {}
        planner, witnesses = Planner(self._settings), set(self.witnesses)
        for path in sorted(paths) if self._names else ():
            if has_same_names and is_as_before(path):
                mentions = before.get(path, [])
            elif path in witnesses or isinstance(planner.plan(path), Plan):
                mentions = self._read(path)
            else:
                continue
            if mentions:
                self._mentions[path] = mentions
        self.folders = doubtful.own(self._mentions)

    def _read(self, path: str) -> list[Mention]:
        """The imports of copied code say nothing of the project."""
        if roles.why_not_code(path):
            text = read_text(self._root, path) if path.endswith(_DECLARING) else None
            return folder_mentions.declared_folders(path, text or "", self._names)
        view = self._languages.view(path, read_text(self._root, path) or "")
        code = view.parsable.replace(SOFT_BREAK, "\n") if view.language else ""
        return folder_mentions.imported_folders(path, code, self._names)
