"""Read what ties files together: imports, the names that each uses, and its stored facts."""

import zlib
from collections.abc import Collection
from typing import NamedTuple

from whydb.kinds import Role
from whydb.storage.connection import Db, among
from whydb.storage.files import IndexedFile
from whydb.storage.gaps import ExtractedFacts, Gaps
from whydb.storage.kept_rows import KeptRows


class Importer(NamedTuple):
    """A file that imports another."""

    file_id: int
    path: str
    role: Role
    importance: float
    line: int  # Of its first import of the target.
    target_id: int
    is_stated: bool  # By an import. Else it takes a name from the target through a shared package.


class StoredFacts(NamedTuple):
    """Either the packed facts, or the code to extract them from."""

    path: str
    language: str
    packed: bytes | None
    source: bytes | None


class DeferredFacts(NamedTuple):
    file_id: int
    language: str
    source: bytes


class StoredNeeds(NamedTuple):
    file_id: int
    path: str
    language: str
    needs: bytes  # See `linking.needs`.


class SharedName(NamedTuple):
    """A name that several files use."""

    checksum: int
    users: int


def checksum(name: str) -> int:
    """How a name is stored where it only picks candidates."""
    return zlib.crc32(name.encode(errors="replace")) - (1 << 31)


class Graph:
    def __init__(self, db: KeptRows, gaps: Gaps, *, unkept: Db) -> None:
        self._db, self._gaps, self._unkept = db, gaps, unkept

    def importers_of(self, file_ids: Collection[int]) -> list[Importer]:
        rest = f"FROM imports JOIN files ON id = file_id WHERE target_id {among()} ORDER BY path"
        return self._db.select(Importer, rest, list(file_ids))

    def imported_by(self, file_id: int) -> list[IndexedFile]:
        """The most important first."""
        rest = """FROM imports JOIN files ON id = target_id WHERE file_id = ?
                  ORDER BY importance DESC, path"""
        return self._db.select(IndexedFile, rest, file_id)

    def stated_imports(self, file_id: int) -> list[int]:
        """The ids of the files that an import in this one names."""
        sql = "SELECT target_id FROM imports WHERE file_id = ? AND is_stated"
        return self._db.column(sql, file_id)

    def count_importers(self, file_id: int) -> int:
        return int(self._db.value("SELECT count(*) FROM imports WHERE target_id = ?", file_id))

    def imports_of_source_files(self) -> dict[str, list[str]]:
        """The paths that each one imports."""
        imports: dict[str, list[str]] = {}
        for path, target in self._db.rows(
            """SELECT importer.path, target.path FROM imports
               JOIN files importer ON importer.id = file_id
               JOIN files target ON target.id = target_id
               WHERE importer.role = 'source' ORDER BY 1, 2"""
        ):
            imports.setdefault(path, []).append(target)
        return imports

    def files_using(self, names: Collection[str], beside: int | None = None) -> list[IndexedFile]:
        """The files that call, import or read something of one of these names, by path.

        With `beside`, a joined index need look only in the repository of that file.
        """
        rest = f"""FROM files WHERE id IN (SELECT file_id FROM used_names WHERE checksum {among()})
                   ORDER BY path"""
        return self._db.select(IndexedFile, rest, [checksum(name) for name in names])

    def count_users(self, name: str, at_most: int) -> int:
        sql = "SELECT count(*) FROM (SELECT 1 FROM used_names WHERE checksum = ? LIMIT ?)"
        return int(self._db.value(sql, checksum(name), at_most))

    def shared_names(self, file_id: int, at_most: int) -> list[SharedName]:
        """The names that a file and others use. Their users are counted up to `at_most`."""
        rest = """FROM (SELECT checksum, (SELECT count(*) FROM (
                      SELECT 1 FROM used_names WHERE checksum = own.checksum LIMIT :at_most
                  )) AS users FROM used_names own WHERE file_id = :file_id) WHERE users > 1"""
        return self._db.select(SharedName, rest, file_id=file_id, at_most=at_most)

    def users_of(self, name: SharedName) -> list[int]:
        return self._db.column("SELECT file_id FROM used_names WHERE checksum = ?", name.checksum)

    def count_names_used_by(self, file_id: int) -> int:
        return int(self._db.value("SELECT count(*) FROM used_names WHERE file_id = ?", file_id))

    def has_facts(self, file_id: int) -> bool:
        return self._db.exists("FROM facts WHERE file_id = ?", file_id)

    def facts(self, file_id: int) -> StoredFacts | None:
        rest = "FROM facts JOIN files ON id = file_id WHERE id = ?"
        return self._unkept.select_one(StoredFacts, rest, file_id)

    def expect_facts(self, file_ids: Collection[int]) -> None:
        """A joined index loads them together."""

    def needs(self, file_ids: Collection[int] | None = None) -> list[StoredNeeds]:
        """Of some files, or of all."""
        rest = "FROM facts JOIN files ON id = file_id"
        if file_ids is None:
            return self._unkept.select(StoredNeeds, rest)
        self.expect_facts(file_ids)
        return self._unkept.select(StoredNeeds, f"{rest} WHERE id {among()}", list(file_ids))

    def declared_by_source_files(self) -> list[str]:
        """The keys of `linking.keys` that the product's own code declares."""
        sql = (
            "SELECT DISTINCT key FROM declarations JOIN files ON id = file_id WHERE role = 'source'"
        )
        return self._db.column(sql)

    def offer_facts(self, file: DeferredFacts, packed: bytes) -> None:
        """The session stores them after the answer, unless the index is busy."""
        self._gaps.facts[file.file_id] = ExtractedFacts(**file._asdict(), packed=packed)

    def offered_facts(self, file_id: int) -> bytes | None:
        offered = self._gaps.facts.get(file_id)
        return offered.packed if offered else None

    def count_files_with_facts(self) -> int:
        return int(self._db.value("SELECT count(*) FROM facts"))

    def declarers(self, key: str) -> list[str]:
        """The paths of the files that declare a key of `linking.keys`."""
        sql = "SELECT path FROM declarations JOIN files ON id = file_id WHERE key = ? ORDER BY 1"
        return self._db.column(sql, key)

    def is_declared(self, key: str) -> bool:
        return self._db.exists("FROM declarations WHERE key = ?", key)
