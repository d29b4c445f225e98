"""What a note says, whether a file or a commit message holds it."""

import json
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from whydb.kinds import NoteKind, NoteStatus, Tier

FORMAT = 1


class Pin(NamedTuple):
    """A claim on code. All but `ref` is empty in a pin that was written by hand."""

    ref: str
    commit: str = ""
    blob: str = ""
    fingerprint: str = ""
    twins: str = ""  # Where the same code was found too: none, elsewhere or here, in its own file.
    namesakes: str = ""  # Whether others had its name: none, short (its last part) or full.
    within: str = ""  # The symbol around a range of lines.
    copy: str = ""  # `2/3` for the second of three equal ranges there.
    words: tuple[str, ...] = ()  # Rare words of the code, by which to look for it.

    def as_mapping(self) -> dict[str, str | tuple[str, ...]]:
        """As a header holds it: without the facts that are empty."""
        return {name: fact for name, fact in self._asdict().items() if fact}


class TypedValue(NamedTuple):
    """An edge or a check: `TYPE:VALUE`."""

    type: str
    value: str

    def __str__(self) -> str:
        return f"{self.type}:{self.value}"

    def as_mapping(self) -> dict[str, str]:
        return {self.type: self.value}


class WrittenNote(NamedTuple):
    """A note as it is written down, with nothing that the index works out."""

    id: str
    title: str
    body: str = ""
    kind: NoteKind = NoteKind.DECISION
    status: NoteStatus = NoteStatus.ACTIVE
    tier: Tier = Tier.NORMAL
    author: str = ""
    created: str = ""
    confirmed: str = ""
    anchors: tuple[str, ...] = ()
    edges: tuple[TypedValue, ...] = ()
    checks: tuple[TypedValue, ...] = ()
    pins: tuple[Pin, ...] = ()


def parse_typed(text: str) -> TypedValue:
    """`Guarded-By: x` is read as `guarded_by:x`. The caller checks the type."""
    kind, _, value = text.partition(":")
    return TypedValue(kind.strip().lower().replace("-", "_"), value.strip())


def timestamp(seconds: float) -> str:
    """A time as notes spell it. Such texts sort by time."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def pack(note: WrittenNote) -> str:
    return json.dumps(note, separators=(",", ":"))


def unpack(packed: str) -> WrittenNote:
    note = WrittenNote._make(json.loads(packed))
    return note._replace(
        kind=NoteKind(note.kind),
        status=NoteStatus(note.status),
        tier=Tier(note.tier),
        anchors=tuple(note.anchors),
        edges=tuple(map(TypedValue._make, note.edges)),
        checks=tuple(map(TypedValue._make, note.checks)),
        pins=tuple(map(unpack_pin, note.pins)),
    )


def unpack_pin(values: Sequence[Any]) -> Pin:
    pin = Pin._make(values)
    return pin._replace(words=tuple(pin.words))
