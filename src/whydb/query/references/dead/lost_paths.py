"""Find out whether the project once had a path, and which commit took it away."""

import posixpath
from collections import Counter
from functools import cache

from whydb.query.references.dead.losses import Loss
from whydb.query.references.dead.paths import Paths
from whydb.query.references.dead.versions import Versions
from whydb.query.references.texts import Text
from whydb.query.references.today import Today
from whydb.query.shared.reader import Reader
from whydb.sources.git.command import entries_of
from whydb.sources.references.spelling import Form, Reference


class LostPaths:
    def __init__(self, reader: Reader, versions: Versions) -> None:
        self._reader, self._git, self._versions = reader, reader.checkout.git, versions
        self._paths = reader.once(Paths)
        self._today = reader.once(Today)
        self._loss = cache(self._loss_of_path)

    def loss_of(
        self, paths: list[str], reference: Reference, text: Text, baseline: str
    ) -> Loss | None:
        """That of the first of these files or folders that the project had then."""
        had = entries_of(self._git.run("ls-tree", "-z", "--name-only", baseline, "--", *paths))
        path = next((each for each in paths if each in had), None)
        loss = self._loss(path) if path else None
        # The end of a path in an example may be that of the reader's own file.
        is_whole = reference.path.strip("./") == path and "/" in reference.path
        is_clear = (
            is_whole or reference.form in (Form.QUOTED, Form.LINK) or text.is_for_contributors
        )
        if loss and "/" not in reference.path and self._today.has_word(reference.path):
            is_clear = False  # The program may load a file of that name.
        return loss if loss and (is_clear or self._versions.is_recent(loss.commit)) else None

    def _loss_of_path(self, path: str) -> Loss | None:
        """None for what a build makes today, and for what a sparse checkout leaves out."""
        if self._git.run("check-ignore", "--", f"./{path}", f"./{path}/", accept=(0, 1, 128)):
            return None
        listed = self._git.run("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", path)
        if at_head := entries_of(listed):
            is_deleted = all(file in self._versions.uncommitted for file in at_head)
            return Loss(commit=None, now=self._place_today(path, at_head)) if is_deleted else None
        known = self._reader.index.history.paths_with(path)
        files = [each for each in known if f"{each}/".startswith(f"{path}/")]
        return Loss(commit=self._versions.last_commit_of(path), now=self._place_today(path, files))

    def _place_today(self, path: str, files: list[str]) -> str | None:
        """Where a file went, or most of the files of a folder."""
        places = Counter(
            now.removesuffix(file.removeprefix(path))
            for file in files
            if (now := self._renamed_to(file)) and now.endswith(file.removeprefix(path))
        )
        return min(places, key=lambda place: (-places[place], place), default=None)

    def _renamed_to(self, path: str) -> str | None:
        index = self._reader.index
        now = index.history.renamed_to(path) or path
        if self._paths.exists(now):
            return now
        blob = self._versions.uncommitted.get(now)
        new_files = (file for file in index.files.all() if not index.history.changes_of(file.path))
        for file in new_files if blob else ():
            if file.blob == blob or file.name == posixpath.basename(now):
                return file.path
        return None
