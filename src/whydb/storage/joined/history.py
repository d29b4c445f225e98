"""The reader of commits, loading what it is asked for. It knows no HEAD, and no ancestry."""

from collections.abc import Collection

from whydb.storage.history import Commit, FileChange, History
from whydb.storage.joined.loader import Loader
from whydb.storage.kept_rows import KeptRows


class JoinedHistory(History):
    def __init__(self, db: KeptRows, loader: Loader) -> None:
        super().__init__(db)
        self._loader = loader
        self._latest_loaded = 0

    def get(self, commit_id: int) -> Commit:
        self._loader.load("commits", "id", [commit_id])
        return super().get(commit_id)

    def with_ids(self, commit_ids: Collection[int]) -> list[Commit]:
        self._loader.load("commits", "id", commit_ids)
        return super().with_ids(commit_ids)

    def with_sha(self, sha: str) -> Commit | None:
        if sha and super().with_sha(sha) is None:
            self._loader.load("commits", "sha", [sha])
        return super().with_sha(sha)

    def shas_starting(self, start: str) -> list[str]:
        self._loader.load("commits", "sha", [start])
        return super().shas_starting(start)

    def latest(self, limit: int) -> list[Commit]:
        self._load_latest(2 * limit)  # Merges change no files, and do not count.
        return super().latest(limit)

    def time_of_head(self) -> int:
        """That of the root; without one, that of the newest commit that was asked for."""
        self._load_latest(1)
        return self._db.value("SELECT max(time) FROM commits") or 0

    def is_empty(self) -> bool:
        return False

    def changes_of(self, path: str) -> list[FileChange]:
        """By id, since the depths in a shallow clone's publish start anew."""
        self.with_ids(self.touching([path]))
        return sorted(super().changes_of(path), key=lambda change: -change.commit_id)

    def changes_in(self, commit_id: int) -> list[FileChange]:
        self.paths_by_commit([commit_id])
        return super().changes_in(commit_id)

    def paths_by_commit(self, commit_ids: Collection[int]) -> dict[int, list[str]]:
        self._loader.load("commits", "id", commit_ids)
        self._loader.load("file_changes", "commit_id", commit_ids)
        return super().paths_by_commit(commit_ids)

    def touching(self, paths: Collection[str]) -> list[int]:
        self._loader.load("file_changes", "path_now", paths)
        return super().touching(paths)

    def reverts_touching(self, paths: Collection[str]) -> list[Commit]:
        self.with_ids(self.touching(paths))
        return super().reverts_touching(paths)

    def paths(self) -> list[str]:
        """Only those of today's files, since all others would take every commit."""
        self._loader.load_all("files")
        return self._db.column("SELECT path FROM files")

    def _load_latest(self, count: int) -> None:
        if count > self._latest_loaded:
            self._latest_loaded = count
            self._loader.load_in_root("commits", "latest", [count])
