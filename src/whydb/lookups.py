"""What the resolver and the judging of pins can ask about a workspace.

A stored verdict keeps each lookup that it made, with the answer. A refresh asks again those whose
answers may have changed, and redoes the work where one has. So nobody has to foresee what could
outdate a verdict. `pins.answers` gives the answers.
"""

from enum import StrEnum
from typing import NamedTuple


class LookupKind(StrEnum):
    # Of the indexed files. The subject is a path.
    IS_INDEXED = "is indexed"
    CONTENT = "content"
    # Of the indexed files. The subject is a name, or words.
    SYMBOLS_NAMED = "symbols named"
    SECTIONS_NAMED = "sections named"
    FILES_NAMED = "files named"
    CODE_WITH_WORDS = "code with words"
    FILES_WITH_WORDS = "files with words"
    # Of the indexed history. The subject is a path.
    COMMITS_OF = "commits of"
    COMMITTED_RENAME = "committed rename"
    # Of git. The subject is a path, or `REVISION:PATH`, or `BLOB:PATH`.
    STAGED_RENAME = "staged rename"
    IS_HIDDEN = "is hidden"
    FILE_AT_REVISION = "file at revision"
    HAS_BLOB = "has blob"
    # Of the disk. The subject is a path.
    ON_DISK = "on disk"
    IS_LEFT_OUT = "is left out"  # On disk, and not indexed.


class Lookup(NamedTuple):
    kind: LookupKind
    subject: str
