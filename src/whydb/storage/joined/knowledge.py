"""The readers of documents, passages and notes, each loading what it is asked for.

A list that names no file or note, such as that of the rules, is the root's.
"""

from collections.abc import Collection

from whydb.kinds import NoteKind, NoteStatus, Tier
from whydb.storage.connection import among
from whydb.storage.documents import Document, DocumentRef, Documents, InstructionFile, Section
from whydb.storage.gaps import Gaps
from whydb.storage.joined.loader import Loader
from whydb.storage.kept_rows import KeptRows
from whydb.storage.notes import Notes, StoredEdge, StoredNote, StoredPin
from whydb.storage.passages import Mention, Passage, Passages

_OF_A_NOTE = ("pins", "edges", "anchors")


class JoinedDocuments(Documents):
    def __init__(self, db: KeptRows, loader: Loader) -> None:
        super().__init__(db)
        self._loader = loader

    def get(self, file_id: int) -> Document:
        self._loader.load("documents", "file_id", [file_id])
        return super().get(file_id)

    def at(self, path: str) -> Document | None:
        self._loader.load("files", "path", [path])
        file_ids = self._db.column("SELECT id FROM files WHERE path = ?", path)
        self._loader.load("documents", "file_id", file_ids)
        return super().at(path)

    def with_ids(self, file_ids: Collection[int]) -> list[Document]:
        self._loader.load("documents", "file_id", file_ids)
        return super().with_ids(file_ids)

    def instruction_files(self) -> list[InstructionFile]:
        self._loader.load_in_root("instruction_files", "is_rule", [0, 1])
        return super().instruction_files()

    def rules(self) -> list[Document]:
        self._loader.load_in_root("documents", "tier", [Tier.CONSTITUTIONAL.value])
        return super()._where("tier = ?", Tier.CONSTITUTIONAL.value)

    def retired_ids(self) -> list[int]:
        self._loader.load("documents", "retired", [True])
        return super().retired_ids()

    def spec_folders(
        self, source: str | None = None, tier: Tier | None = None
    ) -> dict[int, str | None]:
        self._loader.load_all("documents")
        return super().spec_folders(source, tier)

    def sections(self, file_id: int) -> list[Section]:
        self._loader.load("sections", "file_id", [file_id])
        return super().sections(file_id)

    def refs(self, file_id: int) -> list[DocumentRef]:
        self._loader.load("document_refs", "file_id", [file_id])
        return super().refs(file_id)

    def pins(self, file_id: int) -> list[StoredPin]:
        self._loader.load("document_pins", "file_id", [file_id])
        return super().pins(file_id)

    def _where(self, condition: str, *parameters: object) -> list[Document]:
        self._loader.load_root("documents", "document_pins")
        return super()._where(condition, *parameters)


class JoinedPassages(Passages):
    def __init__(self, db: KeptRows, loader: Loader) -> None:
        super().__init__(db)
        self._loader = loader

    def with_ids(self, passage_ids: Collection[int]) -> list[Passage]:
        self._loader.load("passages", "id", passage_ids)
        return super().with_ids(passage_ids)

    def of_file(self, file_id: int) -> list[Passage]:
        self._loader.load("passages", "file_id", [file_id])
        return super().of_file(file_id)

    def ids_in(self, file_ids: Collection[int]) -> frozenset[int]:
        self._loader.load("passages", "file_id", file_ids)
        return super().ids_in(file_ids)

    def tasks_in(self, file_id: int) -> list[Passage]:
        self._loader.load("passages", "file_id", [file_id])
        return super().tasks_in(file_id)

    def tasks(self) -> list[Passage]:
        self._loader.load_root("passages")
        return super().tasks()

    def has_mentions(self) -> bool:
        return True

    def mentions_of(self, names: Collection[str]) -> list[Mention]:
        self._loader.load("mentions", "name", names)
        return super().mentions_of(names)


class JoinedNotes(Notes):
    """A note is always loaded with its pins, edges and anchors."""

    def __init__(self, db: KeptRows, gaps: Gaps, loader: Loader) -> None:
        super().__init__(db, gaps)
        self._loader = loader

    def get_and_request_pins(self, key: int) -> StoredNote:
        self._load([key])
        return super().get_and_request_pins(key)

    def with_keys(self, keys: Collection[int]) -> list[StoredNote]:
        self._load(keys)
        return super()._where(f"key {among()}", list(keys))

    def pins(self, key: int) -> list[StoredPin]:
        self._load([key])
        return super().pins(key)

    def with_id(self, note_id: str) -> StoredNote | None:
        self._loader.load("notes", "id", [note_id])
        note = super().with_id(note_id)
        self._load([note.key] if note else [])
        return note

    def ids_starting(self, start: str) -> list[str]:
        self.with_id(start)
        self._load_root()
        return super().ids_starting(start)

    def keys(
        self,
        kind: NoteKind | None = None,
        status: NoteStatus | None = None,
        tier: Tier | None = None,
    ) -> list[int]:
        self._loader.load_all("notes")
        return super().keys(kind, status, tier)

    def keys_pinned_in(self, paths: Collection[str]) -> set[int]:
        self._loader.load("pins", "path", paths)
        return super().keys_pinned_in(paths)

    def pinned_in(self, path: str) -> list[StoredNote]:
        self._load(self.keys_pinned_in([path]))
        rest = "key IN (SELECT note_key FROM pins WHERE path = ?) AND status = 'active'"
        return super()._where(rest, path)

    def has_pins(self) -> bool:
        return True

    def has_edges(self) -> bool:
        return True

    def edges_into(self, path: str) -> list[StoredEdge]:
        self._loader.load("edges", "path", [path])
        self._load(self._db.column("SELECT note_key FROM edges WHERE path = ?", path))
        return super().edges_into(path)

    def edges_to(self, targets: Collection[str]) -> list[StoredEdge]:
        self._loader.load("edges", "target", targets)
        sql = f"SELECT note_key FROM edges WHERE target {among()}"
        self._load(self._db.column(sql, list(targets)))
        return super().edges_to(targets)

    def _where(self, condition: str, *parameters: object) -> list[StoredNote]:
        self._load_root()
        return super()._where(condition, *parameters)

    def _load(self, keys: Collection[int]) -> None:
        self._loader.load("notes", "key", keys)
        for table in _OF_A_NOTE:
            self._loader.load(table, "note_key", keys)

    def _load_root(self) -> None:
        self._loader.load_root("notes", *_OF_A_NOTE)
