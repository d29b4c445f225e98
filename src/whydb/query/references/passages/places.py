"""Find the lines of documents that hold a word, and make hits of their passages."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from whydb import refs
from whydb.kinds import PassageKind
from whydb.query.shared.hits import document_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import hidden_documents
from whydb.render.safe import clipped
from whydb.results.hits import Hit, Line
from whydb.storage import ids
from whydb.storage.fulltext import Corpus, whole_words
from whydb.storage.passages import Passage

_WIDTH = 160
_LEAD = 50  # Characters of a long line that are shown before the match.
_LINES_SHOWN = 3


class Sureness(IntEnum):
    """How surely a line is about what changed. The surest comes first."""

    OWN_SECTION = auto()  # The passage's title is the name.
    NAMED = auto()
    DESCRIBED = auto()  # It has the words of the name, and speaks of a default.
    LIKELY = auto()


class Place(NamedTuple):
    """Where a passage has something."""

    passage: Passage
    line: int
    column: int


def holding(reader: Reader, texts: Iterable[str]) -> list[Passage]:
    """Those that have all the words of any one of these texts, in any style. By path and line."""
    rows: set[int] = set()
    for text in texts:
        rows.update(reader.index.text.rows_with(Corpus.KNOWLEDGE, whole_words(text)))
    hidden = hidden_documents(reader) if rows else set()
    passages = reader.index.passages.with_ids([row for row in rows if not ids.is_note(row)])
    shown = (p for p in passages if p.kind is PassageKind.PROSE and p.file_id not in hidden)
    own = (passage for passage in shown if not refs.is_outside(passage.path))
    return sorted(own, key=lambda passage: (passage.path, passage.line))


def numbered_lines(reader: Reader, passage: Passage) -> Iterator[tuple[int, str]]:
    return enumerate(reader.lines(passage.path, passage.line, passage.end_line), passage.line)


def title_of(reader: Reader, passage: Passage) -> str:
    return passage.title or reader.index.documents.get(passage.file_id).title


def hit_at(reader: Reader, places: Sequence[Place], via: str | None = None) -> Hit:
    """The hit of the one passage that these places lie in, with their lines."""
    passage = places[0].passage
    by_line = {place.line: place for place in reversed(places)}
    lines = [_line(reader, by_line[number]) for number in sorted(by_line)[:_LINES_SHOWN]]
    document = reader.index.documents.get(passage.file_id)
    return document_hit(
        reader,
        document,
        ref=f"{passage.path}#{passage.section}" if passage.section else passage.path,
        title=title_of(reader, passage),
        line=passage.line,
        end_line=passage.end_line,
        snippet=_line(reader, places[0]).text,
        snippet_line=places[0].line,
        lines=tuple(lines) if via and len(lines) > 1 else None,
        sections=None,
        via=via,
    )


def _line(reader: Reader, place: Place) -> Line:
    text = reader.excerpt(place.passage.path, place.line, place.line)
    start = max(0, place.column - _LEAD) if len(text) > _WIDTH - _LEAD else 0
    return Line(place.line, ("…" if start else "") + clipped(text[start:].strip(), _WIDTH))
