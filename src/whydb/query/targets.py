"""Find what a ref points at. Only indexed files can be reached."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

from whydb import refs
from whydb.errors import InputError, did_you_mean, one_of
from whydb.query.reader import Reader, check_text
from whydb.refs import PROJECT, Location

_SHOWN = 8
_FILES = "SELECT path FROM files WHERE kind != 'skipped'"
_SYMBOLS = "SELECT path, name, id, line, end_line, kind FROM symbols"


class Target(NamedTuple):
    kind: str  # file, lines, symbol, section, note or commit.
    ref: str  # In full, as results print it.
    path: str = ""
    file_id: int = 0
    name: str = ""  # Of the symbol (for lines, the one around them), section, note or commit.
    line: int = 0
    end_line: int = 0
    spans: tuple[int, ...] = ()  # A symbol's definitions; for lines, the innermost around them.


def locate(reader: Reader, ref: str) -> Target:
    ref = check_text(ref, "ref")
    if not ref.strip():
        raise InputError("The ref is empty. Give a path, a symbol, note:ID or commit:SHA.")
    for loosely in (False, True):
        for reading in refs.interpretations(ref):
            if path := find_file(reader, reading.path, loosely):
                return _inside(reader, path, reading)
        if ref.startswith("note:"):
            return _note(reader, ref.removeprefix("note:"))
        if ref.startswith("commit:"):
            return _commit(reader, ref.removeprefix("commit:"))
        if not loosely and (found := _named(reader, ref, "")):
            return found
    raise _unknown(reader, ref)


def spellings(reader: Reader, written: str) -> list[str]:
    """The paths that `written` may mean, as the index would have them."""
    if "\0" in written:
        raise InputError("A path cannot hold a NUL character.")
    if address := refs.split_address(written):
        name, path = address
        one_of(name, [PROJECT, *reader.settings.collections], "collection")
        return [("" if name == PROJECT else reader.settings.collections[name].prefix) + path]
    written = written.replace(os.sep, "/")
    found = []
    if not (os.path.isabs(written) or written.split("/")[0] in (".", "..")):
        found.append(posixpath.normpath(written))
    full = os.path.abspath(os.path.join(reader.cwd, written))
    homes = [(c.folder, c.prefix) for c in reader.settings.collections.values()]
    for file in dict.fromkeys((full, os.path.realpath(full))):
        for folder, prefix in [(reader.checkout.root, ""), *homes]:
            if f"{file}{os.sep}".startswith(start := os.path.join(folder, "")):
                found.append(prefix + file[len(start) :].replace(os.sep, "/"))
    return list(dict.fromkeys(found))


def find_file(reader: Reader, written: str, loosely: bool = False) -> str | None:
    """Loosely, another Unicode form will do, and so will the end of a path, by whole parts."""
    db = reader.db
    if not loosely:
        found = (db.value(f"{_FILES} AND path = ?", path) for path in spellings(reader, written))
        return next(filter(None, found), None)
    forms = {unicodedata.normalize(form, written) for form in ("NFC", "NFD")}
    if exact := [path for form in forms - {written} if (path := find_file(reader, form))]:
        return exact[0]
    names = [form.rpartition("/")[2] for form in forms]
    paths = db.column(f"{_FILES} AND name IN (SELECT value FROM json_each(?))", names)
    ending = sorted(path for path in paths if path.endswith(tuple(f"/{form}" for form in forms)))
    if len(ending) > 1:
        raise _ambiguous(written, ending)
    return ending[0] if ending else None


def _inside(reader: Reader, path: str, reading: Location) -> Target:
    file_id, length = reader.db.row("SELECT id, lines FROM files WHERE path = ?", path)
    if reading.kind == "file":
        return Target("file", path, path, file_id, "", 1, length)
    if reading.kind == "lines":
        return _lines(reader, path, file_id, length, reading)
    if reading.kind == "section":
        return section(reader, path, file_id, reading.name)
    if found := _named(reader, reading.name, path):
        return found
    names = reader.db.column("SELECT name FROM symbols WHERE file_id = ?", file_id)
    hint = did_you_mean(reading.name, set(names)) or _near_symbols(reader, reading.name)
    raise InputError(f"{path} has no symbol {reading.name!r}.{hint}")


def _lines(reader: Reader, path: str, file_id: int, length: int, reading: Location) -> Target:
    line, end = reading.line, reading.end_line
    if not 1 <= line <= min(end, length):
        raise InputError(f"{path} has lines 1 to {length}, so {line}-{end} is no range in it.")
    end = min(end, length)
    around = reader.db.row(
        """SELECT name, id FROM symbols WHERE file_id = ? AND line <= ? AND end_line >= ?
           ORDER BY end_line - line, id DESC LIMIT 1""",
        *(file_id, line, end),
    )
    name, spans = (around[0], (around[1],)) if around else ("", ())
    return Target("lines", refs.of_lines(path, line, end), path, file_id, name, line, end, spans)


def section(reader: Reader, path: str, file_id: int, name: str) -> Target:
    sql = "SELECT name, title, line, end_line FROM sections WHERE file_id = ? ORDER BY line"
    rows, wanted = reader.db.rows(sql, file_id), name.strip().lower()
    named = [row for row in rows if row[0] == wanted] or [r for r in rows if r[1].lower() == wanted]
    if not named:
        names = [row[0] for row in rows]
        has = f"It has: {some(names, 30)}." if names else "It has no sections."
        raise InputError(f"{path} has no section {name!r}.{did_you_mean(wanted, names)} {has}")
    found, _, line, end_line = named[0]
    return Target("section", f"{path}#{found}", path, file_id, found, line, end_line)


def _named(reader: Reader, written: str, path: str) -> Target | None:
    """A symbol by its dotted name, or by the end of that, which may start with its module's."""
    name = written.replace("::", ".").replace("#", ".#").replace("..", ".").removesuffix("()")
    name = name.removeprefix(".")
    rows = reader.db.rows(f"{_SYMBOLS} WHERE short = ? ORDER BY id", name.rpartition(".")[2])
    rows = [row for row in rows if row[0] == path or not path]
    ending = [row for row in rows if f".{_module(row[0])}.{row[1]}".endswith(f".{name}")]
    exact = [row for row in ending if row[1] == name]
    chosen = exact if exact and (path or "." in name) else ending
    # A header's prototype yields to the definition, and a constructor to its class.
    defined = {row[1] for row in chosen if row[5] != "prototype"}
    chosen = [row for row in chosen if path or row[5] != "prototype" or row[1] not in defined]
    chosen = [row for row in chosen if row[1].rpartition(".")[0] not in defined]
    chosen = [row for row in chosen if not _is_local(reader, row)] or chosen
    found = sorted({f"{row[0]}::{row[1]}" for row in chosen})
    if len(found) > 1:
        raise _ambiguous(written, found)
    return _symbol(found[0], chosen) if found else None


