"""Which instruction files govern which files."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from whydb import refs
from whydb.config.globs import matcher
from whydb.query.shared.reader import Reader
from whydb.storage.documents import Document, InstructionFile


class Governing(NamedTuple):
    document: Document
    scope: str  # Its folder or its globs. Empty if it is for the whole project.
    opening: str


def governing(reader: Reader, paths: Collection[str]) -> list[Governing]:
    """Those for the whole project, and then those for some of the paths, the narrowest first.

    Of files that say the same, one comes. A file that only imports others comes as those.
    """
    files = {file.path: file for file in reader.index.documents.instruction_files()}
    rules = [file for file in files.values() if file.is_rule]
    scoped = [file for file in rules if file.scope and governs_any(file, paths)]
    scoped.sort(key=lambda file: (-file.folder.count("/"), not file.globs))
    general = [file for file in rules if not file.scope]
    found: dict[str, Governing] = {}
    for file in [*general, *scoped]:
        for path in _stands_for(file, files, seen=set()):
            document, own = reader.index.documents.at(path), files.get(path)
            if document and not document.retired:
                opening = own.opening if own else document.description
                key = own.digest if own else path
                found.setdefault(key, Governing(document, file.scope, opening))
    return list(found.values())


def governs_any(file: InstructionFile, paths: Collection[str]) -> bool:
    """In a folder of its own, a glob may count from that folder or from the root."""
    below = [path for path in paths if path.startswith(file.folder) and not refs.is_outside(path)]
    if not (file.globs and below):
        return bool(below)
    matches = _matcher(file.globs)
    return any(matches(path.removeprefix(file.folder)) or matches(path) for path in below)


def _stands_for(
    file: InstructionFile, files: dict[str, InstructionFile], seen: set[str]
) -> Iterator[str]:
    if file.opening:
        yield file.path
        return
    seen.add(file.path)
    for path in file.imported_paths:
        if path not in files:
            yield path
        elif path not in seen:
            yield from _stands_for(files[path], files, seen)


@lru_cache(maxsize=256)
def _matcher(globs: str) -> Callable[[str], bool]:
    return matcher(globs.split("\n"))
