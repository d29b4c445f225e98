"""The trails of code in the work tree. Each is worked out from git once, and then looked up."""

import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, TypeVar, cast

from whydb import refs
from whydb.deferred import deferred
from whydb.kinds import ChangeKind
from whydb.lineage.trail import Change, Ending, Trail
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.sources.checkout import git_dir_of
from whydb.sources.code.languages import language_of
from whydb.sources.files.disk import read_text
from whydb.storage.history import FileChange

if TYPE_CHECKING:
    from whydb.lineage import code, differences, edit, repository, version, walk
    from whydb.query.shared import reverts
    from whydb.sources.files import plans
    from whydb.sources.git import history
else:
    code = deferred("whydb.lineage.code")
    differences = deferred("whydb.lineage.differences")
    edit = deferred("whydb.lineage.edit")
    repository = deferred("whydb.lineage.repository")
    version = deferred("whydb.lineage.version")
    walk = deferred("whydb.lineage.walk")
    reverts = deferred("whydb.query.shared.reverts")
    plans = deferred("whydb.sources.files.plans")
    history = deferred("whydb.sources.git.history")

T = TypeVar("T")

_IGNORE_FILE = ".git-blame-ignore-revs"
_COMMITS_OF_A_MOVE = 5  # How far apart the making of a file and the deletion of another may be.
_FILES_OF_A_MOVE = 100
_FROM_OTHER_FILES = {Change.INTRODUCED, Change.EXTRACTED, Change.MOVED}


@contextmanager
def opened(reader: Reader) -> Iterator["Trails"]:
    """Trails that are asked for together share git's processes and the parsed versions."""
    with ExitStack() as processes:
        yield Trails(reader, processes)


def why_none(reader: Reader, path: str) -> str | None:
    """Why this repository's history says nothing of a file; None if it may."""
    if refs.is_outside(path):
        return f"{path} lies outside the workspace, so its history is not read."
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
        """One for each definition of a symbol; else one. None where there is no history."""
        if why_none(self._reader, location.path):
            return []
        parts: Sequence[Location] = [location]
        if location.kind is RefKind.SYMBOL:
            spans = self._reader.index.symbols.definitions(location)
            parts = [location._replace(line=span.line, end_line=span.end_line) for span in spans]
        return [self._of_part(part, most_steps) for part in parts]

    def in_work_tree(self, path: str) -> "version.Version":
        if path not in self._versions:
            self._versions[path] = version.Version(path, self._reader.text(path) or "")
        return self._versions[path]

    def changes_meaning(self, change: FileChange) -> bool:
        """Whether a commit changed more of a file than its place, its layout and its comments."""
        if change.status not in (ChangeKind.MODIFIED, ChangeKind.RENAMED):
            return True
        if not (language_of(change.path) and self._reader.checkout.has_git):
            return True

        def compare(change: "edit.Edit") -> bool:
            return bool(differences.between(code.File.of(change.old), code.File.of(change.new)))

        return self._about_edit("changes meaning", change, compare) is not False

    def words_around(self, change: FileChange) -> list[str]:
        """Those of the lines that enclose what a commit changed, such as a function's name."""
        return self._about_edit("words around", change, lambda each: each.words_of_heads()) or []

    def _about_edit(
        self, topic: str, change: FileChange, find: "Callable[[edit.Edit], T]"
    ) -> T | None:
        """What `find` says of one commit's edit of one file; None if that cannot be read."""
        key = (topic, change.sha, change.path)
        if (stored := self._memos.get(key)) is None:
            try:
                old, new = self._repository.versions_around(
                    change.sha, change.path, change.old_path
                )
                stored = json.dumps(find(edit.Edit(old, new)))
            except repository.FAILURES:
                return None
            self._memos.offer(key, stored, outlasts_head=True)
        return cast(T, json.loads(stored))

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
            descent = walk.committed(asked, self._repository, self._head, self._working_text)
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
        trail = walk.trail_of(committed, self._repository, self._landmarks, most_steps=most_steps)
        self._remember(key, trail)
        return trail

    def _key(self, place: object, text: str, most_steps: int) -> tuple[object, ...]:
        return ("trail", place, digest(text), most_steps, self._circumstances)

    def _remember(self, key: tuple[object, ...], trail: Trail) -> None:
        """What a clone lacks today, it may have fetched tomorrow."""
        if trail.ending in (None, Ending.LIMIT):
            self._memos.offer(key, trail.to_json())

    def _working_text(self, path: str) -> str:
        return (self._reader.index.files.at(path) and self._reader.text(path)) or ""

    @cached_property
    def _circumstances(self) -> str:
        return digest(repr((sorted(self.ignored), self._reader.settings.indexing)))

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
    def _repository(self) -> "repository.Repository":
        planner = plans.Planner(self._reader.settings)
        opening = repository.opened(self._reader.checkout, lambda p: not planner.is_withheld(p))
        return self._processes.enter_context(opening)


def digest(text: str) -> str:
    data = text.encode(errors="replace")
    return f"{len(data)}.{zlib.crc32(data):08x}{zlib.adler32(data):08x}"
