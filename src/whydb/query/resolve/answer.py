"""Rank the candidates for a guess."""

from typing import NamedTuple

from whydb.arguments import check_limit, check_text
from whydb.caps import Totals
from whydb.errors import InputError
from whydb.kinds import VALUE_KINDS, Role
from whydb.query.resolve.clues import Clue, clues_for
from whydb.query.resolve.lexical import Guess
from whydb.query.resolve.result import Resolved
from whydb.query.shared import question
from whydb.query.shared.names import named_in
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.results.candidate import Candidate
from whydb.storage.symbols import Span

SIGNALS = {
    "exact": 100.0,
    "taught": 50.0,
    "former": 25.0,
    "chosen": 10.0,
    "note": 10.0,
    "commit": 5.0,
    "anywhere": 4.8,
    "style": 4.1,
    "text": 4.0,
    "scope": 3.0,
    "misspelt": 3.0,
    "name": 2.8,
    "source": 2.0,
    "spelling": 1.6,
    "size": 1.1,
    "every_word": 1.0,
    "pairs": 0.8,
}
_ENOUGH = 0.36  # The share of a guess, by rarity, that must be found somewhere.
_EXACT_IN_A_TEST = 0.03  # So that a near name in the product comes before it.
_INSIDE_A_TEST = 0.5
_BESIDE_TESTS = 0.7
_HALFWAY = 15.0  # The sum of signals that gives a score of one half.
_LONGEST = 300


class Candidates(NamedTuple):
    best_first: list[Candidate]
    exact: bool  # The guess is a real name.


def resolve(reader: Reader, guess: str, limit: int) -> Resolved:
    check_limit(limit)
    found, totals = candidates(reader, check_guess(guess)), Totals()
    if not (
        found.exact or reader.index.former_names.is_kept_up() or reader.index.history.is_empty()
    ):
        reader.warn("Former names are known only after `whydb index --deep`.")
    shown = totals.cut("candidates", found.best_first, limit)
    return Resolved(exact=found.exact, candidates=shown, totals=totals)


def check_guess(guess: str) -> str:
    guess = check_text(guess, "guess").strip().strip("`").removesuffix("()")
    if not guess or len(guess) > _LONGEST:
        raise InputError(f"A guess is a name or a phrase of 1 to {_LONGEST} characters.")
    return guess


def candidates(reader: Reader, text: str) -> Candidates:
    guess = Guess(reader.index, text)
    if not guess.words:
        return Candidates([], exact=False)
    named = named_in(reader, question.parse(text))
    exact = named.exact or (set(named.strengths) if guess.is_name and not guess.scope else set())
    spans = reader.index.symbols.with_ids(exact)
    local = {span.id for span in spans if _is_local_to_tests(span)}
    exact_clues = (Clue(span, "exact", 1, Reason(Why.EXACT_NAME)) for span in exact)
    clues: dict[int, dict[str, Clue]] = {}
    for clue in (*exact_clues, *clues_for(reader, guess, is_exact=bool(exact - local))):
        clues.setdefault(clue.span, {}).setdefault(clue.signal, clue)
    best: dict[str, Candidate] = {}  # Of a symbol's definitions.
    for span in reader.index.symbols.with_ids(guess.candidates() | clues.keys()):
        candidate = _weighed(guess, span, clues.get(span.id, {})) if span.name else None
        if candidate and (span.ref not in best or candidate.score > best[span.ref].score):
            best[span.ref] = candidate
    return Candidates(sorted(best.values(), key=lambda each: (-each.score, each.ref)), bool(exact))


def _is_local_to_tests(span: Span) -> bool:
    """A helper, a fixture or a stand-in. Whoever asks for a test by its name means that test."""
    return span.role is Role.TEST and not span.short.lower().startswith("test")


def _weighed(guess: Guess, span: Span, clues: dict[str, Clue]) -> Candidate | None:
    signals, by_words = guess.weigh(span)
    if not (clues or signals["misspelt"] or signals["anywhere"] >= _ENOUGH):
        return None
    signals |= {signal: clue.strength for signal, clue in clues.items()}
    if _is_local_to_tests(span):
        signals["exact"] = _EXACT_IN_A_TEST * signals.get("exact", 0)
    total = sum(SIGNALS[signal] * strength for signal, strength in signals.items())
    if _is_local_to_tests(span):
        total *= _INSIDE_A_TEST if span.parent or span.kind in VALUE_KINDS else _BESIDE_TESTS
    reasons = [str(clues[signal].reason) for signal in SIGNALS if signal in clues]
    if by_words and "exact" not in clues:
        reasons.append("; ".join(map(str, by_words)))
    return Candidate(
        ref=span.ref,
        symbol=span.name,
        kind=span.kind.value,
        path=span.path,
        line=span.line,
        reason="; ".join(reasons[:2]),  # The two strongest.
        score=round(total / (total + _HALFWAY), 4),
    )
