"""What only this project knows of a guess: former names, synonyms, notes and commit messages."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from whydb import refs
from whydb.caps import cap, only
from whydb.policy import FOCUSED_COMMIT_FILES
from whydb.query.resolve.lexical import Guess
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.query.shared.vocabulary import stems
from whydb.query.shared.written import spans_written_by
from whydb.sources import synonyms
from whydb.storage import ids
from whydb.storage.former_names import Renaming
from whydb.storage.fulltext import Corpus, Phrase
from whydb.storage.reader import IndexReader
from whydb.storage.symbols import Span

_RENAMES_FOLLOWED = 8
_COMMITS_SEARCHED = 20  # For the rename of one name.
_FEW = 20  # Words that more commits or notes than this share point at nothing.
_FEW_SYMBOLS = 5  # A commit that changed more says nothing of any one of them.
_FEW_NAMESAKES = 3


class Clue(NamedTuple):
    span: int
    signal: str
    strength: float
    reason: Reason


def clues_for(reader: Reader, guess: Guess, *, is_exact: bool) -> Iterator[Clue]:
    yield from _learned(reader, guess)
    yield from _former_names(reader, guess, is_exact)
    phrases = [Phrase((word,)) for word in guess.words]
    yield from _noted(reader.index, phrases)
    yield from _committed(reader, phrases)


def _learned(reader: Reader, guess: Guess) -> Iterator[Clue]:
    known, problem = synonyms.read(reader.checkout.synonyms)
    if problem:
        reader.warn(f"{reader.checkout.synonyms}: {problem}")
    own = sorted(stems(guess.text))
    uses = Counter((each.means, each.taught) for each in known if sorted(stems(each.guess)) == own)
    for (means, taught), count in uses.items():
        path, _, name = means.rpartition("::")
        for span in _today(reader, path, name, after_commit=0):
            if taught:
                yield Clue(span.id, "taught", 1, Reason(Why.TAUGHT))
            else:
                reason = Reason(Why.OPENED, times="once" if count == 1 else f"{count} times")
                yield Clue(span.id, "chosen", 1 - 0.5**count, reason)


def _former_names(reader: Reader, guess: Guess, is_exact: bool) -> Iterator[Clue]:
    """The latest renaming counts most, and one of the very spelling more than another."""
    commit_ids = reader.index.former_names.commits_that_lost(guess.short)
    if is_exact and len(commit_ids) > _COMMITS_SEARCHED:
        return  # A real name that is in wide use is not worth the wait.
    renamings = _renamings(reader, guess.short, commit_ids)
    renamings.sort(key=lambda renaming: renaming.old != guess.short)
    for rank, renaming in enumerate(renamings[:_RENAMES_FOLLOWED]):
        reason = Reason(Why.WAS_CALLED, old=renaming.old, commit=refs.of_commit(renaming.sha))
        for span in _today(reader, renaming.path, renaming.new, renaming.commit_id):
            yield Clue(span.id, "former", 0.85**rank, reason)


def _renamings(reader: Reader, name: str, commit_ids: list[int]) -> list[Renaming]:
    """The newest commits are searched, since a name is seldom removed again once it is renamed."""
    report = only(f"commits that removed `{name}` were searched for a rename", reader.warn)
    return reader.index.former_names.renamings_of(name, cap(commit_ids, _COMMITS_SEARCHED, report))


def _today(reader: Reader, path: str, name: str, after_commit: int) -> list[Span]:
    """Where a symbol is now: in its file, under a later name, or alone of its name elsewhere."""
    index = reader.index
    for _ in range(_RENAMES_FOLLOWED):
        short = name.rpartition(".")[2]
        namesakes = list({span.ref: span for span in reversed(index.symbols.named(short))}.values())
        if here := [span for span in namesakes if span.path == path]:
            return [span for span in here if span.name == name] or here
        commit_ids = index.former_names.commits_that_lost(short, after_commit)
        later = [each for each in _renamings(reader, short, commit_ids) if each.old == short]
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


def _committed(reader: Reader, phrases: list[Phrase]) -> Iterator[Clue]:
    """This runs git, so it is only for those who asked for `--deep`."""
    index = reader.index
    if not index.former_names.is_kept_up():
        return
    commit_ids = index.text.rows_with(Corpus.COMMITS, phrases, _FEW + 1)
    if len(commit_ids) > _FEW:
        return
    commits = [c for c in index.history.with_ids(commit_ids) if c.size <= FOCUSED_COMMIT_FILES]
    written = spans_written_by(reader, [commit.id for commit in commits])
    for commit in commits:
        spans = written.get(commit.id, set())
        if len(spans) > _FEW_SYMBOLS:
            continue
        reason = Reason(Why.COMMIT_SAYS, commit=refs.of_commit(commit.sha), subject=commit.subject)
        for span in spans:
            yield Clue(span.id, "commit", (len(commit_ids) * len(spans)) ** -0.25, reason)
