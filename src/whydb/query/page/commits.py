"""A commit with its files, each with its diff and its path today."""

from dataclasses import dataclass

from whydb import refs
from whydb.errors import InputError
from whydb.query.get import commits
from whydb.query.get.commits import FileDiff
from whydb.query.get.unified import Omission
from whydb.query.shared.hits import commit_hit
from whydb.query.shared.locating import locate
from whydb.query.shared.reader import Reader
from whydb.query.why.addresses import addresses_of
from whydb.refs import RefKind
from whydb.results.base import Record, Result
from whydb.results.hits import Hit
from whydb.storage.history import FileChange

_FILES_WITH_DIFFS = 40


@dataclass(frozen=True, kw_only=True)
class CommitFile(Record):
    """With neither `lines` nor an `omission`, its diff has to be asked for by its path."""

    path: str
    old_path: str | None
    path_now: str | None  # None if the project no longer has it.
    change: str
    lines: tuple[str, ...] | None
    lines_cut: int
    omission: str | None


@dataclass(frozen=True, kw_only=True)
class OpenCommit(Result):
    commit: Hit
    sha: str
    message: str  # Without the subject.
    parents: tuple[str, ...]
    files: tuple[CommitFile, ...]


def open_commit(reader: Reader, ref: str, *, path: str | None = None) -> OpenCommit:
    """With a `path`, only that file, whose diff then has all the room."""
    location = locate(reader, ref)
    commit = reader.index.history.with_sha(location.name)
    if location.kind is not RefKind.COMMIT or commit is None:
        raise InputError(f"{location.ref} is no commit.")
    try:
        parents, changed = commits.changed_files(reader, commit)
        chosen = {file: change for file, change in changed.items() if path in (None, change.path)}
        diffs = commits.diffs_of(
            reader, commit, chosen, most=_FILES_WITH_DIFFS, is_narrowed=bool(path)
        )
        changes = list(chosen.values())
    except commits.NoDiffError as error:
        reader.warn(str(error))
        parents, diffs, changes = [], [], reader.index.history.changes_in(commit.id)
    read = {diff.change: diff for diff in diffs}
    files = [_file(reader, each, read.get(each)) for each in dict.fromkeys([*read, *changes])]
    return OpenCommit(
        commit=commit_hit(reader, commit, title=commit.subject, links=addresses_of(reader, commit)),
        sha=commit.sha,
        message=commit.body,
        parents=tuple(map(refs.of_commit, parents)),
        files=tuple(files),
    )


def _file(reader: Reader, change: FileChange, diff: FileDiff | None) -> CommitFile:
    patch, omission = (diff.patch, diff.omission) if diff else (None, None)
    if patch and patch.is_binary:
        patch, omission = None, Omission.BINARY
    return CommitFile(
        path=change.path,
        old_path=change.old_path,
        path_now=change.path_now if reader.index.files.at(change.path_now) else None,
        change=change.status.name.lower(),
        lines=tuple(patch.lines) if patch else None,
        lines_cut=patch.lines_cut if patch else 0,
        omission=omission.value if omission and omission is not Omission.GENERATED else None,
    )
