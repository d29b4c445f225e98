"""What only this project knows of a guess: former names, synonyms, notes and commit messages."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from whydb import refs, terms
from whydb.index import matching
from whydb.index.matching import Phrase
from whydb.index.store import Db
from whydb.query.reader import Reader
from whydb.query.resolve.lexical import Guess
from whydb.query.vocabulary import stems
from whydb.sources import synonyms

_MOST_RENAMES = 8
_FEW = 20  # Words that more commits or notes than this share point at nothing.
_FOCUSED = 5  # Symbols.


class Clue(NamedTuple):
    span: int
    signal: str
    strength: float
    reason: str


def clues(reader: Reader, guess: Guess) -> Iterator[Clue]:
    yield from _learned(reader, guess)
    yield from _former(reader.db, guess)
    phrases = [Phrase((word,)) for word in guess.words]
    yield from _noted(reader.db, phrases)
    yield from _committed(reader.db, phrases)


def _learned(reader: Reader, guess: Guess) -> Iterator[Clue]:
    known, unread = synonyms.read(reader.checkout.synonyms)
    if unread:
        reader.warn(f"{unread} line(s) of {reader.checkout.synonyms} cannot be read, and are kept.")
    own = sorted(stems(guess.text))
    uses = Counter((s.means, s.taught) for s in known if sorted(stems(s.guess)) == own)
    for (means, taught), count in uses.items():
        path, _, name = means.rpartition("::")
        times = "once" if count == 1 else f"{count} times"
        reason = "taught as its meaning" if taught else f"opened {times} after this guess"
        for span in _today(reader.db, path, name, 0):
            yield Clue(
                span, "taught" if taught else "chosen", 1 if taught else 1 - 0.5**count, reason
            )


def _former(db: Db, guess: Guess) -> Iterator[Clue]:
    """The latest renaming counts most, and one of the very spelling more than another."""
    rows = sorted(_renamings(db, guess.short, 0), key=lambda row: row[0] != guess.short)
    for rank, (old, new, path, commit, sha) in enumerate(rows[:_MOST_RENAMES]):
        for span in _today(db, path, new, commit):
            reason = f"was called {old} until {refs.of_commit(sha)}"
            yield Clue(span, "former", 0.85**rank, reason)


def _renamings(db: Db, name: str, after: int) -> list[tuple[str, str, str, int, str]]:
    return db.rows(
        """SELECT old, new, path, commit_id, sha FROM former_names
           JOIN changes USING (commit_id, path_id) JOIN paths p ON p.id = now_id
           JOIN commits c ON c.id = commit_id WHERE folded = ? AND commit_id > ?
           ORDER BY depth DESC, sha, path, new""",
        *(terms.whole(name), after),
    )


def _today(db: Db, path: str, name: str, commit: int) -> list[int]:
    """Where a symbol is now: in its file, under a later name, or alone of its name elsewhere."""
    for _ in range(_MOST_RENAMES):
        short = name.rpartition(".")[2]
        rows = db.rows(
            """SELECT min(id), path, name FROM symbols
               WHERE short = ?1 AND short = ?1 COLLATE BINARY
               GROUP BY path, name""",
            short,
        )
        if here := [row for row in rows if row[1] == path]:
            return [row[0] for row in [row for row in here if row[2] == name] or here]
        later = [row for row in _renamings(db, short, commit) if row[0] == short]
        if not (step := [row for row in later if row[2] == path] or (later if not rows else [])):
            moved = [row for row in rows if row[2] == name] or rows
            return [row[0] for row in moved] if len(moved) <= 3 else []
        _, name, path, commit, _ = step[-1]
    return []


def _noted(db: Db, phrases: list[Phrase]) -> Iterator[Clue]:
    rows = matching.rows_with(db, "knowledge_text", phrases, _FEW + 1)
    keys = [-row for row in rows if row < 0]
    for span, note_id, title in db.rows(
        """SELECT s.id, n.id, title FROM notes n JOIN pins p ON note_key = key
           JOIN symbols s ON s.path = p.path AND s.name = p.symbol
           WHERE key IN (SELECT value FROM json_each(?)) ORDER BY n.id""",
        keys if len(keys) <= _FEW else [],
    ):
        yield Clue(span, "note", len(keys) ** -0.5, f"note:{note_id} on it says {title!r}")


def _committed(db: Db, phrases: list[Phrase]) -> Iterator[Clue]:
    commits = matching.rows_with(db, "commit_text", phrases, _FEW + 1)
    for commit in commits if len(commits) <= _FEW else ():
        rows = db.rows(
            """SELECT path, name, sha, subject FROM symbol_changes
               JOIN changes USING (commit_id, path_id) JOIN paths p ON p.id = now_id
               JOIN commits c ON c.id = commit_id WHERE commit_id = ?""",
            commit,
        )
        for path, name, sha, subject in rows if len(rows) <= _FOCUSED else ():
            reason = f"{refs.of_commit(sha)} changed it: {subject!r}"
            for span in db.column("SELECT id FROM symbols WHERE path = ? AND name = ?", path, name):
                yield Clue(span, "commit", (len(commits) * len(rows)) ** -0.25, reason)
