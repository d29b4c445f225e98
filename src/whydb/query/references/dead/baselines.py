"""Find the commit in which a reference was written."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from whydb.kinds import ChangeKind
from whydb.lineage.repository import Repository, UnreadableError
from whydb.lineage.version import words_in
from whydb.query.references.texts import Text
from whydb.query.shared.reader import Reader
from whydb.sources.git.history import shallow_boundary
from whydb.sources.references.spelling import Reference
from whydb.storage.history import FileChange
from whydb.storage.notes import StoredNote

_CHARACTERS_AROUND = 80
_SHARE_IN_COMMON = 0.6
_VERSIONS_WITHOUT = 8  # In a row, before the search ends. Those of a side branch may lack it.
_MOST_OTHER_DOCUMENTS = 40


class _Sought(NamedTuple):
    """A reference, known by the words around it, so that it outlasts a typo fix or a rewrap."""

    text: str
    line: str
    context: set[str]

    def is_in(self, document: str) -> bool:
        start = document.find(self.text)
        if start >= 0 and (f"\n{self.line}\n" in document or document.startswith(self.line)):
            return True
        while start >= 0:
            context = _context(document, start, self.text)
            if len(context & self.context) >= _SHARE_IN_COMMON * min(
                len(context), len(self.context)
            ):
                return True
            start = document.find(self.text, start + 1)
        return False


class Baselines:
    def __init__(self, reader: Reader, repository: Repository, head: str) -> None:
        self._history, self._repository, self._head = reader.index.history, repository, head
        self._changes_of = cache(self._history.changes_of)
        self._boundary = shallow_boundary(reader.checkout).split()  # Its commits show no changes.

    def of(self, text: Text, reference: Reference) -> str:
        """The first commit that has it, in this document or one that it was moved from.

        For what is not committed it is HEAD, and for a private note the HEAD of its day.
        """
        sought = _sought(text.claims.lines, reference)
        for sha in self._boundary if text.path else ():
            if sought.is_in(self._text_in(sha, text.path or "")):
                return sha
        first = self._first_with(sought, self._changes_of(text.path)) if text.path else None
        if first is None:
            return self._of_note(text.note) if text.note else self._head
        while earlier := self._moved_from(sought, first):
            first = earlier
        return first.sha

    def _of_note(self, note: StoredNote) -> str:
        return note.sha or self._history.last_until(note.created or "") or self._head

    def _first_with(self, sought: _Sought, changes: Sequence[FileChange]) -> FileChange | None:
        """`changes` are those of one file, the newest first. Most are never read."""

        def lacks(change: FileChange) -> bool:
            return not sought.is_in(self._text_in(change.sha, change.path))

        first, start = None, 0
        while True:
            ahead = range(start, min(start + _VERSIONS_WITHOUT, len(changes)))
            known = next((position for position in ahead if not lacks(changes[position])), None)
            if known is None:
                return first
            start = bisect_left(changes, True, lo=known + 1, key=lacks)
            first = changes[start - 1]

    def _moved_from(self, sought: _Sought, arrival: FileChange) -> FileChange | None:
        for other in self._other_documents(arrival):
            older = [each for each in self._changes_of(other.path_now) if each.depth < other.depth]
            if older and sought.is_in(self._text_in(older[0].sha, older[0].path)):
                return self._first_with(sought, older)
        return None

    def _other_documents(self, change: FileChange) -> Iterator[FileChange]:
        suffixes = (".md", ".rst", f".{change.path.rpartition('.')[2]}")
        others = [
            other
            for other in self._history.changes_in(change.commit_id)
            if other != change and other.status is not ChangeKind.ADDED
            if other.path.endswith(suffixes)
        ]
        yield from others[:_MOST_OTHER_DOCUMENTS]

    def _text_in(self, sha: str, path: str) -> str:
        with suppress(UnreadableError):
            return self._repository.version_in(sha, path).text
        return ""


def _sought(lines: Sequence[str], reference: Reference) -> _Sought:
    above = "\n".join([*lines[max(reference.line - 4, 0) : reference.line - 1], ""])
    excerpt = above + "\n".join(lines[reference.line - 1 : reference.line + 3])
    context = _context(excerpt, len(above) + reference.column, reference.text)
    return _Sought(text=reference.text, line=lines[reference.line - 1], context=context)


def _context(document: str, start: int, text: str) -> set[str]:
    """The words near a place, within its paragraph."""
    before = document[max(start - _CHARACTERS_AROUND, 0) : start].rpartition("\n\n")[2]
    after = document[start + len(text) :][:_CHARACTERS_AROUND].partition("\n\n")[0]
    return set(words_in(f"{before} {after}".lower()))