def _is_local(reader: Reader, row: Any) -> bool:
    """Whether a symbol is defined inside a function."""
    sql = """SELECT 1 FROM symbols WHERE file_id = ? AND name = ?
             AND kind IN ('function', 'method')"""
    return "." in row[1] and bool(reader.db.value(sql, row[2] >> 16, row[1].rpartition(".")[0]))


def _module(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__").replace("/", ".")


def _symbol(ref: str, rows: list[Any]) -> Target:
    path, name, first, line, *_ = rows[0]
    spans = tuple(row[2] for row in rows)
    return Target("symbol", ref, path, first >> 16, name, line, max(r[4] for r in rows), spans)


def _note(reader: Reader, start: str) -> Target:
    ids = reader.db.column(
        "SELECT id FROM notes WHERE id >= ?1 AND id < ?1 || x'f5' ORDER BY id", start
    )
    if not ids or not start:
        hint = did_you_mean(start, reader.db.column("SELECT id FROM notes"))
        raise InputError(f"There is no note {start!r}.{hint or ' See `whydb note list`.'}")
    if len(ids) > 1 and ids[0] != start:
        raise _ambiguous(f"note:{start}", [f"note:{each}" for each in ids])
    return Target("note", f"note:{ids[0]}", name=ids[0])


def _commit(reader: Reader, start: str) -> Target:
    sql = "SELECT sha FROM commits WHERE sha >= ?1 AND sha < ?1 || 'g' ORDER BY sha"
    shas = reader.db.column(sql, start.lower()) if re.fullmatch("[0-9a-fA-F]{4,}", start) else []
    if not shas:
        raise InputError(f"HEAD reaches no commit {start!r}. Give at least 4 digits of its hash.")
    if len(shas) > 1:
        raise _ambiguous(f"commit:{start}", [f"commit:{sha[:16]}" for sha in shas])
    return Target("commit", refs.of_commit(shas[0]), name=shas[0])


def some(names: Sequence[str], most: int = _SHOWN) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _ambiguous(written: str, candidates: Sequence[str]) -> InputError:
    return InputError(f"{written!r} is ambiguous. Choose from: {some(candidates)}.")


def _unknown(reader: Reader, ref: str) -> InputError:
    for reading in refs.interpretations(ref):
        for path in spellings(reader, reading.path):
            if os.path.isdir(reader.checkout.root / path):
                return InputError(f"{reading.path} is a folder. Name a file or a symbol in it.")
            if os.path.lexists(reader.checkout.root / path):
                return InputError(f"{path} is not indexed. `whydb status {path}` says why.")
    if re.fullmatch("[0-9a-f]{7,64}", ref):
        return InputError(f"Nothing is known as {ref!r}. Write commit:{ref} or note:{ref}.")
    path = list(refs.interpretations(ref))[-1].path
    hint = _near_files(reader, path) if re.search(r"/|\.\w{1,4}$", path) else ""
    return InputError(f"Nothing is known as {ref[:200]!r}.{hint or _near_symbols(reader, ref)}")


def _near_files(reader: Reader, written: str) -> str:
    from rapidfuzz import fuzz, process

    paths = reader.db.column(_FILES)
    tails = ["/".join(path.split("/")[-1 - written.count("/") :]).lower() for path in paths]
    near = process.extract(
        written[:300].lower(), tails, scorer=fuzz.ratio, limit=3, score_cutoff=70
    )
    return f" Did you mean {' or '.join(paths[found[2]] for found in near)}?" if near else ""


def _near_symbols(reader: Reader, written: str) -> str:
    from rapidfuzz import fuzz, process

    short = re.split(r"\.|::", written)[-1][:200]
    names = reader.db.column("SELECT DISTINCT short FROM spans")
    near = process.extract(short, names, scorer=fuzz.ratio, processor=str.lower, score_cutoff=70)
    sql = """SELECT DISTINCT path || '::' || name FROM symbols WHERE short = ?
             ORDER BY importance DESC, path"""
    found = [ref for name, _, _ in near[:3] for ref in reader.db.column(sql, name)][:3]
    return f" Did you mean {' or '.join(found)}?" if found else " Try `whydb search`."
