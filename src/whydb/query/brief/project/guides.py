"""Find the documents that tell a contributor the project's rules and its design."""

import re
from collections.abc import Iterator
from dataclasses import replace

from whydb.patterns import pattern
from whydb.query.brief.project.layout import Layout
from whydb.query.brief.project.prose import prose_lines, sentences_of, without_markup
from whydb.query.shared.hits import document_hit, indexed_path
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import hidden_documents
from whydb.render.safe import one_line
from whydb.results.hits import Hit, HitKind
from whydb.sources.documents.markups.records import Outline
from whydb.sources.documents.outline import outline

_GUIDE = pattern(
    r"(?:(?:\.github|docs?|docs?/(?:dev|development|internals|contribut\w+))/)?"
    r"(?:contribut(?:e|ing)|hacking|develop(?:ers?|ing|ment)|building|testing|architecture"
    r"|internals|impl|\w*design(?:[-_]?doc\w*)?|conventions|(?:cod(?:e|ing)[-_]?)?style(?:[-_]?guide)?"
    r"|(?:ai|llm|contribut\w+)[-_]policy)\.\w+",
    re.IGNORECASE,
)
_FOR_USERS = pattern(r"docs?/(?:testing|style)\.")
_ON_DESIGN = pattern(r"architecture|internals|impl|design", re.IGNORECASE)
_ORDER = pattern(
    r"^(?:Never|Always|Do not|Don't|Avoid|Prefer|Ensure|Make sure|Please do not|NEVER|ALWAYS)\b"
    r"(?! (?:hesitate|worry|be afraid|let|know|these|those|this|it|they)\b)"
    r"|(?<!we )\b(?:must|MUST)\b"
)
_BLOCK_START = pattern(r"\n[ \t]*(?:[-*+>] |\d+[.)] |(?=\n))")
_LONGEST_ORDER = 160
_GIST_WIDTH = 300


def guide_paths(layout: Layout) -> list[str]:
    """Those in the root first. A manual's page on testing is for the project's users."""
    paths = (file.path for file in layout.files if _GUIDE.fullmatch(file.path))
    kept = [path for path in paths if not _FOR_USERS.match(path)]
    return sorted(kept, key=lambda path: (path.count("/"), "contribut" not in path.lower()))


def guides(reader: Reader, layout: Layout) -> list[Hit]:
    """Of several with one name, only the first: the others are copies, or point to it."""
    by_name: dict[str, str] = {}
    for path in guide_paths(layout):
        by_name.setdefault(path.rpartition("/")[2].lower(), path)
    documents = filter(None, map(reader.index.documents.at, by_name.values()))
    hidden = hidden_documents(reader)
    hits = (document_hit(reader, each) for each in documents if each.file_id not in hidden)
    return [with_gist(reader, hit) for hit in hits]


def with_gist(reader: Reader, hit: Hit) -> Hit:
    """A document's snippet becomes its first orders, or if it gives none, its headings."""
    if hit.kind != HitKind.DOCUMENT:
        return hit
    lines = reader.lines(indexed_path(hit))
    structure = outline(hit.ref, lines)
    is_design = _ON_DESIGN.search(hit.ref.rpartition("/")[2])
    orders = [] if is_design else [s for s in _sentences(lines, structure) if _ORDER.search(s)]
    headings = [heading.title for heading in structure.headings if heading.title != hit.title]
    gist = " ".join(orders) or (", ".join(headings) if len(headings) > 1 else hit.snippet)
    return replace(hit, snippet=one_line(gist, _GIST_WIDTH))


def _sentences(lines: list[str], structure: Outline) -> Iterator[str]:
    """The short ones of its paragraphs and list items."""
    for block in _BLOCK_START.split("\n".join(prose_lines(lines, structure))):
        for sentence in sentences_of(without_markup(block)):
            if len(sentence) <= _LONGEST_ORDER and not sentence.endswith((":", "?")):
                yield sentence if sentence.endswith((".", "!")) else f"{sentence}."
