"""Say what the index holds, what it could not read, and why a path is in or out."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from whydb.arguments import check_text
from whydb.config.sources import SOURCES
from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.kinds import FileKind, Role, State
from whydb.query.shared.locating import ambiguous
from whydb.query.shared.reader import Reader
from whydb.query.status.result import Status
from whydb.results.problem import Problem
from whydb.sources.files.disk import on_disk
from whydb.sources.files.plans import Planner
from whydb.sources.orphans import orphan_warnings
from whydb.storage.cache_folder import VECTORS_NAME
from whydb.storage.files import IndexedFile

if TYPE_CHECKING:
    from whydb.semantic import vector_store
    from whydb.sources import synonyms
else:
    synonyms = deferred("whydb.sources.synonyms")
    vector_store = deferred("whydb.semantic.vector_store")


class _Explanation(NamedTuple):
    indexed: bool
    reason: str


def status(reader: Reader, path: str | None = None) -> Status:
    """Show what is indexed and what could not be read, or why a path is in or out."""
    if reader.publication:
        raise InputError("A published copy has no status. `whydb repo list` shows its commit.")
    index = reader.index
    warn_of_omissions(reader)
    sources = {source.name: 0 for source in SOURCES} | {"note": index.notes.count()}
    whole = Status(
        root=str(reader.checkout.root),
        local_settings=str(reader.checkout.local_settings),
        files=index.files.count(),
        symbols=index.symbols.count(),
        commits=index.history.count(),
        notes=index.notes.count(),
        sources=sources | index.documents.count_by_source(),
        languages=index.files.count_by_language(),
        problems=problems(reader),
        embedded=_embedded(reader),
    )
    if path is None:
        reader.warnings += orphan_warnings(reader.checkout, everywhere=True)
        return whole
    meant = _path_meant(reader, check_text(path, "path"))
    explanation = _explain(reader, meant)
    below = tuple(p for p in whole.problems if not meant or f"{p.path}/".startswith(f"{meant}/"))
    return replace(
        whole,
        path=meant or ".",
        indexed=explanation.indexed,
        reason=explanation.reason,
        problems=below,
    )


def problems(reader: Reader) -> tuple[Problem, ...]:
    found = [Problem(p.path, p.line, p.message) for p in reader.index.files.problems()]
    return (*found, *_unjudged_pins(reader), *_unread_synonyms(reader))


def _unjudged_pins(reader: Reader) -> list[Problem]:
    notes = reader.index.notes
    return [
        Problem(note.path or note.ref, None, f"Its pin {pin.ref} cannot be judged. {pin.reason}")
        for note in notes.with_unjudged_pins()
        for pin in notes.pins(note.key)
        if pin.state is State.UNKNOWN
    ]


def _unread_synonyms(reader: Reader) -> list[Problem]:
    file = reader.checkout.synonyms
    if not os.path.lexists(file):
        return []
    _, problem = synonyms.read(file)
    return [Problem(str(file), None, problem)] if problem else []


def warn_of_omissions(reader: Reader) -> None:
    if not reader.settings.indexing.get("readmes", True):
        reader.warn("READMEs stay out of the index until `whydb index --readmes`.")
    if not reader.settings.indexing.get("spec_docs", True):
        reader.warn("Spec documents stay out of the index until `whydb index --spec-docs`.")
    if reader.index.files.is_empty():
        reader.warn("No file is indexed. `whydb status PATH` says why a path is left out.")


def _embedded(reader: Reader) -> dict[str, int] | None:
    if not (reader.checkout.cache / VECTORS_NAME).exists():
        return None
    covered, files = vector_store.coverage(reader.index, reader.checkout.cache)
    return {"covered": covered, "files": files}


def _path_meant(reader: Reader, written: str) -> str:
    """A file or folder on disk, indexed or not; else the indexed file whose path ends so."""
    for path in reader.spellings(written):
        if not path.startswith("../") and os.path.lexists(
            on_disk(reader.checkout.root, reader.settings, path)
        ):
            return path.rstrip("/")
    paths = [file.path for file in reader.resolver.files_ending_in(written)]
    if len(paths) > 1:
        raise ambiguous(written, paths)
    if not paths:
        raise InputError(f"{written} is no file or folder of the workspace or its collections.")
    return paths[0]


def _explain(reader: Reader, path: str) -> _Explanation:
    files = reader.index.files
    if file := files.at(path):
        held_back = (
            f" It counts as {file.role}, and so ranks lower."
            if file.role is not Role.SOURCE
            else ""
        )
        return _Explanation(True, f"It is indexed as {_indexed_as(reader, file)}.{held_back}")
    if reason := files.why_skipped(path):
        return _Explanation(False, reason)
    if os.path.isdir(on_disk(reader.checkout.root, reader.settings, path)):
        below = files.count(prefix=f"{path}/" if path else "")
        return _Explanation(below > 0, f"{below} files below it are indexed.")
    return _Explanation(False, _why_not_listed(reader, path))


def _indexed_as(reader: Reader, file: IndexedFile) -> str:
    if file.kind is FileKind.DOCUMENT:
        return f"source {reader.index.documents.get(file.id).source}"
    return f"{file.language} code" if file.kind is FileKind.CODE else "text"


def _why_not_listed(reader: Reader, path: str) -> str:
    if isinstance(reason := Planner(reader.settings).plan(path), str):
        return reason
    if not reader.checkout.has_git:
        return "A .gitignore leaves it out, or it lies behind a link or in a virtual environment."
    if verdict := reader.checkout.git.attempt("check-ignore", "--verbose", "--", f"./{path}"):
        rule, _, _ = verdict.decode("utf-8", "replace").partition("\t")
        return f"Git ignores it, by {rule}"
    return "Git does not list it: it lies in another repository, or behind a link."
