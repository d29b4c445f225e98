"""Write one file of a commit's diff, in git's unified format."""

import json
from enum import StrEnum

from whydb.kinds import ChangeKind
from whydb.sources.git.patches import ChangedFile, Patch


class Omission(StrEnum):
    """Why a file's lines are not shown."""

    WITHHELD = "Withheld: the file is secret, excluded or ignored."
    GENERATED = "Generated, vendored or data; --path shows it."
    BINARY = "Binary."
    TOO_LARGE = "Too large to show."
    ABSENT = "Its content is not in this clone."


def of_omission(file: ChangedFile, omission: Omission) -> str:
    return "\n".join([*_header(file), f"({omission})"])


def of_patch(patch: Patch) -> str:
    file = patch.file
    if patch.is_binary:
        return of_omission(file, Omission.BINARY)
    lines = _header(file)
    if patch.lines:
        before = _quoted(f"a/{file.old_path}") if file.old_blob else "/dev/null"
        after = _quoted(f"b/{file.path}") if file.blob else "/dev/null"
        lines += [f"--- {before}", f"+++ {after}", *patch.lines]
    if patch.lines_cut:
        lines.append(f"({patch.lines_cut:,} more lines; --path gives a file more room.)")
    return "\n".join(lines)


def _header(file: ChangedFile) -> list[str]:
    lines = [f"diff --git {_quoted(f'a/{file.old_path}')} {_quoted(f'b/{file.path}')}"]
    if file.status is ChangeKind.ADDED:
        lines.append(f"new file mode {file.mode}")
    elif file.status is ChangeKind.DELETED:
        lines.append(f"deleted file mode {file.old_mode}")
    elif file.old_mode != file.mode:
        lines += [f"old mode {file.old_mode}", f"new mode {file.mode}"]
    if file.status is ChangeKind.RENAMED:
        lines += [f"rename from {_quoted(file.old_path)}", f"rename to {_quoted(file.path)}"]
    return lines


def _quoted(path: str) -> str:
    return path if path.isprintable() and '"' not in path else json.dumps(path)
