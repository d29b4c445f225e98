"""What the index can add to a new note: anchors, pins to consider, and the notes to compare."""

from collections import Counter
from collections.abc import Iterable

from whydb import refs, terms
from whydb.kinds import NoteKind, Role
from whydb.query.notes.comparing import ALIKE, Wording, nearness
from whydb.query.shared.hits import document_hit, note_hit
from whydb.query.shared.locating import locate_note
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import hidden_documents
from whydb.results.hits import Hit
from whydb.results.notes import Note
from whydb.sources.notes.anchors import anchors_in, code_like
from whydb.storage import ids
from whydb.storage.fulltext import Corpus, FullText, Phrase, spans_with_word, whole_word
from whydb.storage.reader import IndexReader
from whydb.storage.symbols import Span

_ANCHORS = 5
_RARE_WORDS = 3
_WORDS_WEIGHED = 200
_RARE_SHARE = 0.004
_SUGGESTED_PINS = 5
_FEW_SPANS = 8  # A term that more spans hold points at none of them.
_SIMILAR_NOTES = 3
_CORPORA = (Corpus.SPANS, Corpus.KNOWLEDGE, Corpus.COMMITS)
# A small project uses few words, so the index alone would call these rare.
_EVERYDAY = frozenset(
    """about above after again against already always another anything avoid because before being
    below better between cannot change changed changes could every first instead later least
    needs never often other prefer rather really since something still unless until using where
    whenever without""".split()  # noqa: SIM905
)


def anchors_for(title: str, body: str) -> tuple[str, ...]:
    return tuple(anchors_in(f"{title}\n{body}")[:_ANCHORS])


def _telling_terms(text: FullText, title: str, body: str) -> tuple[str, ...]:
    """Names from code come first, then the words that the project hardly uses."""
    names = [term for term in code_like(f"{title}\n{body}") if terms.phrase_key(term)][:_ANCHORS]
    taken = (
        {word.casefold() for word in terms.words(" ".join(names))} | _EVERYDAY | terms.STOP_WORDS
    )
    rare = 2 + int(_RARE_SHARE * sum(map(text.size, _CORPORA)))
    uses = {
        word: sum(len(text.rows_with(corpus, [whole_word(word)], rare + 1)) for corpus in _CORPORA)
        for word in list(dict.fromkeys(terms.words(f"{title}\n{body}")))[:_WORDS_WEIGHED]
        if word.casefold() not in taken and 5 <= len(word) <= 40 and word.isalpha()
        if not terms.is_cjk(word)
    }
    in_title = set(terms.words(title))
    by_stem: dict[str, str] = {}
    for word in sorted(uses, key=lambda word: (word not in in_title, uses[word], -len(word))):
        if uses[word] <= rare:
            by_stem.setdefault(terms.stem(word.casefold()), word)
    return (*names, *list(by_stem.values())[:_RARE_WORDS])[:_ANCHORS]


def pins_for(index: IndexReader, note: Note) -> tuple[str, ...]:
    """The symbols and files that a note's terms name, and then the symbols that hold them."""
    telling = dict.fromkeys([*note.anchors, *_telling_terms(index.text, note.title, note.body)])
    found: list[str] = []
    for term in telling:
        name = term.removesuffix("()")
        spans = index.symbols.named(name.rpartition(".")[2], any_case=True)
        found += _likeliest(s for s in spans if f".{s.name.lower()}".endswith(f".{name.lower()}"))
        files = filter(None, [index.files.at(name), *index.files.named(name)[:2]])
        found += [file.path for file in files]
    for term in telling:
        if len(holding := spans_with_word(index.text, term, _FEW_SPANS + 1)) <= _FEW_SPANS:
            found += _likeliest(index.symbols.with_ids(holding))
    return tuple(dict.fromkeys(found))[:_SUGGESTED_PINS]


def similar_to(reader: Reader, note: Note) -> tuple[Hit, ...]:
    """Active notes with nearly the same title, or nearly the same text."""
    wording = Wording.of(note.title, note.body)
    title, text = wording.title, wording.text
    corpus = Corpus.TASKS if note.kind == NoteKind.TASK else Corpus.KNOWLEDGE
    shared_terms: Counter[int] = Counter()
    for term in [*sorted(title), *sorted(text - title, key=lambda t: (-len(t), t))][:24]:
        rows = reader.index.text.rows_with(corpus, [Phrase((term,))], 500)  # Notes come first.
        shared_terms.update(ids.note_of_row(row) for row in rows if ids.is_note(row))
    scores = {}
    for other in reader.index.notes.with_keys([key for key, _ in shared_terms.most_common(20)]):
        score = wording.likeness(Wording.of(other.title, other.body))
        if score >= ALIKE and other.id != note.id:
            scores[other.key] = score
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_SIMILAR_NOTES]
    return tuple(note_hit(reader, key, score=round(scores[key], 3)) for key in best)


def on_same_code(reader: Reader, note: Note) -> list[Hit]:
    """The other notes, and the documents, that are pinned on its code, inside it or around it.

    Those on the very same code come first, and then those that share most words with it.
    """
    notes, hidden = reader.index.notes, hidden_documents(reader)
    own_pins = notes.pins(locate_note(reader, note.id).key)
    paths = dict.fromkeys(pin.path for pin in own_pins)
    others = {other.key: other for path in paths for other in notes.pinned_in(path)}
    wording, ranks = Wording.of(note.title, note.body), {}
    for key, other in others.items():
        if other.id != note.id and (near := nearness(own_pins, notes.pins(key))):
            ranks[key] = (near, wording.likeness(Wording.of(other.title, other.body)))
    documents = {
        document.file_id: document
        for file in reader.index.files.at_paths(paths)
        for document in reader.index.documents.pinned_to(file.location)
        if document.file_id not in hidden
        and nearness(own_pins, reader.index.documents.pins(document.file_id))
    }
    return [
        *(note_hit(reader, key) for key in sorted(ranks, key=ranks.__getitem__, reverse=True)),
        *(document_hit(reader, document) for document in documents.values()),
    ]


def _likeliest(spans: Iterable[Span]) -> list[str]:
    """The refs of three symbols: those of the product first, and of its important files."""
    symbols = [span for span in spans if span.name and not refs.is_outside(span.path)]
    symbols.sort(key=lambda s: (s.role is not Role.SOURCE, -s.importance, s.path, s.line))
    return [span.ref for span in symbols[:3]]
