"""What an agent should hear unasked. Most events call for nothing, so that is checked first."""

import time
import zlib
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, NamedTuple

from whydb import refs
from whydb.deferred import deferred
from whydb.kinds import FileKind, NoteKind, Role
from whydb.query.advice import clients
from whydb.query.shared.instructions import governing
from whydb.query.shared.reader import Reader
from whydb.sources.git.command import entries_of
from whydb.storage.files import IndexedFile
from whydb.storage.notes import StoredNote

if TYPE_CHECKING:
    from whydb.query.advice import hits
    from whydb.query.advice.hits import Advice
    from whydb.sources.notes import records
else:
    hits = deferred("whydb.query.advice.hits")
    records = deferred("whydb.sources.notes.records")

_SIZEABLE = 30  # Lines.
_JUST_NOW = 300  # Seconds.


class UnexplainedCommit(NamedTuple):
    ref: str
    lines: int


def at_start(reader: Reader, client: str) -> "list[Advice]":
    """Rules, stale notes and open work. A TODO comment waits until its file is opened."""
    index = reader.index
    loaded = clients.loaded_by(reader, client)
    has_rules = index.documents.rules() or any(
        rule.document.path not in loaded for rule in governing(reader, ())
    )
    if index.notes.is_empty() and not (has_rules or index.passages.has_checkboxes()):
        return []
    return hits.without(loaded, hits.at_start(reader, _stale(reader)))


def on_prompt(reader: Reader, client: str, prompt: str) -> "list[Advice]":
    """The documents and notes that a prompt names."""
    if reader.index.phrases.is_empty():
        return []
    return hits.without(clients.loaded_by(reader, client), hits.on_prompt(reader, prompt))


def stale_notes(reader: Reader) -> dict[str, str]:
    """Each one's version, by its ref."""
    return {note.ref: _version(note) for note in _stale(reader)}


def after_tool(
    reader: Reader,
    *,
    client: str,
    paths: Sequence[str],
    heard: Container[str],
    stale_before: Container[str] | None,
) -> "list[Advice]":
    """Stale notes that are news to the agent, and what is tied to files that are new to it.

    `heard` has the paths, and the versions of stale notes, that the agent has been told of. A note
    is its concern if it is pinned to one of `paths`. A command may write anywhere, so after one,
    `stale_before` is given, and any note that is not in it is the agent's concern too.
    """
    on_disk = {path: str(reader.cwd / path) for path in paths if path.isprintable()}
    newly_stale = []
    if news := [note for note in _stale(reader) if _version(note) not in heard]:
        touched = [spelt for path in on_disk.values() for spelt in reader.spellings(path)]
        pinned_there = reader.index.notes.keys_pinned_in(touched)
        newly_stale = [
            note
            for note in news
            if note.key in pinned_there
            or (stale_before is not None and note.ref not in stale_before)
        ]
    files = (reader.resolver.file(full) for path, full in on_disk.items() if path not in heard)
    new_files = [file for file in files if file and _may_have_ties(reader, file, heard)]
    if not (newly_stale or new_files):
        return []
    new_paths = [file.path for file in new_files]
    loaded = clients.loaded_by(reader, client, opened=new_paths if stale_before is None else ())
    return hits.without({*loaded, *new_paths}, hits.after_tool(reader, newly_stale, new_files))


def unexplained_commit(reader: Reader) -> UnexplainedCommit | None:
    """A large commit that was just made, and that no note came with."""
    git, notes = reader.checkout.git, reader.index.notes
    log = entries_of(git.attempt("log", "-2", "-z", "--format=%H %ct", "--no-notes", "HEAD", "--"))
    if not log:
        return None
    sha, made_at = log[0].split()
    _, previous_at = log[1].split() if len(log) > 1 else ("", "0")
    if int(made_at) < time.time() - _JUST_NOW or notes.has_one_in_commit(sha):
        return None
    if notes.has_file_created_since(records.timestamp(int(previous_at))):
        return None
    lines = 0
    for entry in entries_of(
        git.run("show", "-z", "--numstat", "--format=", "--relative", "--no-renames", sha)
    ):
        added, removed, path = entry.split("\t", 2)
        if path.startswith(refs.TEAM_NOTES):
            return None
        file = reader.index.files.at(path) if path.isprintable() else None
        if file and file.kind is FileKind.CODE and file.role is Role.SOURCE and added.isdecimal():
            lines += int(added) + int(removed)
    return UnexplainedCommit(refs.of_commit(sha), lines) if lines >= _SIZEABLE else None


def _stale(reader: Reader) -> list[StoredNote]:
    return [note for note in reader.index.notes.stale() if note.kind is not NoteKind.TASK]


def _version(note: StoredNote) -> str:
    """It changes when the note is confirmed or edited."""
    return f"{note.ref} {zlib.crc32(note.record.encode()):x}"


def _may_have_ties(reader: Reader, file: IndexedFile, heard: Container[str]) -> bool:
    index = reader.index
    return (
        index.notes.may_concern(file.path)
        or index.documents.has_pins_in(file.path)
        or index.passages.has_checkboxes()
        or bool(index.passages.tasks_in(file.id))
        or any(r.scope and r.document.path not in heard for r in governing(reader, [file.path]))
    )
