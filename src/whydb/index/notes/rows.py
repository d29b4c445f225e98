"""Store notes: their rows, their terms, and which of them others supersede."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from whydb import refs, terms
from whydb.index import fulltext
from whydb.index.fulltext import TextRow
from whydb.index.notes import lookups
from whydb.index.notes.lookups import OwnerId, Purpose
from whydb.index.notes.origins import Origin, Origins
from whydb.kinds import EdgeType, NoteKind, State
from whydb.pins.answers import Answers
from whydb.refs import RefKind
from whydb.resolver import Resolver
from whydb.sources.notes.anchors import anchors_in
from whydb.sources.notes.records import TypedValue, WrittenNote, pack, unpack
from whydb.storage import ids
from whydb.storage.connection import Db, among
from whydb.storage.fulltext import Corpus
from whydb.storage.notes import StoredNote

_DERIVED_ANCHORS = 8


class _EdgeRow(NamedTuple):
    type: str
    target: str
    path: str | None = None


def replace(db: Db, origins: Origins, answers: Answers) -> set[int]:
    """Store the outdated notes again, and return their keys."""
    note_ids = sorted(origins.outdated)
    if not note_ids:
        return set()
    _delete(db, note_ids)
    keys = {_insert(db, origin, answers) for origin in map(origins.origin, note_ids) if origin}
    fulltext.insert(db, text_rows(db, note_ids))
    _supersede(db)
    return keys


def remove(db: Db, note_ids: Collection[str]) -> None:
    _delete(db, note_ids)
    _supersede(db)


def _delete(db: Db, note_ids: Collection[str]) -> None:
    fulltext.delete(db, text_rows(db, note_ids))
    db.run(f"DELETE FROM notes WHERE id {among()}", note_ids)


def _anchors(note: WrittenNote) -> Sequence[str]:
    return note.anchors or anchors_in(f"{note.title}\n{note.body}")[:_DERIVED_ANCHORS]


def _insert(db: Db, origin: Origin, answers: Answers) -> int:
    note = origin.note
    key: int = db.value(
        """INSERT INTO notes (id, kind, title, body, tier, private, path, author, created, status,
                              written_status, state, sha, settled, text_digest, record)
           VALUES (:id, :kind, :title, :body, :tier, :private, :path, :author, :created, :status,
                   :status, :state, :sha, :sha IS NULL, :text_digest, :record)
           RETURNING key""",
        id=note.id,
        kind=note.kind,
        title=note.title,
        body=note.body,
        tier=note.tier,
        private=origin.private,
        path=origin.path,
        author=note.author or None,
        created=note.created or None,
        status=note.status,
        state=State.UNKNOWN if note.pins or origin.sha else State.UNPINNED,
        sha=origin.sha,
        text_digest=origin.digest,
        record=pack(note._replace(body="")),
    )
    anchors = {terms.phrase_key(anchor): anchor for anchor in _anchors(note)}
    rows = [(phrase, key, anchor) for phrase, anchor in anchors.items() if phrase]
    db.many("INSERT INTO anchors VALUES (?, ?, ?)", rows)
    if note.edges:
        resolver = Resolver(answers.index)
        db.insert("edges", [_edge_row(resolver, edge) for edge in note.edges], note_key=key)
        lookups.add(db, answers, Purpose.NOTE, {OwnerId(note_key=key): resolver.lookups})
    return key


def _edge_row(resolver: Resolver, edge: TypedValue) -> _EdgeRow:
    """An edge that was written by hand, or in a commit, may name its target briefly."""
    if edge.value.startswith((refs.NOTE_PREFIX, refs.COMMIT_PREFIX)):
        return _EdgeRow(edge.type, edge.value)
    if edge.type == EdgeType.SUPERSEDES and re.fullmatch(r"[\w-]+", edge.value):
        return _EdgeRow(edge.type, refs.of_note(edge.value))
    target = resolver.parse(edge.value)
    if target.kind is RefKind.FILE and not resolver.file(target.path):
        target = resolver.resolve(edge.value).found or target
    return _EdgeRow(edge.type, target.ref, target.path)


def text_rows(db: Db, note_ids: Collection[str]) -> list[TextRow]:
    """Only active notes can be found. The names of what a file pins stand in for a heading."""
    rows = []
    active = f"FROM notes WHERE id {among()} AND status = 'active'"
    for stored in db.select(StoredNote, active, list(note_ids)):
        note = unpack(stored.record)._replace(body=stored.body)
        # A commit's note gains its pins later, and a row must not change before it is deleted.
        pins = () if stored.sha else note.pins
        pinned = (refs.likeliest(pin.ref.removeprefix("./")) for pin in pins)
        heading = " ".join(each.name or each.short.partition(".")[0] for each in pinned)
        fields = (note.title, heading, "\n".join(_anchors(note)), note.body)
        corpus = Corpus.TASKS if note.kind is NoteKind.TASK else Corpus.KNOWLEDGE
        rows.append(TextRow(corpus, ids.row_of_note(stored.key), list(map(terms.of_text, fields))))
    return rows


def _supersede(db: Db) -> None:
    """The older note's file is left alone, so two branches can both supersede it."""
    claims = db.rows(
        """SELECT target, id FROM edges JOIN notes ON key = note_key
           WHERE type = 'supersedes' AND target LIKE 'note:%' ORDER BY private DESC, created, id"""
    )
    successors = {target.removeprefix(refs.NOTE_PREFIX): note_id for target, note_id in claims}
    wanted = {old: new for old, new in successors.items() if not _is_circular(successors, old)}
    stored = db.rows(
        f"""SELECT id, successor FROM notes WHERE successor IS NOT NULL
            UNION SELECT id, successor FROM notes WHERE id {among()}""",
        list(wanted),
    )
    changed = [note_id for note_id, successor in stored if successor != wanted.get(note_id)]
    fulltext.delete(db, text_rows(db, changed))
    db.many(
        """UPDATE notes SET successor = ?1, status = iif(?1 IS NULL, written_status, 'superseded')
           WHERE id = ?2""",
        [(wanted.get(note_id), note_id) for note_id in changed],
    )
    fulltext.insert(db, text_rows(db, changed))


def _is_circular(successors: dict[str, str], start: str) -> bool:
    """Notes that supersede one another all stay, since hiding them would lose them all."""
    seen, note_id = set(), successors.get(start)
    while note_id is not None and note_id != start and note_id not in seen:
        seen.add(note_id)
        note_id = successors.get(note_id)
    return note_id == start
