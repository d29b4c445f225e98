"""Check what a person or an agent gives for each field of a note."""

from collections.abc import Iterable

from whydb.errors import InputError, one_of
from whydb.kinds import CheckType, EdgeType
from whydb.notes.credentials import credential_in
from whydb.query.reader import Reader, check_text
from whydb.query.targets import locate
from whydb.refs import SCHEME
from whydb.sources.notes.file_format import tidy
from whydb.sources.notes.records import TypedValue, WrittenNote, parse_typed

_TITLE = 300


def title(text: str) -> str:
    text = _one_line(text, "title")
    if not text:
        raise InputError("The title is empty. Say in one line what was decided or learned.")
    if len(text) > _TITLE:
        raise InputError(f"The title is over {_TITLE} characters. Move the rest to the body.")
    return text


def body(text: str) -> str:
    return tidy(check_text(text, "body").replace("\r\n", "\n").replace("\r", "\n"))


def anchors(values: Iterable[str]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(_one_line(value, "anchor") for value in values))
    for anchor in found:
        if not any(map(str.isalnum, anchor)):
            raise InputError(f"The anchor {anchor!r} has no word by which to find the note.")
    return found


def checks(values: Iterable[str]) -> tuple[TypedValue, ...]:
    return tuple(_typed(value, CheckType, "check", "contains:TEXT") for value in values)


def edges(reader: Reader, values: Iterable[str], private: bool) -> tuple[TypedValue, ...]:
    found = []
    for edge in (_typed(value, EdgeType, "edge type", "TYPE:REF") for value in values):
        is_id = reader.db.value("SELECT 1 FROM notes WHERE id = ?", edge.value)
        target = locate(reader, f"note:{edge.value}" if is_id else edge.value)
        sql = "SELECT private FROM notes WHERE id = ?"
        local = target.kind == "note" and reader.db.value(sql, target.name)
        if not private and (local or target.path.startswith(SCHEME)):
            raise InputError(
                f"A team note cannot link to {target.ref}, which only you have. Use --private."
            )
        is_document = reader.db.value("SELECT 1 FROM documents WHERE file_id = ?", target.file_id)
        if edge.type == "supersedes" and target.kind != "note" and not is_document:
            raise InputError(f"A note can supersede a note or a document, and not {target.ref}.")
        found.append(TypedValue(edge.type, target.ref))
    return tuple(dict.fromkeys(found))


def refuse_if_unsound(reader: Reader, note: WrittenNote) -> None:
    if note.checks and not note.pins:
        raise InputError("A check looks at the pinned code, and the note has no pin. Add --pin.")
    later, id_ = {note.id}, note.id
    sql = "SELECT successor FROM notes WHERE id = ?"
    while (id_ := reader.db.value(sql, id_)) and id_ not in later:
        later.add(id_)
    for edge in note.edges:
        if edge.type == "supersedes" and edge.value.removeprefix("note:") in later:
            raise InputError("A note cannot supersede itself, or a note that superseded it.")


def refuse_credentials(note: WrittenNote, old: WrittenNote | None = None) -> None:
    """Text that an earlier write let through is not refused again."""
    for text in _texts(note) - (_texts(old) if old else set()):
        if what := credential_in(text):
            raise InputError(
                f"The note seems to hold {what}, and team notes go into git. "
                "Take it out, use --private, or insist with --allow-secret."
            )


def _texts(note: WrittenNote) -> set[str]:
    return {note.title, note.body, *note.anchors, *(check.value for check in note.checks)}


def _one_line(text: str, what: str) -> str:
    return " ".join(check_text(text, what).split())


def _typed(text: str, types: Iterable[str], what: str, shape: str) -> TypedValue:
    entry = parse_typed(check_text(text, what))
    one_of(entry.type, types, what)
    if not entry.value:
        raise InputError(f"{text!r} has nothing after its type. Write {shape}.")
    return entry
