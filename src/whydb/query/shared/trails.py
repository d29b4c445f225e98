"""The trails of code in the work tree. Each is worked out from git once, and then looked up."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING

from whydb import refs
from whydb.deferred import deferred
from whydb.lineage.trail import Change, Ending, Trail
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.checkout import git_dir_of
from whydb.sources.files.disk import read_text
from whydb.storage.memos import digest

if TYPE_CHECKING:
    from whydb.lineage import code, repository, version, walk
    from whydb.query.shared import past_files, reverts
    from whydb.sources.git import history
else:
    code = deferred("whydb.lineage.code")
    repository = deferred("whydb.lineage.repository")
    version = deferred("whydb.lineage.version")
    walk = deferred("whydb.lineage.walk")
    reverts = deferred("whydb.query.shared.reverts")
    past_files = deferred("whydb.query.shared.past_files")
    history = deferred("whydb.sources.git.history")

_IGNORE_FILE = ".git-blame-ignore-revs"
_COMMITS_OF_A_MOVE = 5  # How far apart the making of a file and the deletion of another may be.
_FILES_OF_A_MOVE = 100
_FROM_OTHER_FILES = {Change.INTRODUCED, Change.EXTRACTED, Change.MOVED}


@contextmanager
def open_trails(reader: Reader) -> Iterator["Trails"]:
    """Trails that are asked for together share git's processes and the parsed versions."""
    with ExitStack() as processes:
        yield Trails(reader, processes)


def obstacle(reader: Reader, path: str) -> str | None:
    """Why this repository's history says nothing of a file; None if it may."""
    if refs.is_outside(path):
        return f"{path} lies outside the workspace, so its history is not read."
    if reader.publication:
        return f"The hub cannot follow lines through history, so these are the commits to {path}."
    if not (reader.checkout.has_git and reader.index.history.head()):
        return "There is no history: git knows no commit here."
    *folders, _ = path.split("/")
    for depth in range(1, len(folders) + 1):
        if git_dir_of(reader.checkout.root / (folder := "/".join(folders[:depth]))):
            return f"{folder} is a repository of its own. For its history, run whydb there."
    return None


class Trails:
    def __init__(self, reader: Reader, processes: ExitStack) -> None:
        self._reader = reader
        self._memos = reader.index.memos
        self._head = reader.index.history.head() or ""
        self._processes = processes
        self._versions: dict[str, version.Version] = {}

    def of(self, location: Location, *, most_steps: int) -> list[Trail]:
        """One for each definition of a symbol; else one. Empty where there is no history."""
        if obstacle(self._reader, location.path):
            return []
        parts: Sequence[Location] = [location]
        if location.kind is RefKind.SYMBOL:
            spans = self._reader.index.symbols.definitions(location)
            parts = [location._replace(line=span.line, end_line=span.end_line) for span in spans]
        return [self._of_part(part, most_steps) for part in parts]

    def in_work_tree(self, path: str) -> "version.Version":
        if path not in self._versions:
            text, languages = self._working_text(path), self._reader.index.files.languages
            self._versions[path] = version.Version(path, text or "", languages)
        return self._versions[path]

    @cached_property
    def ignored(self) -> frozenset[str]:
        """The commits that the project has listed as saying nothing."""
        checkout = self._reader.checkout
        texts = (read_text(folder, _IGNORE_FILE) or "" for folder in {checkout.root, checkout.top})
        lines = (line.partition("#")[0] for text in texts for line in text.split("\n"))
        return frozenset(word.lower() for line in lines for word in line.split())

    def _of_part(self, part: Location, most_steps: int) -> Trail:
        key = self._key(tuple(part), self._reader.text(part.path) or "", most_steps)
        if stored := self._memos.get(key):
            return Trail.from_json(stored)
        try:
            asked = code.at_location(self.in_work_tree(part.path), part)
            descent = walk.committed(asked, self.repository, self._head, self._working_text)
            trail = self._of_committed(descent.earlier, most_steps) if descent.earlier else Trail()
        except repository.FAILURES:
            return Trail(ending=Ending.UNREADABLE, ends_at=self._head)
        trail = trail._replace(uncommitted=descent.changes)
        if _FROM_OTHER_FILES.isdisjoint(descent.changes):  # Else it depends on more than the key.
            self._remember(key, trail)
        return trail

    def _of_committed(self, committed: "code.Code", most_steps: int) -> Trail:
        """This is remembered too, so that an edit of the file costs no new walk."""
        key = self._key(committed.key, committed.version.text, most_steps)
        if stored := self._memos.get(key):
            return Trail.from_json(stored)
        trail = walk.trail_of(committed, self.repository, self._landmarks, most_steps=most_steps)
        self._remember(key, trail)
        return trail

    def _key(self, place: object, text: str, most_steps: int) -> tuple[object, ...]:
        return ("trail", place, digest(text), most_steps, self._circumstances)

    def _remember(self, key: tuple[object, ...], trail: Trail) -> None:
        """What a clone lacks today, it may have fetched tomorrow."""
        if trail.ending in (None, Ending.LIMIT):
            self._memos.offer(key, trail.to_json())

    def _working_text(self, path: str) -> str | None:
        view = self._reader.view(path) if self._reader.index.files.at(path) else None
        return view.raw if view else None

    @cached_property
    def _circumstances(self) -> str:
        settings = self._reader.settings
        return digest(repr((sorted(self.ignored), settings.indexing, settings.languages)))

    @cached_property
    def _landmarks(self) -> "walk.Landmarks":
        return walk.Landmarks(
            head=self._head,
            boundary=frozenset(history.shallow_boundary(self._reader.checkout).split()),
            ignored=self.ignored,
            reverted_by=lambda sha: reverts.named_by(self._reader, sha),
            deleted_near=partial(
                self._reader.index.history.deleted_near,
                commits=_COMMITS_OF_A_MOVE,
                most=_FILES_OF_A_MOVE,
            ),
        )

    @cached_property
    def repository(self) -> "repository.Repository":
        return self._processes.enter_context(past_files.repository_of(self._reader))
