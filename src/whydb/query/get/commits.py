"""Open a commit: choose the files of its diff, and which of them may be read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from whydb import limits, refs
from whydb.caps import only, some
from whydb.config.globs import matcher
from whydb.errors import UnavailableError
from whydb.kinds import ChangeKind, FileKind, Role
from whydb.query.get import unified
from whydb.query.get.unified import Omission
from whydb.query.shared import contents
from whydb.query.shared.reader import Reader
from whydb.query.shared.withheld import withheld
from whydb.sources.code.views.choosing import is_notebook
from whydb.sources.files import roles
from whydb.sources.files.listing import ignored_among
from whydb.sources.git import patches
from whydb.sources.git.command import GitError
from whydb.sources.git.patches import ChangedFile, Patch
from whydb.storage.history import Commit, FileChange

_Files = dict[ChangedFile, FileChange]
"""Each file as git has it, and as the index would: with its path today."""


class FileDiff(NamedTuple):
    """It has either a patch or an omission."""

    file: ChangedFile
    change: FileChange
    patch: Patch | None
    omission: Omission | None


class Changed(NamedTuple):
    parents: list[str]
    files: _Files


class NoDiffError(UnavailableError):
    """Git cannot show what a commit changed."""


def content_of(reader: Reader, commit: Commit, glob: str | None) -> str:
    """Its message, its files and their diff. Where git has no diff, a warning says why."""
    try:
        return _with_diff(reader, commit, glob)
    except NoDiffError as error:
        reader.warn(str(error))
        return contents.of_commit(reader, commit)


def changed_files(reader: Reader, commit: Commit) -> Changed:
    """It may raise `NoDiffError`."""
    if reader.publication:
        raise NoDiffError(f"{refs.of_commit(commit.sha)} has no diff: the hub keeps none.")
    if patches.is_at_shallow_boundary(reader.checkout, commit.sha):
        ref = refs.of_commit(commit.sha)
        raise NoDiffError(
            f"{ref} has no diff: this shallow clone ends there. `git fetch --deepen=1`."
        )
    with _reading(commit):
        parents, changed = patches.changes(reader.checkout, commit.sha)
    return Changed(parents, _with_paths_today(reader, commit, changed))


def diffs_of(
    reader: Reader, commit: Commit, files: _Files, *, most: int, is_narrowed: bool
) -> list[FileDiff]:
    """Those of the `most` important files, in that order. It may raise `NoDiffError`."""
    generated = {file for file, change in files.items() if _is_generated(reader, change)}
    in_order = sorted(files, key=lambda file: (file in generated, _rank(reader, files[file])))
    shown = {file: files[file] for file in in_order[:most]}
    with _reading(commit):
        omitted = dict.fromkeys(_withheld(reader, shown), Omission.WITHHELD)
        if not is_narrowed and len(generated) < len(files):
            omitted = dict.fromkeys(generated, Omission.GENERATED) | omitted
        omitted |= _unreadable(reader, [file for file in shown if file not in omitted])
        read = _patches(reader, commit, [file for file in shown if file not in omitted])
    return [
        FileDiff(file, change, patch=read[file], omission=None)
        if file in read and file not in omitted
        else FileDiff(file, change, patch=None, omission=omitted.get(file, Omission.ABSENT))
        for file, change in shown.items()
    ]


@contextmanager
def _reading(commit: Commit) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        ref = refs.of_commit(commit.sha)
        message = f"{ref} has no diff: a partial or damaged clone may lack it. {error}"
        raise NoDiffError(message) from error


def _patches(reader: Reader, commit: Commit, files: list[ChangedFile]) -> dict[ChangedFile, Patch]:
    paths = {path for file in files for path in (file.old_path, file.path)}
    read = {patch.file: patch for patch in patches.read(reader.checkout, commit.sha, paths)}
    # Among fewer files, git may take a deleted and an added one for a rename.
    for file in set(files) - read.keys():
        alone = patches.read(reader.checkout, commit.sha, {file.old_path, file.path})
        read.update((patch.file, patch) for patch in alone)
    return read


def _with_diff(reader: Reader, commit: Commit, glob: str | None) -> str:
    parents, everything = changed_files(reader, commit)
    files = _matching(reader, everything, glob) if glob else everything
    if glob and not files:
        names = some([change.path for change in everything.values()]) or "nothing here"
        ref = refs.of_commit(commit.sha)
        reader.warn(f"No file of {ref} matches the path {glob!r}. It changed {names}.")
    parts = [contents.of_commit(reader, commit, list((files or everything).values()))]
    if files and len(parents) > 1:
        parts.append(f"A merge, compared with its first parent, {refs.of_commit(parents[0])}.")
    if files:
        parts.append(_diff(reader, commit, files, is_narrowed=bool(glob)))
    return "\n\n".join(filter(None, parts))


def _with_paths_today(reader: Reader, commit: Commit, files: Sequence[ChangedFile]) -> _Files:
    """The index has no files for a merge."""
    history = reader.index.history
    indexed = {change.path: change.path_now for change in history.changes_in(commit.id)}
    found = {}
    for file in sorted(files, key=lambda file: file.path):
        path = _storable(file.path)
        found[file] = FileChange(
            commit_id=commit.id,
            sha=commit.sha,
            depth=commit.depth,
            time=commit.time,
            size=len(files),
            status=file.status,
            path=path,
            old_path=_storable(file.old_path) if file.status is ChangeKind.RENAMED else None,
            path_now=indexed.get(path) or _path_today(reader, path),
        )
    return found


def _path_today(reader: Reader, path: str) -> str:
    return path if reader.index.files.at(path) else reader.index.history.renamed_to(path) or path


def _storable(path: str) -> str:
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _matching(reader: Reader, files: _Files, glob: str) -> _Files:
    """A file or folder as the shell would mean it; else a glob as in `.gitignore`."""
    for path in reader.spellings(glob):
        folder = f"{path.rstrip('/')}/" if path else ""
        named = {
            file: change
            for file, change in files.items()
            if any(f"{name}/".startswith(folder) for name in change.names)
        }
        if named:
            return named
    matches = matcher([glob])
    return {file: change for file, change in files.items() if any(map(matches, change.names))}


def _diff(reader: Reader, commit: Commit, files: _Files, is_narrowed: bool) -> str:
    ref = refs.of_commit(commit.sha)
    diffs = diffs_of(reader, commit, files, most=limits.DIFF_FILES, is_narrowed=is_narrowed)
    if len(diffs) < len(files):
        report = only(f"files of {ref} are in its diff; --path GLOB chooses others", reader.warn)
        report(len(diffs), len(files))
    if absent := [diff.change.path for diff in diffs if diff.omission is Omission.ABSENT]:
        reader.warn(f"This clone lacks {some(absent)} as of {ref}. whydb never fetches.")
    if cut := [diff.change.path for diff in diffs if diff.patch and diff.patch.lines_cut]:
        reader.warn(f"The diff of {some(cut)} is cut. With --path GLOB, fewer files share it.")
    return "\n".join(
        unified.of_patch(diff.patch)
        if diff.patch
        else unified.of_omission(diff.file, diff.omission or Omission.ABSENT)
        for diff in diffs
    )


def _is_generated(reader: Reader, change: FileChange) -> bool:
    files = reader.index.files
    if is_notebook(change.path):
        return True  # Its diff is mostly of outputs.
    if file := files.at(change.path_now):
        return file.role is Role.GENERATED
    return bool(roles.why_not_code(change.path) or files.why_skipped(change.path_now))


def _rank(reader: Reader, change: FileChange) -> int:
    """Source code comes first, then tests and examples, and then all else."""
    file = reader.index.files.at(change.path_now)
    is_code = (
        file.kind is FileKind.CODE if file else bool(reader.index.files.language_of(change.path))
    )
    if not is_code:
        return 2
    return 0 if roles.role_of(change.path) is Role.SOURCE else 1


def _withheld(reader: Reader, files: _Files) -> list[ChangedFile]:
    """A file that was committed, deleted and then ignored is likely to hold a secret too."""
    barred = withheld(reader, files.values())
    unindexed = [
        file.path
        for file, change in files.items()
        if not (file.is_submodule or reader.index.files.at(change.path_now))
    ]
    ignored = ignored_among(reader.checkout, unindexed)
    return [file for file, change in files.items() if change in barred or file.path in ignored]


def _unreadable(reader: Reader, files: Sequence[ChangedFile]) -> dict[ChangedFile, Omission]:
    sizes = patches.blob_sizes(reader.checkout, files)
    found = {}
    for file in files:
        if any(blob not in sizes for blob in file.blobs):
            found[file] = Omission.ABSENT
        elif any(sizes[blob] > limits.FILE_BYTES for blob in file.blobs):
            found[file] = Omission.TOO_LARGE
    return found
