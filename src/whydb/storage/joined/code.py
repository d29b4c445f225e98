"""The readers of files, symbols and the graph, each loading what it is asked for."""

from collections.abc import Collection, Iterable
from typing import Protocol

from whydb.kinds import Role, SymbolKind
from whydb.refs import Location
from whydb.storage.files import Files, IndexedFile
from whydb.storage.gaps import Gaps
from whydb.storage.graph import Graph, Importer, SharedName, StoredFacts, checksum
from whydb.storage.joined import mounts
from whydb.storage.joined.loader import Loader
from whydb.storage.joined.tables import Holds, Row
from whydb.storage.kept_rows import KeptRows
from whydb.storage.symbols import Span, Symbols


class JoinedFiles(Files):
    def __init__(self, db: KeptRows, loader: Loader) -> None:
        super().__init__(db)
        self._loader = loader

    def at(self, path: str) -> IndexedFile | None:
        self._loader.load("files", "path", [path])
        return super().at(path)

    def at_paths(self, paths: Collection[str]) -> list[IndexedFile]:
        self._loader.load("files", "path", paths)
        return super().at_paths(paths)

    def with_id(self, file_id: int) -> IndexedFile | None:
        self._loader.load("files", "id", [file_id])
        return super().with_id(file_id)

    def with_ids(self, file_ids: Collection[int]) -> list[IndexedFile]:
        self._loader.load("files", "id", file_ids)
        return super().with_ids(file_ids)

    def named(self, name: str) -> list[IndexedFile]:
        self._loader.load("files", "name", [name])
        return super().named(name)

    def has_at_or_below(self, path: str) -> bool:
        self._loader.load_all("files", of=[self._loader.mount_of(path)])
        return super().has_at_or_below(path)

    def with_role(self, role: Role) -> list[IndexedFile]:
        self._loader.load_all("files")
        return super().with_role(role)

    def all(self) -> list[IndexedFile]:
        self._loader.load_all("files")
        return super().all()

    def paths(self) -> set[str]:
        return {file.path for file in self.all()}

    def paths_of_code(self) -> list[str]:
        self._loader.load_all("files")
        return super().paths_of_code()


class JoinedSymbols(Symbols):
    def __init__(self, db: KeptRows, files: Files, loader: Loader) -> None:
        super().__init__(db, files)
        self._loader = loader

    def get(self, span_id: int) -> Span:
        self._loader.load("spans", "id", [span_id])
        return super().get(span_id)

    def with_ids(self, span_ids: Collection[int]) -> list[Span]:
        self._loader.load("spans", "id", span_ids)
        return super().with_ids(span_ids)

    def ids_in(self, file_id: int) -> list[int]:
        self._loader.load("spans", "file_id", [file_id])
        return super().ids_in(file_id)

    def spans_of(self, file_id: int) -> list[Span]:
        self._loader.load("spans", "file_id", [file_id])
        return super().spans_of(file_id)

    def named(self, short: str, *, any_case: bool = False, limit: int = -1) -> list[Span]:
        self._loader.load("spans", "short", [short])
        return super().named(short, any_case=any_case, limit=limit)

    def is_defined_elsewhere(self, span: Span, *, by_prototype: bool = True) -> bool:
        self._loader.load("spans", "short", [span.short])
        return super().is_defined_elsewhere(span, by_prototype=by_prototype)

    def of_source_files(self, kinds: Collection[SymbolKind]) -> list[Span]:
        self._loader.load_root("spans")
        return super().of_source_files(kinds)

    def _in_file(self, location: Location, condition: str) -> list[Span]:
        if file := self._files.at(location.path):
            self._loader.load("spans", "file_id", [file.id])
        return super()._in_file(location, condition)


class Crossings(Protocol):
    """Rows for the imports from one repository into another, which no index has."""

    def into(self, file_ids: Collection[int]) -> Iterable[Row]: ...

    def out_of(self, file_ids: Collection[int]) -> Iterable[Row]: ...


class JoinedGraph(Graph):
    """Unless it `follows_calls`, a mounted repository has imports but no facts."""

    def __init__(self, db: KeptRows, gaps: Gaps, loader: Loader, *, follows_calls: bool) -> None:
        super().__init__(db, gaps, unkept=loader.db)
        self._loader, self._follows_calls = loader, follows_calls
        self.crossings: Crossings | None = None

    def importers_of(self, file_ids: Collection[int]) -> list[Importer]:
        self._load_imports("target_id", file_ids)
        return super().importers_of(file_ids)

    def count_importers(self, file_id: int) -> int:
        self._load_imports("target_id", [file_id])
        return super().count_importers(file_id)

    def imported_by(self, file_id: int) -> list[IndexedFile]:
        self._load_imports("file_id", [file_id])
        return super().imported_by(file_id)

    def stated_imports(self, file_id: int) -> list[int]:
        self._load_imports("file_id", [file_id])
        return super().stated_imports(file_id)

    def imports_of_source_files(self) -> dict[str, list[str]]:
        self._loader.load_root("imports")
        return super().imports_of_source_files()

    def files_using(self, names: Collection[str], beside: int | None = None) -> list[IndexedFile]:
        home = None if beside is None else self._loader.mounts[mounts.slot_of(Holds.FILE, beside)]
        self._loader.load("used_names", "checksum", map(checksum, names), only=home)
        return super().files_using(names)

    def count_users(self, name: str, at_most: int) -> int:
        self._loader.load("used_names", "checksum", [checksum(name)])
        return super().count_users(name, at_most)

    def shared_names(self, file_id: int, at_most: int) -> list[SharedName]:
        """Empty, since that would load the users of every name in the file."""
        return []

    def has_facts(self, file_id: int) -> bool:
        return self.facts(file_id) is not None

    def facts(self, file_id: int) -> StoredFacts | None:
        self.expect_facts([file_id])
        return super().facts(file_id)

    def expect_facts(self, file_ids: Collection[int]) -> None:
        at_root = (each for each in file_ids if mounts.slot_of(Holds.FILE, each) == mounts.ROOT)
        self._loader.load("facts", "file_id", file_ids if self._follows_calls else at_root)

    def declarers(self, key: str) -> list[str]:
        self._load_declarers(key)
        return super().declarers(key)

    def is_declared(self, key: str) -> bool:
        self._load_declarers(key)
        return super().is_declared(key)

    def _load_declarers(self, key: str) -> None:
        only = None if self._follows_calls else self._loader.mounts.get(mounts.ROOT)
        self._loader.load("declarations", "key", [key], only=only)

    def _load_imports(self, column: str, file_ids: Collection[int]) -> None:
        self._loader.load("imports", column, file_ids)
        if self.crossings:
            find = self.crossings.into if column == "target_id" else self.crossings.out_of
            self._loader.insert("imports", list(find(file_ids)))
