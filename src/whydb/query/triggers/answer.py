"""Rank the documents and notes whose phrases a prompt contains."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated, NamedTuple

from whydb import terms
from whydb.arguments import Help, check_limit, check_text
from whydb.caps import Totals
from whydb.config.sources import TIERS
from whydb.query.shared.hits import document_hit, note_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.visibility import hidden_documents
from whydb.query.triggers.result import Triggered
from whydb.results.hits import Hit

_MOST_WITH_ONE_WORD = 5  # A word that more documents list tells nothing of any of them.


class _Match(NamedTuple):
    score: float
    name: str  # A path or a note's id, to break ties.
    phrases: list[str]
    make_hit: Callable[..., Hit]


def triggers(
    reader: Reader, prompt: Annotated[str, Help(free_text=True)], *, limit: int = 10
) -> Triggered:
    """Find the documents and notes whose trigger phrases or anchors a prompt contains."""
    check_limit(limit)
    prompt = check_text(prompt, "prompt")
    return _ranked([*_documents(reader, prompt), *_notes(reader, prompt)], limit)


def specific_triggers(reader: Reader, prompt: str, *, limit: int) -> Triggered:
    """Without the documents that only words such as "and" or "fix" name, as generated lists do."""
    documents = list(_documents(reader, prompt))
    uses = Counter(phrase.lower() for match in documents for phrase in match.phrases)
    vague = {
        phrase
        for phrase, count in uses.items()
        if phrase in terms.STOP_WORDS or (phrase.isalpha() and count > _MOST_WITH_ONE_WORD)
    }
    specific = [m for m in documents if not vague.issuperset(map(str.lower, m.phrases))]
    return _ranked([*specific, *_notes(reader, prompt)], limit)


def _ranked(matches: list[_Match], limit: int) -> Triggered:
    totals = Totals()
    matches.sort(key=lambda match: (-match.score, match.name))
    hits = tuple(
        match.make_hit(score=match.score, phrases=tuple(match.phrases))
        for match in totals.cut("matches", matches, limit)
    )
    return Triggered(matches=hits, totals=totals)


def _documents(reader: Reader, prompt: str) -> Iterator[_Match]:
    phrases = reader.index.phrases.triggers_in(prompt)
    if not phrases:
        return
    searched = reader.settings.default_collections
    shown = {
        file.id for file in reader.index.files.with_ids(phrases) if file.collection in searched
    }
    for document in reader.index.documents.with_ids(shown - hidden_documents(reader)):
        own = phrases[document.file_id]
        score = len(own) * document.weight * TIERS[document.tier]
        yield _Match(score, document.path, own, partial(document_hit, reader, document))


def _notes(reader: Reader, prompt: str) -> Iterator[_Match]:
    anchors = reader.index.phrases.anchors_in(prompt)
    for note in reader.index.notes.with_keys(anchors):
        own = anchors[note.key]
        yield _Match(len(own) * TIERS[note.tier], note.id, own, partial(note_hit, reader, note.key))
