"""What `report notes` can find about a note."""

from enum import StrEnum
from typing import NamedTuple

from whydb.query.shared.reasons import Reason
from whydb.storage.notes import StoredNote


class FindingKind(StrEnum):
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    SAME_CODE = "same_code"
    DEAD_NAME = "dead_name"
    LONG_STALE = "long_stale"


class Finding(NamedTuple):
    note: StoredNote
    kind: FindingKind
    reason: Reason
    score: float  # From 0 to 1: how much it wants a look.
    other: StoredNote | None = None  # The older note of a pair.
