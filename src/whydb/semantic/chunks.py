"""Cut documents, notes and code into texts that fit a model's window."""

import re
import zlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from whydb.kinds import NoteKind, PassageKind
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus
from whydb.storage.notes import StoredNote
from whydb.storage.reader import IndexReader

VERSION = 1
"""Raise it when the same file would give other texts."""

_BREAK = re.compile(r"(?<=\n)|(?<=[.!?。] )|(?<=。)")
_FEWEST_WORDS = 4  # `size: int` has no meaning that its name does not spell.
_HEAD = 200


Fits = Callable[[str], bool]


class Chunk(NamedTuple):
    corpus: Corpus
    position: int  # Of its span or passage, in its file.
    text: str


def of_note(note: StoredNote, fits: Fits) -> list[Chunk]:
    corpus = Corpus.TASKS if note.kind is NoteKind.TASK else Corpus.KNOWLEDGE
    return [Chunk(corpus, 0, text) for text in split(note.title, note.body.split("\n"), fits)]


def of_file(index: IndexReader, file: IndexedFile, text: str, fits: Fits) -> list[Chunk]:
    """Each passage, task and symbol by itself."""
    lines = text.split("\n")
    return [*_of_passages(index, file, lines, fits), *_of_spans(index, file, lines, fits)]


def _of_passages(
    index: IndexReader, file: IndexedFile, lines: list[str], fits: Fits
) -> Iterator[Chunk]:
    document = index.documents.at(file.path)
    title = document.title if document else None
    for passage in index.passages.of_file(file.id):
        position = ids.position_of(passage.id)
        if passage.kind is not PassageKind.PROSE:
            yield Chunk(Corpus.TASKS, position, passage.title)
            continue
        head = ": ".join(dict.fromkeys(filter(None, (title, passage.title))))
        own_lines = lines[passage.line - 1 : passage.end_line]
        body = [line for line in own_lines if line.lstrip("# ") not in (title, passage.title)]
        yield from (Chunk(Corpus.KNOWLEDGE, position, text) for text in split(head, body, fits))


def _of_spans(
    index: IndexReader, file: IndexedFile, lines: list[str], fits: Fits
) -> Iterator[Chunk]:
    """A class's text leaves out its members'."""
    spans = index.symbols.spans_of(file.id)
    owners = {
        n: span.id for span in spans for n in range(span.line - 1, min(span.end_line, len(lines)))
    }
    for span in spans:
        body = [lines[n] for n in range(span.line - 1, span.end_line) if owners.get(n) == span.id]
        if span.summary and span.summary[:20] not in "\n".join(body):  # It stands above the symbol.
            body.insert(0, span.summary)
        if len(" ".join(body).split()) >= _FEWEST_WORDS:
            head = f"{file.name.rpartition('.')[0] or file.name} {span.name}".strip()
            position = ids.position_of(span.id)
            yield from (Chunk(Corpus.SPANS, position, text) for text in split(head, body, fits))


def split(head: str, lines: list[str], fits: Fits) -> Iterator[str]:
    """Each text starts with the head. Cuts are chosen by content, so an edit seldom moves one."""
    body = "\n".join(filter(None, map(str.strip, lines)))
    waiting = [[piece for piece in _BREAK.split(body) if piece]]
    while waiting:
        pieces = waiting.pop()
        whole = "".join(pieces)
        if len(whole) < 40 or fits(f"{head[:_HEAD]}\n{whole}"):
            yield f"{head[:_HEAD]}\n{whole}".strip()
        elif len(pieces) == 1:
            waiting += [[whole[len(whole) // 2 :]], [whole[: len(whole) // 2]]]
        else:
            middle = range(max(len(pieces) // 3, 1), 2 * len(pieces) // 3 + 1)
            cut = min(middle, key=lambda n: zlib.crc32(pieces[n].encode(errors="replace")))
            waiting += [pieces[cut:], pieces[:cut]]
