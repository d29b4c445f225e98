"""What the index can add to a new note: anchors, pins to consider, and notes that say the same."""

from collections import Counter
from collections.abc import Sequence

from whydb import terms
from whydb.index import matching
from whydb.index.matching import Phrase
from whydb.index.store import Db
from whydb.query.notes import note_hit
from whydb.query.reader import Reader
from whydb.results.hits import Hit
from whydb.results.notes import Note
from whydb.sources.notes.records import code_like

_ANCHORS = 5
_PLAIN_ANCHORS = 3
_RARE_SHARE = 0.004
_SUGGESTIONS = 5
_SIMILAR = 0.6
_TABLES = ("span_text", "knowledge_text", "commit_text")
# A small project uses few words, so the index alone would call these rare.
_EVERYDAY = frozenset(
    """about above after again against already always another anything avoid because before being
    below better between cannot change changed changes could every first instead later least
    needs never often other prefer rather really since something still unless until using where
    whenever without""".split()  # noqa: SIM905
)


def anchors_for(db: Db, title: str, body: str) -> tuple[str, ...]:
    """Names from code come first, then the words that the project hardly uses."""
    named = [term for term in code_like(f"{title}\n{body}") if terms.phrase_key(term)][:_ANCHORS]
    taken = (
        {word.casefold() for word in terms.words(" ".join(named))} | _EVERYDAY | terms.STOP_WORDS
    )
    rare = 2 + int(_RARE_SHARE * sum(matching.size(db, table) for table in _TABLES))
    in_title = set(terms.words(title))
    uses = {
        word: sum(
            len(matching.rows_with(db, table, [_phrase(word)], rare + 1)) for table in _TABLES
        )
        for word in list(dict.fromkeys(terms.words(f"{title}\n{body}")))[:200]
        if word.casefold() not in taken and 5 <= len(word) <= 40 and word.isalpha()
        if not terms.is_cjk(word)
    }
    ranked = sorted(
        (word for word in uses if uses[word] <= rare),
        key=lambda word: (word not in in_title, uses[word], -len(word)),
    )
    plain = list({terms.stem(word.casefold()): word for word in reversed(ranked)}.values())
    plain.sort(key=ranked.index)
    return (*named, *plain[:_PLAIN_ANCHORS])[:_ANCHORS]


def pins_for(db: Db, anchors: Sequence[str]) -> tuple[str, ...]:
    """The symbols and files that the anchors name, and then those that hold them."""
    found: list[str] = []
    symbols = "SELECT path || '::' || name FROM symbols WHERE path NOT LIKE 'whydb://%'"
    order = "ORDER BY role != 'source', importance DESC, path, line LIMIT 3"
    for anchor in anchors:
        name = anchor.removesuffix("()")
        sql = f"{symbols} AND short = ? AND ('.' || name) LIKE ? {order}"
        found += db.column(sql, name.rpartition(".")[2], f"%.{name}")
        sql = "SELECT path FROM files WHERE ?1 IN (path, name) AND kind != 'skipped' LIMIT 2"
        found += db.column(sql, name)
    for anchor in anchors:
        if len(spans := matching.spans_with(db, [anchor], 9)) < 9:
            found += db.column(
                f"{symbols} AND id IN (SELECT value FROM json_each(?)) {order}", spans
            )
    return tuple(dict.fromkeys(found))[:_SUGGESTIONS]


def similar_to(reader: Reader, note: Note) -> tuple[Hit, ...]:
    """Active notes with nearly the same title, or nearly the same text."""
    title, text = _stems(note.title), _stems(f"{note.title} {note.body}")
    table = "task_text" if note.kind == "task" else "knowledge_text"
    shared: Counter[int] = Counter()
    for term in [*sorted(title), *sorted(text - title, key=lambda t: (-len(t), t))][:24]:
        # A note's row has a negative id, so notes come before the documents.
        shared.update(
            -r for r in matching.rows_with(reader.db, table, [Phrase((term,))], 500) if r < 0
        )
    scored = []
    for key, _ in shared.most_common(20):
        id_, *other = reader.db.row("SELECT id, title, body FROM notes WHERE key = ?", key)
        score = max(_overlap(title, _stems(other[0])), _overlap(text, _stems(" ".join(other))))
        if score >= _SIMILAR and id_ != note.id:
            scored.append((score, key))
    return tuple(note_hit(reader, key, score=round(s, 3)) for s, key in sorted(scored)[:-4:-1])


def _phrase(word: str) -> Phrase:
    return Phrase(tuple(terms.of_word(word)[:1]))


def _stems(text: str) -> set[str]:
    words = (word for word in terms.words(text) if word.casefold() not in terms.STOP_WORDS)
    return {term for word in words for term in terms.of_word(word)}


def _overlap(one: set[str], other: set[str]) -> float:
    return len(one & other) / (len(one | other) or 1)
