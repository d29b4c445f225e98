"""The row that makes an instruction file a rule."""

import hashlib

from whydb.index.files.records import FileRows, InstructionRow
from whydb.sources.documents.instructions import content
from whydb.sources.documents.parse import Document
from whydb.sources.documents.scopes import Applies, scope

_WHOLE_CHARACTERS = 400  # A file up to this long is kept whole.
_SUMMARY_CHARACTERS = 200


def add_instructions(rows: FileRows, path: str, document: Document) -> None:
    found, own = scope(path, document.header), content(path, document)
    rows.flaws += found.flaws
    opening = own.text
    if len(opening) > _WHOLE_CHARACTERS:
        opening = f"{(document.description or opening)[:_SUMMARY_CHARACTERS].rstrip('.…')}…"
    is_rule = found.applies is Applies.ALWAYS or bool(found.globs)
    said = " ".join(own.text.split()) or path  # Two stubs are no copies of each other.
    row = InstructionRow(
        is_rule=is_rule,
        folder=found.folder,
        globs="\n".join(found.globs),
        imports="\n".join(own.imports),
        opening=opening,
        digest=hashlib.sha256(said.encode("utf-8", "replace")).hexdigest()[:16],
    )
    rows.instructions.append(row)
