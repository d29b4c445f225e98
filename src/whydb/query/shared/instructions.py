"""Which instruction files govern which files."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from whydb import refs
from whydb.config.globs import matcher
from whydb.patterns import pattern
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import withheld_paths
from whydb.storage.documents import Document, InstructionFile

_WILDCARDS = pattern(r"\*\*/|[*?]|\{.*\}| in ")


class Governing(NamedTuple):
    document: Document
    scope: str  # The folder or the glob by which it applies. Empty if it is for the whole project.
    opening: str


def governing(reader: Reader, paths: Collection[str], *, private: bool = True) -> list[Governing]:
    """Those for the whole project, and then those for some of the paths, the narrowest first.

    Of files that say the same, one comes. A file that only imports others comes as those.
    """
    files = {file.path: file for file in reader.index.documents.instruction_files()}
    withheld = withheld_paths(reader, private=private)
    rules = [file for file in files.values() if file.is_rule and file.path not in withheld]
    scopes = {file: scope_over(file, paths) for file in rules if file.is_scoped}
    scoped = [file for file, scope in scopes.items() if scope]
    scoped.sort(key=lambda file: -_narrowness(scopes[file]))
    general = [file for file in rules if not file.is_scoped]
    found: dict[str, Governing] = {}
    for file in [*general, *scoped]:
        for path in _stands_for(file, files, seen=set()):
            document, own = reader.index.documents.at(path), files.get(path)
            if document and not document.retired and path not in withheld:
                opening = own.opening if own else f"{document.description}…"
                key = own.digest if own else path
                found.setdefault(key, Governing(document, scopes.get(file, ""), opening))
    return list(found.values())


def scope_over(file: InstructionFile, paths: Collection[str]) -> str:
    """Its folder, or its narrowest glob, that takes in one of the paths. Empty if none does."""
    below = [path for path in paths if path.startswith(file.folder) and not refs.is_outside(path)]
    if not (file.globs and below):
        return file.folder if below else ""
    # In a folder of its own, a glob may count from that folder or from the root.
    spellings = {path.removeprefix(file.folder) for path in below} | set(below)
    matched = list(filter(_matcher(file.globs), spellings))
    if not matched:
        return ""
    globs = [glob for glob in file.globs.split("\n") if any(map(_matcher(glob), matched))]
    glob = max(globs, key=_narrowness)
    return glob if glob.startswith(file.folder) else f"{glob} in {file.folder}"


def _narrowness(scope: str) -> int:
    """How much of a path it spells out."""
    return len(_WILDCARDS.sub("", scope))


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


@lru_cache(maxsize=1024)
def _matcher(globs: str) -> Callable[[str], bool]:
    return matcher(globs.split("\n"))
