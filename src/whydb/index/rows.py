"""Turn one file into the rows that the index holds of it. This is what a worker process runs."""

import zlib
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from whydb import limits, terms
from whydb.patterns import pattern
from whydb.sources.code.languages import language_of
from whydb.sources.code.records import Code, Comment
from whydb.sources.documents.mentions import mentions
from whydb.sources.files import roles
from whydb.sources.files.disk import NotReadError, read_bytes
from whydb.sources.files.plans import Plan
from whydb.sources.files.text import Flaw, blob_id, chunks, decode

_CHUNK_LINES = 40
_SUMMARY = 200
_TODO = pattern(r"\b(?:TODO|FIXME)\b.*")
_TODO_COMMENT = pattern(r"(?:^|\s)(?:#|//|/\*|--|;|<!--)\s*(?:TODO|FIXME)\b")


class Job(NamedTuple):
    path: str
    folder: Path
    inner: str  # The path from `folder`.
    plan: Plan
    known_blob: str | None


class Rows:
    """A file's rows, by table. Each starts with a position, to which the writer adds the id."""

    def __init__(self) -> None:
        self.tables: dict[str, list[tuple[Any, ...]]] = {}
        self.terms: list[tuple[Any, ...]] = []  # The table's name, the position, the columns.
        self.code: Code | None = None
        self.flaws: list[Flaw] = []

    def add(self, table: str, *row: Any) -> None:
        self.tables.setdefault(table, []).append(row)

    def add_terms(self, table: str, position: int, *texts: str) -> None:
        self.terms.append((table, position, *map(terms.of_text, texts)))

    def add_task(self, kind: str, line: int, text: str, section: str | None, title: str) -> None:
        position = len(self.tables.get("passages", ()))
        if position < limits.PARTS_PER_FILE:
            self.add("passages", position, kind, section, text[:300], line, line)
            self.add_terms("task_text", position, title, "", "", text)
            for name in mentions(text):
                self.add("mentions", position, name)


class Outcome(NamedTuple):
    verdict: str  # parsed, same, missing, unreadable or skipped.
    reason: str = ""
    notable: bool = False
    blob: str = ""
    lines: int = 0
    rows: Rows | None = None
    packed: bytes = b""


def read(job: Job) -> Outcome:
    try:
        data = read_bytes(job.folder, job.inner)
    except NotReadError as error:
        return Outcome("skipped", str(error.strerror), error.notable)
    except (FileNotFoundError, NotADirectoryError):
        return Outcome("missing")
    except OSError as error:
        return Outcome("unreadable", f"It cannot be read: {error.strerror}.", True)
    blob = blob_id(data)
    if blob == job.known_blob:
        return Outcome("same")
    decoded, expected = decode(data), job.plan.kind != "text"
    if decoded is None:
        return Outcome("skipped", "It is binary.", expected, blob)
    if reason := _why_not(job.plan, decoded.text):
        return Outcome("skipped", reason, expected and "generated." not in reason, blob)
    rows, lines = Rows(), decoded.text.removesuffix("\n").split("\n")
    if decoded.guessed:
        rows.flaws.append(Flaw(None, f"It is not UTF-8, and was read as {decoded.encoding}."))
    if job.plan.kind == "document":
        from whydb.index.document_rows import add_document

        add_document(rows, job, decoded.text)
    else:
        _add_code(rows, job, decoded.text, lines)
    return Outcome("parsed", "", False, blob, len(lines), rows, _pack(rows.terms))


def _why_not(plan: Plan, text: str) -> str | None:
    longest = max(map(len, text.split("\n")))
    if plan.kind == "document" or plan.included:
        return None
    if longest > limits.LINE_CHARACTERS:
        return f"It has a line of over {limits.LINE_CHARACTERS:,} characters."
    if roles.says_generated(text):
        return "Its header says that it is generated."
    if longest > 1000 and len(text) > 300 * (text.count("\n") + 1):
        return "Its long lines show it to be minified or generated."
    if plan.kind == "text" and len(text) > limits.PLAIN_TEXT_BYTES:
        return "It is too large for configuration, so it counts as data."
    return None


def _add_code(rows: Rows, job: Job, text: str, lines: list[str]) -> None:
    if language := language_of(job.inner):
        from whydb.sources.code.parse import parse_code

        rows.code = parse_code(language, text)
        rows.flaws += rows.code.flaws
    symbols = rows.code.symbols[: limits.PARTS_PER_FILE // 2] if rows.code else ()
    owners = [-1] * len(lines)
    for position, symbol in enumerate(symbols):
        last = min(symbol.end_line, len(lines))
        owners[symbol.doc_line - 1 : last] = [position] * (last - symbol.doc_line + 1)
    bodies: list[list[str]] = [[] for _ in symbols]
    loose: list[tuple[int, int]] = []
    start = 0
    for owner, run in groupby(owners):
        stop = start + len(list(run))
        if owner >= 0:
            bodies[owner] += lines[start:stop]
        else:
            loose += chunks(lines, start + 1, stop, _CHUNK_LINES)
        start = stop
    for position, (s, body) in enumerate(zip(symbols, bodies, strict=True)):
        scope, _, short = s.name.rpartition(".")
        summary = " ".join(s.doc.strip().partition("\n\n")[0].split())[:_SUMMARY]
        rows.add("spans", position, s.name, short, s.kind, s.line, s.end_line, s.signature, summary)
        rows.add_terms("span_text", position, short, scope, s.signature, s.doc, "\n".join(body))
    for position, (first, last) in enumerate(loose[: limits.PARTS_PER_FILE // 2], len(symbols)):
        rows.add("spans", position, "", "", "chunk", first, last, "", "")
        rows.add_terms("span_text", position, "", "", "", "", "\n".join(lines[first - 1 : last]))
    stem = job.inner.rpartition(".")[0] or job.inner
    rows.add_terms("file_text", 0, stem, rows.code.doc if rows.code else "")
    for line, comment in rows.code.todos if rows.code else _todos(text, lines):
        if found := _TODO.search(comment):
            below = comment.count("\n", 0, found.start())
            rows.add_task("todo", line + below, found[0].rstrip("*/-> \t"), None, stem)


def _todos(text: str, lines: list[str]) -> list[Comment]:
    if "TODO" not in text and "FIXME" not in text:
        return []
    return [Comment(n, line) for n, line in enumerate(lines, 1) if _TODO_COMMENT.search(line)]


def _pack(rows: list[tuple[Any, ...]]) -> bytes:
    return zlib.compress("\n".join("\t".join(map(str, row)) for row in rows).encode(), 1)


def unpack(packed: bytes) -> list[tuple[Any, ...]]:
    rows = (line.split("\t") for line in zlib.decompress(packed).decode().split("\n") if line)
    return [(table, int(position), *columns) for table, position, *columns in rows]


def text_rows(file_id: int, rows: list[tuple[Any, ...]]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """The table and the whole row for each of `Rows.terms`. A file's row sums up its spans."""
    spans = [row for row in rows if row[0] == "span_text"]
    for table, position, *columns in rows:
        if table == "file_text":
            names, body = (" ".join(span[column] for span in spans) for column in (2, 6))
            yield table, (file_id, columns[0], names, columns[1], body)
        else:
            yield table, (file_id << 16 | position, *columns)
