"""Check what a person or an agent gives for each field of a note."""

from collections.abc import Iterable

from whydb import refs
from whydb.actions.notes.credentials import credential_in
from whydb.arguments import check_text
from whydb.errors import CredentialError, InputError, one_of
from whydb.kinds import CheckType, EdgeType
from whydb.query.shared.locating import locate
from whydb.query.shared.reader import Reader
from whydb.refs import RefKind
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
        if reader.is_elsewhere(edge.value):
            found.append(_edge_elsewhere(reader, edge, private))
            continue
        is_id = reader.index.notes.with_id(edge.value) is not None
        target = locate(reader, refs.of_note(edge.value) if is_id else edge.value)
        note = reader.index.notes.with_id(target.name) if target.kind is RefKind.NOTE else None
        if not private and ((note and note.private) or refs.is_outside(target.path)):
            raise InputError(
                f"A team note cannot link to {target.ref}, which only you have. Use --private."
            )
        if edge.type == EdgeType.SUPERSEDES and not (
            note or reader.index.documents.at(target.path)
        ):
            raise InputError(f"A note can supersede a note or a document, and not {target.ref}.")
        found.append(TypedValue(edge.type, target.ref))
    return tuple(dict.fromkeys(found))


def clone_for(reader: Reader, ref: str) -> tuple[Reader, str]:
    """For a ref into another repository: its reader, and its own ref."""
    if elsewhere := reader.clone_at(ref):
        return elsewhere
    name = ref.removeprefix(refs.SCHEME).partition("/")[0]
    raise InputError(
        f"No collection or clone here is named {name!r}, so {ref} cannot be looked at."
        " `whydb repo add DIR` links one."
    )


def _edge_elsewhere(reader: Reader, edge: TypedValue, private: bool) -> TypedValue:
    if edge.type == EdgeType.SUPERSEDES:
        raise InputError("A note cannot supersede what another repository has written.")
    clone, ref = clone_for(reader, edge.value)
    (own,) = edges(clone, [str(edge._replace(value=ref))], private)
    return own._replace(value=edge.value.removesuffix(ref) + own.value)


def refuse_if_unsound(reader: Reader, note: WrittenNote) -> None:
    if note.checks and not note.pins:
        raise InputError("A check looks at the pinned code, and the note has no pin. Add --pin.")
    later, stored = {note.id}, reader.index.notes.with_id(note.id)
    while stored and stored.successor and stored.successor not in later:
        later.add(stored.successor)
        stored = reader.index.notes.with_id(stored.successor)
    for edge in note.edges:
        if edge.type == EdgeType.SUPERSEDES and edge.value.removeprefix(refs.NOTE_PREFIX) in later:
            raise InputError("A note cannot supersede itself, or a note that superseded it.")


def refuse_credentials(note: WrittenNote, old: WrittenNote | None = None) -> None:
    """Text that an earlier write let through is not refused again."""
    for text in _texts(note) - (_texts(old) if old else set()):
        if what := credential_in(text):
            raise CredentialError(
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
