"""The hub's indexes, and what their documents hold.

A *unit* is what is sent or kept as a whole: a file, a file's entry, a note or a commit. It has one
document with its rows of the index's tables, and one for each of its rows of text. None is ever
changed. The document of its repository says which units count.
"""

from enum import StrEnum
from typing import Any, NamedTuple

from whydb.errors import HubError, InputError
from whydb.hub.client import Client, Json, RefusedError
from whydb.storage.fulltext import FIELDS, Corpus
from whydb.storage.scoring import K1

VERSION = 1
"""Raise it when a mapping changes, or `storage.joined.tables`, or how terms are made."""


class UnitKind(StrEnum):
    FILE = "file"  # What its text alone decides.
    ENTRY = "entry"  # What other files have a part in, such as its importance. It is small.
    NOTE = "note"
    COMMIT = "commit"


TABLES_OF = {
    UnitKind.FILE: ("spans", "passages", "mentions", "sections", "used_names"),
    UnitKind.ENTRY: (
        *("files", "imports", "declarations"),
        *("documents", "instruction_files", "document_refs", "document_pins"),
    ),
    UnitKind.NOTE: ("notes", "pins", "edges", "anchors"),
    UnitKind.COMMIT: ("commits", "file_changes"),
}
KEYED_COLUMNS = {  # Those by which a unit can be found, beside its owner's id.
    "files": ("path", "name"),
    "imports": ("target_id",),
    "declarations": ("key",),
    "documents": ("tier",),
    "instruction_files": ("is_rule",),
    "spans": ("short",),
    "mentions": ("name",),
    "used_names": ("checksum",),
    "notes": ("id",),
    "pins": ("path",),
    "edges": ("path", "target"),
    "commits": ("sha",),
    "file_changes": ("path_now",),
}
# OpenSearch takes no weight of a field below 1. To scale them all and `k1` alike changes no score.
LEAST_FIELD_WEIGHT = dict.fromkeys(Corpus, 1.0) | {Corpus.FILES: 0.12}

_SHARDS = 2
_KEYWORD = {"type": "keyword"}
_NUMBER = {"type": "long"}
_ONLY_SEARCHED = {"type": "keyword", "doc_values": False, "ignore_above": 2000}
_ONLY_READ = {"type": "keyword", "index": False}
_OF_EVERY_UNIT = {
    "repository": _KEYWORD,
    "batch": _KEYWORD,
    "generation": _NUMBER,
    "unit": _NUMBER,
    "owner": _NUMBER,  # The id of its file, note or commit.
    "address": _ONLY_READ,
}


class DocumentId(NamedTuple):
    """What tells a document from all others. `row` is that of a row of text, or else the owner."""

    repository: str
    batch: str  # The attempt to publish that wrote it.
    unit: int
    row: int

    def __str__(self) -> str:
        return "/".join(map(str, self))

    @classmethod
    def of_hit(cls, hit: Json) -> "DocumentId":
        repository, batch, unit, row = hit["fields"]["address"][0].split("/")
        return cls(repository, batch, unit=int(unit), row=int(row))


class Indexes(NamedTuple):
    prefix: str

    @property
    def repositories(self) -> str:
        return f"{self.prefix}-repositories"

    @property
    def units(self) -> str:
        return f"{self.prefix}-units"

    def text(self, corpus: Corpus) -> str:
        return f"{self.prefix}-text-{corpus}"

    @property
    def of_units(self) -> str:
        """All that hold the documents of units, as a request names them."""
        return ",".join([*map(self.text, Corpus), self.units])


def key(table: str, column: str, value: object) -> str:
    return f"{table}.{column}={str(value).lower() if column == 'short' else value}"


def create_missing(client: Client) -> None:
    """It refuses indexes of another version. Those that exist keep their shards and replicas."""
    indexes = Indexes(client.address.prefix)
    wanted = definitions(indexes)
    counted = client.request("GET", f"/{indexes.repositories}/_count", ignore_unavailable="true")
    found = client.request("GET", f"/{','.join(wanted)}/_mapping", ignore_unavailable="true")
    for name, index in found.items():
        if (version := index["mappings"].get("_meta", {}).get("whydb")) != VERSION:
            raise InputError(f"Nothing was published. {other_version(name, version)}")
    missing = sorted(wanted.keys() - found.keys())
    if missing and counted.get("count"):
        raise InputError(
            f"Nothing was published. The hub has lost its index {missing[0]}. Restore it, or delete"
            " the others and publish every repository anew."
        )
    for name in missing:
        try:
            client.request("PUT", f"/{name}", wanted[name])
        except RefusedError as refusal:
            if "already exists" not in str(refusal):  # Another publish was quicker.
                raise


def other_version(index: str, version: Any) -> str:
    has = f"has mapping version {version}" if version else "was not made by whydb"
    return (
        f"The hub's index {index} {has}, and this whydb has version {VERSION}. Use the same whydb"
        " everywhere, or publish anew under another prefix: [hub] index."
    )


def refuse_other_version(index: str, version: Any) -> None:
    if version != VERSION:
        raise HubError(other_version(index, version))


def definitions(indexes: Indexes) -> dict[str, Json]:
    of_packages = dict.fromkeys(("provides", "requires", "exports", "takes"), _ONLY_SEARCHED)
    of_a_unit = {"kind": _KEYWORD, "keys": _ONLY_SEARCHED}
    by_name = {
        indexes.repositories: _index({"name": _KEYWORD, **of_packages}, shards=1),
        indexes.units: _index(_OF_EVERY_UNIT | of_a_unit, source={"excludes": ["keys"]}),
    }
    for corpus, fields in FIELDS.items():
        text = dict.fromkeys(fields, {"type": "text", "analyzer": "whitespace"})  # noqa: RUF024
        index = _index(_OF_EVERY_UNIT | text | {"row": _NUMBER}, source={"enabled": False})
        k1 = K1 / LEAST_FIELD_WEIGHT[corpus]
        index["settings"]["similarity"] = {"default": {"type": "BM25", "k1": k1}}
        by_name[indexes.text(corpus)] = index
    return by_name


def _index(properties: Json, *, shards: int = _SHARDS, source: Json | None = None) -> Json:
    mappings = {"dynamic": False, "_meta": {"whydb": VERSION}, "properties": properties}
    return {
        "settings": {"number_of_shards": shards, "auto_expand_replicas": "0-1"},
        "mappings": mappings | ({"_source": source} if source else {}),
    }
