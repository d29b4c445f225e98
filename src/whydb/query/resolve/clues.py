"""What only this project knows of a guess: former names, synonyms, notes and commit messages."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from whydb import refs
from whydb.query.resolve.lexical import Guess
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.query.shared.vocabulary import stems
from whydb.refs import Location, RefKind
from whydb.sources import synonyms
from whydb.storage import ids
from whydb.storage.fulltext import Corpus, Phrase
from whydb.storage.reader import IndexReader
from whydb.storage.symbols import Span

_RENAMES_FOLLOWED = 8
_FEW = 20  # Words that more commits or notes than this share point at nothing.
_FEW_SYMBOLS = 5  # A commit that changed more says nothing of any one of them.
_FEW_NAMESAKES = 3


class Clue(NamedTuple):
    span: int
    signal: str
    strength: float
    reason: Reason


def clues_for(reader: Reader, guess: Guess) -> Iterator[Clue]:
    yield from _learned(reader, guess)
    yield from _former_names(reader.index, guess)
    phrases = [Phrase((word,)) for word in guess.words]
    yield from _noted(reader.index, phrases)
    yield from _committed(reader.index, phrases)


def _learned(reader: Reader, guess: Guess) -> Iterator[Clue]:
    known, problem = synonyms.read(reader.checkout.synonyms)
    if problem:
        reader.warn(f"{reader.checkout.synonyms}: {problem}")
    own = sorted(stems(guess.text))
    uses = Counter((each.means, each.taught) for each in known if sorted(stems(each.guess)) == own)
    for (means, taught), count in uses.items():
        path, _, name = means.rpartition("::")
        for span in _today(reader.index, path, name, after_commit=0):
            if taught:
                yield Clue(span.id, "taught", 1, Reason(Why.TAUGHT))
            else:
                reason = Reason(Why.OPENED, times="once" if count == 1 else f"{count} times")
                yield Clue(span.id, "chosen", 1 - 0.5**count, reason)


def _former_names(index: IndexReader, guess: Guess) -> Iterator[Clue]:
    """The latest renaming counts most, and one of the very spelling more than another."""
    renamings = index.symbol_history.renamings_of(guess.short)
    renamings.sort(key=lambda renaming: renaming.old != guess.short)
    for rank, renaming in enumerate(renamings[:_RENAMES_FOLLOWED]):
        reason = Reason(Why.WAS_CALLED, old=renaming.old, commit=refs.of_commit(renaming.sha))
        for span in _today(index, renaming.path, renaming.new, renaming.commit_id):
            yield Clue(span.id, "former", 0.85**rank, reason)


def _today(index: IndexReader, path: str, name: str, after_commit: int) -> list[Span]:
    """Where a symbol is now: in its file, under a later name, or alone of its name elsewhere."""
    for _ in range(_RENAMES_FOLLOWED):
        short = name.rpartition(".")[2]
        namesakes = list({span.ref: span for span in reversed(index.symbols.named(short))}.values())
        if here := [span for span in namesakes if span.path == path]:
            return [span for span in here if span.name == name] or here
        later = [
            r for r in index.symbol_history.renamings_of(short, after_commit) if r.old == short
        ]
        later = [each for each in later if each.path == path] or ([] if namesakes else later)
        if not later:
            moved = [span for span in namesakes if span.name == name] or namesakes
            return moved if len(moved) <= _FEW_NAMESAKES else []
        earliest = later[-1]
        path, name, after_commit = earliest.path, earliest.new, earliest.commit_id
    return []


def _noted(index: IndexReader, phrases: list[Phrase]) -> Iterator[Clue]:
    rows = index.text.rows_with(Corpus.KNOWLEDGE, phrases, _FEW + 1)
    keys = [ids.note_of_row(row) for row in rows if ids.is_note(row)]
    if len(keys) > _FEW:
        return
    for note in sorted(index.notes.with_keys(keys), key=lambda note: note.id):
        reason = Reason(Why.NOTE_SAYS, note=note.ref, title=note.title)
        for span in index.pinned_spans(note.key):
            yield Clue(span.id, "note", len(keys) ** -0.5, reason)


def _committed(index: IndexReader, phrases: list[Phrase]) -> Iterator[Clue]:
    commit_ids = index.text.rows_with(Corpus.COMMITS, phrases, _FEW + 1)
    if len(commit_ids) > _FEW:
        return
    for commit in map(index.history.get, commit_ids):
        changes = index.symbol_history.changes_in(commit.id)
        if len(changes) > _FEW_SYMBOLS:
            continue
        reason = Reason(Why.COMMIT_SAYS, commit=refs.of_commit(commit.sha), subject=commit.subject)
        for change in changes:
            for span in index.symbols.definitions(
                Location(RefKind.SYMBOL, change.path, change.name)
            ):
                yield Clue(span.id, "commit", (len(commit_ids) * len(changes)) ** -0.25, reason)
