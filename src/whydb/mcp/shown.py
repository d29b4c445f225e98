"""Remember which version of its pinned code each caller was shown a note with."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from threading import Lock
from typing import NamedTuple

from whydb.results.hits import Hit
from whydb.results.notes import Note
from whydb.sources.notes.revisions import parse_revision

_MOST_CALLERS = 1000


class Caller(NamedTuple):
    """Over HTTP without a session, all that tells callers apart is their connection."""

    name: str
    is_connection: bool = False


class ShownNotes:
    """Threads may share it.

    A caller that comes back on a new connection cannot be recognised. It is taken to have seen
    any version that a caller without a session saw, so that no other's look can stand for its own.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._by_caller: dict[Caller, dict[str, str]] = {}  # The most recent caller is last.
        self._on_any_connection: dict[str, set[str]] = {}

    def record(self, caller: Caller, result: object, text: str) -> None:
        """Only the notes that the text names: a budget may have cut others."""
        with self._lock:
            shown = self._by_caller[caller] = self._by_caller.pop(caller, {})
            if len(self._by_caller) > _MOST_CALLERS:
                del self._by_caller[next(iter(self._by_caller))]
            for note in _notes_in(result):
                if note.revision and f"{note.ref}  " in text:  # As its headline starts.
                    shown[note.ref] = parse_revision(note.revision).code
                    if caller.is_connection:
                        self._on_any_connection.setdefault(note.ref, set()).add(shown[note.ref])

    def has_changed_since(self, caller: Caller, note: Note) -> bool:
        """False for a note that the caller was never shown."""
        code = parse_revision(note.revision).code
        with self._lock:
            seen = self._by_caller.get(caller, {}).get(note.ref)
            if seen is None and caller.is_connection:
                return bool(self._on_any_connection.get(note.ref, set()) - {code})
            return seen not in (None, code)

    def start_over(self, caller: Caller, note: Note) -> None:
        """After a refusal or a confirmation, earlier versions are no reason to refuse."""
        if caller.is_connection:
            with self._lock:
                self._on_any_connection[note.ref] = {parse_revision(note.revision).code}


def _notes_in(value: object) -> Iterator[Note | Hit]:
    if isinstance(value, Note | Hit):
        yield value
    elif isinstance(value, tuple):
        for item in value:
            yield from _notes_in(item)
    elif is_dataclass(value):
        for each in fields(value):
            yield from _notes_in(getattr(value, each.name))
