"""Share out what a squashed commit changed among the parts of its message."""

from collections import Counter
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from whydb import terms
from whydb.drift import touched
from whydb.pins.baselines import Versions
from whydb.refs import Location
from whydb.sources.notes.squashes import Part

# What a word of the message counts for, by where the code has it.
_IN_NAME = 4.0
_IN_PATH = 2.0
_IN_CHANGED_LINE = 2.0
_IN_OTHER_LINE = 1.0
_NEARLY_BEST = 0.7  # A part with this share of the best score has the piece too.


class Piece(NamedTuple):
    """A symbol that a commit changed, or a run of changed lines outside of those."""

    file: Versions
    location: Location


def pieces_of(versions: Sequence[Versions]) -> list[Piece]:
    pieces = []
    for file in versions:
        symbols = touched.symbols(file.old, file.new)
        runs = [
            run
            for run in touched.lines(file.old, file.new)
            if not any(symbol.overlaps(run.line, run.end_line) for symbol in symbols)
        ]
        pieces += [Piece(file, location) for location in (*symbols, *runs)]
    return pieces


def also_in(pieces: Sequence[Piece], originals: Sequence[Piece]) -> list[Piece]:
    """The pieces that an original commit wrote: they have its names, or lines that it added."""

    def is_same(piece: Piece, original: Piece) -> bool:
        if piece.location.symbol or original.location.symbol:
            return piece.location.ref == original.location.ref
        is_in_same_file = piece.location.path == original.location.path
        return is_in_same_file and not _new_lines(piece).isdisjoint(_new_lines(original))

    return [piece for piece in pieces if any(is_same(piece, each) for each in originals)]


def by_words(note_id: str, parts: Sequence[Part], pieces: Sequence[Piece]) -> list[Piece]:
    """The pieces that have the words of the note's part more than those of another.

    A part that matches nothing gets what no part matches. If that is everything, and there are
    other notes, it gets nothing: no pin is better than a false one.
    """
    owners = _owners(parts, pieces)
    own_parts = {position for position, part in enumerate(parts) if part.note_id == note_id}
    own = [piece for piece, owned in zip(pieces, owners, strict=True) if owned & own_parts]
    unowned = [piece for piece, owned in zip(pieces, owners, strict=True) if not owned]
    if not own:
        if _is_one_change(pieces):
            return list(pieces)
        has_rivals = any(part.note_id not in (None, note_id) for part in parts)
        return [] if has_rivals and len(unowned) == len(pieces) else unowned
    if len(set().union(*owners)) < len(parts):
        return own  # What is left over may be the work of a part that matches nothing.
    paths = {piece.location.path for piece in own}
    paths -= {p.location.path for p, owned in zip(pieces, owners, strict=True) if owned - own_parts}
    return [*own, *(piece for piece in unowned if piece.location.path in paths)]


def _is_one_change(pieces: Sequence[Piece]) -> bool:
    """One symbol, perhaps with its imports; or one run of lines."""
    symbols = [piece for piece in pieces if piece.location.symbol]
    return len({piece.location.path for piece in pieces}) == 1 and len(symbols or pieces) == 1


def _owners(parts: Sequence[Part], pieces: Sequence[Piece]) -> list[set[int]]:
    """For each piece, the positions of the parts that match it best."""
    said = [terms.meaningful(part.text) for part in parts]
    held = [_weighted_terms(piece) for piece in pieces]
    spread = Counter(term for weights in held for term in weights)
    common = {term for term, count in spread.items() if count == len(pieces) > 1}
    owners = []
    for weights in held:
        telling = {term: weights[term] / spread[term] for term in weights.keys() - common}
        scores = [fsum(telling.get(term, 0) for term in words) for words in said]
        least = _NEARLY_BEST * max(scores)
        owners.append({position for position, score in enumerate(scores) if score >= least > 0})
    return owners


def _weighted_terms(piece: Piece) -> dict[str, float]:
    old, new = _old_lines(piece), _new_lines(piece)
    places = [  # A later one wins.
        ("\n".join(new), _IN_OTHER_LINE),
        ("\n".join(old ^ new), _IN_CHANGED_LINE),
        (piece.location.path.rsplit(".", 1)[0], _IN_PATH),
        (piece.location.name, _IN_NAME),
    ]
    return {term: weight for text, weight in places for term in terms.meaningful(text)}


def _new_lines(piece: Piece) -> set[str]:
    return {line.strip() for line in piece.file.new.text_of(piece.location).split("\n")} - {""}


def _old_lines(piece: Piece) -> set[str]:
    old = piece.file.old
    before = old.find(piece.location) if old and piece.location.symbol else None
    return {line.strip() for line in old.text_of(before).split("\n")} if old and before else set()
