"""Open refs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from whydb.arguments import Help, check_text
from whydb.deferred import deferred
from whydb.errors import InputError
from whydb.query.get.result import Items
from whydb.query.shared import contents
from whydb.query.shared.hits import commit_hit, document_hit, make_hit, note_hit, span_hit
from whydb.query.shared.locating import file_of, locate, locate_note
from whydb.query.shared.notes import load_note
from whydb.query.shared.reader import Reader
from whydb.refs import Location, RefKind
from whydb.results.hits import Hit

if TYPE_CHECKING:
    from whydb.query.get import commits
else:
    commits = deferred("whydb.query.get.commits")

_PARAGRAPH = 20  # Lines.
_SHORT_DEFINITION = 150


def get(
    reader: Reader,
    refs: Annotated[Sequence[str], Help(metavar="REF")],
    *,
    sections: Annotated[Sequence[str], Help("Return this part of documents.", "NAME")] = (),
    path: Annotated[str | None, Help("Show only these files of a commit's diff.", "GLOB")] = None,
) -> Items:
    """Open refs: a file, lines, a symbol, a section, a note, or a commit with its diff.

    They are written as path, path:12-30, path::Class.method, Class.method, path#section,
    note:ID, commit:SHA or whydb://collection/path.
    """
    if not refs:
        raise InputError("Give at least one ref.")
    locations = dict.fromkeys(
        locate(reader, each) for ref in refs for each in _expanded(reader, ref)
    )
    glob = check_text(path, "path") if path else None
    items = (hit for each in locations for hit in _open(reader, each, sections, glob))
    return Items(items=tuple(items))


def _expanded(reader: Reader, ref: str) -> list[str]:
    """`skill:NAME` and `project-readmes` stand for their READMEs."""
    if not (ref.startswith("skill:") or ref == "project-readmes") or not ref.isprintable():
        return [ref]
    return [document.path for document in reader.index.documents.in_spec_folder(ref)] or [ref]


def _open(
    reader: Reader, location: Location, sections: Sequence[str], glob: str | None
) -> list[Hit]:
    index, path = reader.index, location.path
    document = index.documents.at(path)
    if sections and not document:
        reader.warn(f"{location.ref} is no document, so it has no sections and is shown whole.")
    if glob and location.kind is not RefKind.COMMIT:
        reader.warn(f"{location.ref} is no commit, so --path does not narrow it.")
    if location.kind is RefKind.NOTE:
        return [_note(reader, location)]
    if location.kind is RefKind.COMMIT and (commit := index.history.with_sha(location.name)):
        return [commit_hit(reader, commit, content=commits.content_of(reader, commit, glob))]
    if reader.text(path) is None:
        raise InputError(f"{path} cannot be read now. See `whydb status {path}`.")
    if document and sections:
        content = contents.of_sections(reader, file_of(reader, location), sections)
        return [document_hit(reader, document, content=content)]
    if location.kind is RefKind.SYMBOL:
        return [span_hit(reader, span, full=True) for span in index.symbols.definitions(location)]
    around = index.symbols.around(location) if location.kind is RefKind.LINES else None
    if location.kind is RefKind.LINES and location.line == location.end_line:
        # One line alone seldom makes sense.
        if around and (
            around.line == location.line or around.end_line - around.line < _SHORT_DEFINITION
        ):
            return [span_hit(reader, around, full=True)]
        location = _to_end_of_paragraph(reader, location)
    line, end_line = location.line, location.end_line
    content = reader.text_of(location)
    if document:
        hit = document_hit(
            reader, document, ref=location.ref, line=line, end_line=end_line, content=content
        )
    else:
        hit = make_hit(
            reader,
            ref=location.ref,
            kind=location.kind.value,
            path=path,
            line=line,
            end_line=end_line,
            title=around.name if around else location.short,
            content=content,
        )
    return [hit]


def _to_end_of_paragraph(reader: Reader, start: Location) -> Location:
    following = reader.lines(start.path, start.line + 1, start.line + _PARAGRAPH)
    return start._replace(end_line=start.line + [*map(str.strip, following), ""].index(""))


def _note(reader: Reader, location: Location) -> Hit:
    """The ref of a superseded note leads to the last of its successors."""
    asked = last = locate_note(reader, location.name)
    seen = {asked.id}
    while last.successor and last.successor not in seen:
        seen.add(last.successor)
        last = locate_note(reader, last.successor)
    note = load_note(reader, last.key)
    lines = [note.body, ""] if note.body else []
    lines += [f"pin: {reader.from_outside(x.now or x.ref)} ({x.state})" for x in note.pins]
    lines += [f"check: {c.type}:{c.text}{'' if c.passes else ' (fails)'}" for c in note.checks]
    lines += [f"{edge.type}: {reader.from_outside(edge.ref)}" for edge in note.edges]
    if note.anchors:
        lines.append(f"anchors: {', '.join(note.anchors)}")
    if note.commit:
        lines.append(f"from: {reader.from_outside(note.commit)}")
    if last.remark:
        reader.warn(f"{note.ref}: {last.remark}")
    via = None
    if last.id != asked.id:
        via = f"supersedes {asked.ref}"
        reader.warn(f"{asked.ref} ({asked.title}) is superseded by {note.ref}, which is shown.")
    return note_hit(reader, last.key, content="\n".join(lines).strip("\n"), via=via)
