"""Give vectors to the chunks that lack them, and find those nearest to a query."""

import json
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from whydb.errors import ModelError
from whydb.progress import Progress
from whydb.semantic import chunks, vector_store
from whydb.semantic.chunks import Chunk
from whydb.semantic.models import Embedder
from whydb.semantic.vector_store import Item
from whydb.storage import ids
from whydb.storage.connection import Db, among
from whydb.storage.content import Content
from whydb.storage.fulltext import Corpus
from whydb.storage.notes import StoredNote
from whydb.storage.reader import IndexReader

_POOL = 512  # Chunks that are sorted by length together, so that a batch needs little padding.
_BATCH = 32
_ON_THE_SPOT = 32  # Chunks.
_SPOT_SECONDS = 2.0


class Vectors(NamedTuple):
    """The vectors of one corpus. A row comes once for each of its chunks."""

    rows: Any
    matrix: Any


_LOADED: dict[str, tuple[object, dict[Corpus, Vectors]]] = {}


class Embeddings:
    def __init__(self, index: IndexReader, content: Content, vectors: Db, model: Embedder) -> None:
        self._index, self._content, self._db, self._model = index, content, vectors, model
        self._key = vector_store.digest(model.identity)
        self.items = vector_store.items(index)
        self.embedded = 0  # Chunks.
        self._done = set(vectors.column("SELECT key FROM items WHERE model = ?", self._key))

    @property
    def covered(self) -> int:
        return sum(item.key in self._done for item in self.items)

    def fill(self, progress: Progress) -> None:
        """Each batch is stored at once, so little is lost to an interruption."""
        self._db.set_meta("model", self._key)
        waiting: dict[Item, list[Chunk]] = {}
        size = 0
        for number, item in enumerate(self.items, 1):
            if item.key not in self._done and (found := self._chunks(item)) is not None:
                waiting[item] = found
                size += len(found)
            if size >= _POOL or number == len(self.items):
                self._embed(waiting)
                progress("Embedding", number, len(self.items))
                waiting, size = {}, 0
        self._prune()

    def catch_up(self) -> None:
        """Embed what has changed, provided that it is little."""
        waiting: dict[Item, list[Chunk]] = {}
        deadline, new = time.monotonic() + _SPOT_SECONDS, 0
        for item in (item for item in self.items if item.key not in self._done):
            if (found := self._chunks(item)) is not None:
                new += len(self._lacking(found))
                if new > _ON_THE_SPOT or time.monotonic() > deadline:
                    break
                waiting[item] = found
        self._embed(waiting)

    def query(self, text: str) -> Any:
        return self._vectors([text[:2000]])[0]

    def load(self) -> dict[Corpus, Vectors]:
        """A server keeps them for as long as no file changes."""
        embedded = [item for item in self.items if item.key in self._done]
        state = (self._key, [(item.key, _row_of(item, 0)) for item in embedded])
        known, tables = _LOADED.get(self._db.filename, (None, {}))
        if known != state:
            tables = self._read(embedded)
            _LOADED.clear()
            _LOADED[self._db.filename] = state, tables
        return tables

    def _read(self, items: list[Item]) -> dict[Corpus, Vectors]:
        lists = dict(self._db.rows("SELECT key, chunks FROM items WHERE model = ?", self._key))
        stored = dict(
            self._db.rows("SELECT digest, vector FROM vectors WHERE model = ?", self._key)
        )
        found: dict[Corpus, list[tuple[int, bytes]]] = {}
        for item in items:
            for corpus, position, digest in json.loads(lists.get(item.key, "[]")):
                if digest in stored:
                    row = _row_of(item, position)
                    found.setdefault(Corpus(corpus), []).append((row, stored[digest]))
        return {
            corpus: Vectors(
                np.array([row for row, _ in pairs]),
                np.frombuffer(b"".join(vector for _, vector in pairs), np.float16)
                .reshape(len(pairs), -1)
                .astype(np.float32),
            )
            for corpus, pairs in found.items()
        }

    def _chunks(self, item: Item) -> list[Chunk] | None:
        """None for a file that cannot be read now."""
        subject, fits = item.subject, self._model.fits
        if isinstance(subject, StoredNote):
            return chunks.of_note(subject, fits)
        text = self._content.text(subject.path)
        if text is None:
            return None
        view = self._index.files.languages.view(subject.path, text)
        return chunks.of_file(self._index, subject, view.readable, fits)

    def _lacking(self, wanted: Sequence[Chunk]) -> dict[str, str]:
        texts = {vector_store.digest(chunk.text): chunk.text for chunk in wanted}
        sql = f"SELECT digest FROM vectors WHERE model = ? AND digest {among()}"
        held = set(self._db.column(sql, self._key, list(texts)))
        return {digest: text for digest, text in texts.items() if digest not in held}

    def _embed(self, waiting: dict[Item, list[Chunk]]) -> None:
        lacking = self._lacking([chunk for found in waiting.values() for chunk in found])
        for batch in _batches(lacking):
            vectors = self._vectors([lacking[digest] for digest in batch]).astype(np.float16)
            rows = [(self._key, d, v.tobytes()) for d, v in zip(batch, vectors, strict=True)]
            self._store("vectors", rows)
            self.embedded += len(batch)
        listed = {
            item.key: json.dumps(
                [(c.corpus, c.position, vector_store.digest(c.text)) for c in found]
            )
            for item, found in waiting.items()
        }
        self._store("items", [(self._key, key, text) for key, text in listed.items()])
        self._done.update(listed)

    def _store(self, table: str, rows: Sequence[tuple[str, str, bytes | str]]) -> None:
        if rows:
            with self._db.transaction(write=True):
                self._db.many(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?)", rows)
                self._db.set_meta("model", self._key)

    def _vectors(self, texts: Sequence[str]) -> Any:
        found = np.asarray(self._model.embed(texts), np.float32)
        size = self._db.value(
            "SELECT length(vector) FROM vectors WHERE model = ? LIMIT 1", self._key
        )
        if found.ndim != 2 or (size and size != 2 * found.shape[1]):
            raise ModelError(
                f"{self._model.name} now gives vectors of another size. If it is another model, "
                "give it another name in the local settings."
            )
        return found / np.maximum(np.linalg.norm(found, axis=1, keepdims=True), 1e-9)

    def _prune(self) -> None:
        """Old vectors serve other branches, and go only when they outnumber those in use."""
        if len(self._done) > 2 * len(self.items):
            keys = [item.key for item in self.items]
            with self._db.transaction(write=True):
                self._db.run(
                    f"DELETE FROM items WHERE model = ? AND key NOT {among()}", self._key, keys
                )
                self._db.run(
                    """DELETE FROM vectors WHERE model = ?1 AND digest NOT IN (
                           SELECT value ->> 2 FROM items, json_each(chunks) WHERE model = ?1)""",
                    self._key,
                )


def _row_of(item: Item, position: int) -> int:
    if isinstance(item.subject, StoredNote):
        return ids.row_of_note(item.subject.key)
    return ids.part_id(item.subject.id, position)


def _batches(texts: dict[str, str]) -> Iterator[list[str]]:
    ordered = sorted(texts, key=lambda digest: len(texts[digest]))
    return (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
