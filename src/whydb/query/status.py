"""Say what the index holds, what it could not read, and why a path is in or out."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING

from whydb.config.sources import SOURCES, SPEC_FOLDERS
from whydb.errors import InputError, did_you_mean
from whydb.index.changes import Changes
from whydb.index.store import VECTORS_NAME
from whydb.query.filters import in_spec_folder, spec_folder_name
from whydb.query.reader import Reader, check_text
from whydb.query.targets import find_file, spellings
from whydb.results.problem import Problem
from whydb.results.status import Refreshed, Status
from whydb.sources.checkout import Checkout
from whydb.sources.files.disk import home_of

if TYPE_CHECKING:
    from whydb.index.survey import Scope

_INDEXED = "FROM files WHERE kind != 'skipped'"
_SWITCHES = (("readmes", "READMEs", "--readmes"), ("spec_docs", "Spec documents", "--spec-docs"))


def refreshed(reader: Reader, changes: Changes) -> Refreshed:
    _warn_of_gaps(reader)
    added, updated = len(changes.added), len(changes.updated)
    return Refreshed(
        added=added,
        updated=updated,
        removed=len(changes.removed),
        unchanged=reader.db.value(f"SELECT count(*) {_INDEXED}") - added - updated,
        problems=_problems(reader),
    )


def status(reader: Reader, written: str | None) -> Status:
    db = reader.db
    _warn_of_gaps(reader)
    notes = db.value("SELECT count(*) FROM notes")
    sources = {source.name: 0 for source in SOURCES} | {"note": notes}
    whole = Status(
        root=str(reader.checkout.root),
        local_settings=str(reader.checkout.local_settings),
        files=db.value(f"SELECT count(*) {_INDEXED}"),
        symbols=db.value("SELECT count(*) FROM spans WHERE name != ''"),
        commits=db.value("SELECT count(*) FROM commits"),
        notes=notes,
        sources=sources | dict(db.rows("SELECT source, count(*) FROM documents GROUP BY 1")),
        languages=dict(
            db.rows(f"SELECT language, count(*) {_INDEXED} AND kind = 'code' GROUP BY 1")
        ),
        problems=_problems(reader),
        embedded=_embedded(reader),
    )
    if written is None:
        return whole
    path, indexed, reason = _explain(reader, check_text(written, "path"))
    problems = tuple(p for p in whole.problems if f"{p.path}/".startswith(f"{path}/") or not path)
    return replace(whole, path=path or ".", indexed=indexed, reason=reason, problems=problems)


def spec_scope(checkout: Checkout, written: str) -> "Scope":
    """The files that a rescan of one spec folder takes in."""
    folder = spec_folder_name(written)
    parents = [checkout.root / parent for parent in (*SPEC_FOLDERS, "openspec/specs")]
    if ".." in folder.split("/") or not any((parent / folder).is_dir() for parent in parents):
        known = [each.name for parent in parents if parent.is_dir() for each in parent.iterdir()]
        raise InputError(f"There is no spec folder {folder!r}.{did_you_mean(folder, known)}")
    return lambda plan: plan.source.endswith("-readme") or in_spec_folder(plan.spec_folder, folder)


def _embedded(reader: Reader) -> dict[str, int] | None:
    if not (reader.checkout.cache / VECTORS_NAME).exists():
        return None
    from whydb.semantic.shelf import coverage

    covered, files = coverage(reader.db, reader.checkout.cache)
    return {"covered": covered, "files": files}


def _problems(reader: Reader) -> tuple[Problem, ...]:
    sql = "SELECT DISTINCT path, line, message FROM problems ORDER BY 1, 2, 3"
    return tuple(Problem(*row) for row in reader.db.rows(sql))


def _warn_of_gaps(reader: Reader) -> None:
    for key, what, flag in _SWITCHES:
        if not reader.settings.indexing.get(key, True):
            reader.warn(f"{what} stay out of the index until `whydb index {flag}`.")
    if not reader.db.value(f"SELECT 1 {_INDEXED} LIMIT 1"):
        reader.warn("No file is indexed. `whydb status PATH` says why a path is left out.")


def _explain(reader: Reader, written: str) -> tuple[str, bool, str]:
    paths = spellings(reader, written)
    homes = {
        path: os.path.join(*home_of(reader.checkout.root, reader.settings, path)) for path in paths
    }
    inside = (path for path in paths if not path.startswith("../"))
    path = next((path for path in inside if os.path.lexists(homes[path])), None)
    if path is None and (path := find_file(reader, written, loosely=True)) is None:
        raise InputError(f"{written} is no file or folder of the workspace or its collections.")
    path = path.rstrip("/")
    row = reader.db.row(
        """SELECT kind, reason, language, role, source FROM files
           LEFT JOIN documents ON file_id = id WHERE path = ?""",
        path,
    )
    if row:
        kind, reason, language, role, source = row
        known_as = {"code": f"{language} code", "text": "text", "document": f"source {source}"}
        held_back = "" if role == "source" else f" It counts as {role}, and so ranks lower."
        return path, not reason, reason or f"It is indexed as {known_as[kind]}.{held_back}"
    if os.path.isdir(homes.get(path, "")) or not path:
        sql = f"SELECT count(*) {_INDEXED} AND (?1 = '/' OR substr(path, 1, length(?1)) = ?1)"
        below = reader.db.value(sql, f"{path}/")
        return path, bool(below), f"{below} files below it are indexed."
    return path, False, _why_out(reader, path)


def _why_out(reader: Reader, path: str) -> str:
    from whydb.sources.files.plans import Planner

    if isinstance(plan := Planner(reader.settings).plan(path), str):
        return plan
    if reader.checkout.has_git:
        rule = reader.checkout.git.attempt("check-ignore", "--verbose", "--", f"./{path}")
        if rule:
            return f"Git ignores it, by {os.fsdecode(rule).partition(chr(9))[0]}"
        return "Git does not list it: it lies in another repository, or behind a link."
    return "A .gitignore leaves it out, or it lies behind a link or in a virtual environment."
