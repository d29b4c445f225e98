"""The tables that are copied between indexes, and what each column holds."""

from enum import Enum, auto
from typing import Any, NamedTuple

Row = tuple[Any, ...]


class Holds(Enum):
    FILE = auto()  # The id of one.
    PART = auto()
    NOTE = auto()
    COMMIT = auto()
    PATH = auto()  # Or a ref that starts with one.
    COLLECTION = auto()
    DECLARATION = auto()  # A key of `linking.keys`.


class Table(NamedTuple):
    columns: tuple[str, ...]
    holds: dict[str, Holds]  # For the columns that differ from one index to another.
    has_key: bool = True  # Else SQLite would take a row twice.


def _table(columns: str, *, has_key: bool = True, **holds: Holds) -> Table:
    return Table(tuple(columns.split()), holds, has_key)


_PIN = "ref state now path symbol line end_line reason basis"
_PLACES_OF_A_PIN = {"ref": Holds.PATH, "now": Holds.PATH, "path": Holds.PATH}

TABLES = {
    "files": _table(
        "id path name kind language role collection blob lines importance",
        id=Holds.FILE,
        path=Holds.PATH,
        collection=Holds.COLLECTION,
    ),
    "spans": _table("id name short kind line end_line signature summary", id=Holds.PART),
    "passages": _table("id kind section title line end_line", id=Holds.PART),
    "mentions": _table("passage_id name", passage_id=Holds.PART),
    "sections": _table("file_id name title line end_line", file_id=Holds.FILE),
    "documents": _table(
        "file_id source spec_folder document_type spec_level title description tier weight"
        " status successor state",
        file_id=Holds.FILE,
        successor=Holds.PATH,
    ),
    "instruction_files": _table(
        "file_id is_rule folder globs imports opening digest", file_id=Holds.FILE
    ),
    "document_refs": _table("file_id ref explicit", file_id=Holds.FILE, ref=Holds.PATH),
    "document_pins": _table(
        f"file_id {_PIN}", has_key=False, file_id=Holds.FILE, **_PLACES_OF_A_PIN
    ),
    "imports": _table("file_id target_id line is_stated", file_id=Holds.FILE, target_id=Holds.FILE),
    "facts": _table("file_id needs packed source", file_id=Holds.FILE),
    "used_names": _table("file_id checksum", file_id=Holds.FILE),
    "declarations": _table("file_id key", file_id=Holds.FILE, key=Holds.DECLARATION),
    "notes": _table(
        "key id kind title body tier private path author created status written_status state"
        " successor sha settled failed remark text_digest code_digest record",
        key=Holds.NOTE,
        path=Holds.PATH,
    ),
    "pins": _table(f"note_key {_PIN}", has_key=False, note_key=Holds.NOTE, **_PLACES_OF_A_PIN),
    "edges": _table(
        "note_key type target path",
        has_key=False,
        note_key=Holds.NOTE,
        target=Holds.PATH,
        path=Holds.PATH,
    ),
    "anchors": _table("note_key phrase anchor", note_key=Holds.NOTE),
    "commits": _table("id sha depth time author subject body size searchable", id=Holds.COMMIT),
    "file_changes": _table(
        "commit_id status path old_path path_now",
        commit_id=Holds.COMMIT,
        path=Holds.PATH,
        old_path=Holds.PATH,
        path_now=Holds.PATH,
    ),
}
"""The first column of each says whose row it is. The hub stores these: see `hub.layout.VERSION`."""
