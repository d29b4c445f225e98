"""What the history did to some code."""

import json
from enum import StrEnum
from typing import NamedTuple

_MOST = 0.6


class Change(StrEnum):
    INTRODUCED = "introduced"
    EXTRACTED = "extracted"  # Into a definition or a file of its own.
    CHANGED = "changed"
    RENAMED = "renamed"
    MOVED = "moved"


class Ending(StrEnum):
    """Why a trail ends before it is sure of the commit that wrote the code."""

    SHALLOW = "shallow"
    UNREADABLE = "unreadable"
    DOUBT = "doubt"  # The code may have come from a file that cannot be read.
    LOST = "lost"  # It came back to a commit that it had passed.
    LIMIT = "limit"


class Step(NamedTuple):
    """One commit that changed what the code says, its name or its place."""

    sha: str
    changes: tuple[Change, ...]
    is_origin: bool
    came_from: str | None  # The ref of where the code was, if its name or place is new.
    before: str  # The lines that differ; of many, the first and "…".
    after: str
    lines: int  # How many of them there are.

    def undoes(self, earlier: "Step") -> bool:
        """Whether it puts back just what the earlier one took away."""
        own, swapped = (self.before, self.after), (earlier.after, earlier.before)
        if earlier.is_origin or self.lines != earlier.lines or not any(own):
            return False
        return _bare(own) == _bare(swapped) and not self.repeats(earlier)  # As two reorderings do.

    def repeats(self, other: "Step") -> bool:
        if (self.changes, self.came_from, self.lines) != (
            other.changes,
            other.came_from,
            other.lines,
        ):
            return False
        return _bare((self.before, self.after)) == _bare((other.before, other.after))

    def redoes(self, earlier: "Step") -> bool:
        """Whether it adds most of what the earlier one added, or removes what that removed."""
        added, removed = _lines(earlier.after), _lines(earlier.before)
        wanted, done = (added, _lines(self.after)) if added else (removed, _lines(self.before))
        return len(wanted & done) > _MOST * len(wanted)


class Trail(NamedTuple):
    steps: tuple[Step, ...] = ()  # The newest first.
    ending: Ending | None = None
    ends_at: str | None = None  # The commit that it could not get past.
    uncommitted: tuple[Change, ...] = ()  # What the work tree has done to the code.

    def to_json(self) -> str:
        return json.dumps(self)

    @classmethod
    def from_json(cls, text: str) -> "Trail":
        steps, ending, ends_at, uncommitted = json.loads(text)
        return cls(
            steps=tuple(Step(sha, tuple(map(Change, did)), *rest) for sha, did, *rest in steps),
            ending=ending and Ending(ending),
            ends_at=ends_at,
            uncommitted=tuple(map(Change, uncommitted)),
        )


def _lines(text: str) -> set[str]:
    return {"".join(line.split()) for line in text.split("\n") if any(map(str.isalnum, line))}


def _bare(texts: tuple[str, str]) -> list[str]:
    return ["".join(text.split()) for text in texts]
