"""What a note says, whether a file or a commit message holds it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from whydb.patterns import pattern

FORMAT = 1
KINDS = ("decision", "lesson", "task", "rule")
STATUSES = ("active", "done", "retired", "superseded")
CHECKS = ("contains", "absent")
EDGES = (
    "supersedes",
    "guarded_by",
    "depends_on",
    "implements",
    "decided_by",
    "warns_about",
    "relates_to",
)

_CODE_LIKE = pattern(
    r"`([^`\n]{3,60})`|\b([A-Z]{2,}-\d+|[A-Za-z]\w*_\w+|[A-Za-z]*[a-z][A-Z]\w+)\b", re.ASCII
)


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


class Typed(NamedTuple):
    """An edge or a check: `TYPE:VALUE`."""

    type: str
    value: str

    def __str__(self) -> str:
        return f"{self.type}:{self.value}"


class Written(NamedTuple):
    """A note as it is written down, with nothing that the index works out."""

    id: str
    title: str
    body: str = ""
    kind: str = "decision"
    status: str = "active"
    tier: str = "normal"
    author: str = ""
    created: str = ""
    confirmed: str = ""
    anchors: tuple[str, ...] = ()
    edges: tuple[Typed, ...] = ()
    checks: tuple[Typed, ...] = ()
    pins: tuple[Pin, ...] = ()


def typed(text: str) -> Typed:
    """`Guarded-By: x` is read as `guarded_by:x`. The caller checks the type."""
    kind, _, value = text.partition(":")
    return Typed(kind.strip().lower().replace("-", "_"), value.strip())


def code_like(text: str) -> list[str]:
    """The terms of a text that are no ordinary words: `quoted`, ADR-12, snake_case, camelCase."""
    return list(dict.fromkeys(quoted or bare for quoted, bare in _CODE_LIKE.findall(text)))


def pack(note: Written) -> str:
    return json.dumps(note, separators=(",", ":"))


def unpack(packed: str) -> Written:
    note = Written(*json.loads(packed))
    return note._replace(
        anchors=tuple(note.anchors),
        edges=tuple(Typed(*edge) for edge in note.edges),
        checks=tuple(Typed(*check) for check in note.checks),
        pins=tuple(map(unpack_pin, note.pins)),
    )


def unpack_pin(values: Sequence[Any]) -> Pin:
    return Pin(*values)._replace(words=tuple(values[-1]))
