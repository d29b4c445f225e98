"""Find what a definition was before an edit: by its name if that was there, else by its words."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from whydb import terms
from whydb.kinds import CALLABLE_KINDS, VALUE_KINDS, SymbolKind
from whydb.lineage.code import Definition, Match, likeliest
from whydb.lineage.edit import Edit
from whydb.lineage.likeness import likeness
from whydb.lineage.version import words_in
from whydb.sources.code.records import Symbol

# A score is the likeness of two definitions, from 0 to 1, with these added to it.
_SAME_FULL_NAME = 0.55
_SAME_LAST_NAME = 0.3
_LIKE_NAME = 0.15
_SAME_PLACE = 0.12
_SAME_PARAMETERS = 0.7
_SAME_CONDITIONS = 0.2
_OTHER_FILE = -0.15
_ENOUGH = 0.55

_FEW_WORDS = 8  # With fewer, code of another name and in another place is alike by chance.


class Turnover(NamedTuple):
    """The definitions that only one side of an edit has."""

    removed: list[Definition]
    added: list[Definition]


def in_place(code: Definition, edit: Edit) -> Match | None:
    """The usual case, at little cost: the same name and signature stood on the same lines."""
    was = edit.around(code.line, code.end_line).old
    if was.end_line < was.line:
        return None
    same = [
        symbol
        for symbol in edit.old.symbols_on(was.line, was.end_line)
        if (symbol.name, symbol.signature) == (code.name, code.signature)
    ]
    return Match(Definition.of(edit.old, same[0]), 1.0) if len(same) == 1 else None


def among_removed(code: Definition, edit: Edit, source: Edit) -> Match | None:
    """The best of the definitions that `source` took away, or that had this one's name.

    `edit` is that of the code's own file, and may be `source` too.
    """
    candidates = turnover(source).removed
    rivals = [each for each in turnover(edit).added if each.line != code.line]
    if source is edit:
        candidates += _same_but_elsewhere(code, edit)
    else:
        rivals += turnover(source).added

    def score(old: Definition, new: Definition) -> float:
        return resemblance(old, new, source)

    namesakes = _named(code, candidates)
    if (
        source is edit
        and [old.name for old in namesakes] == [code.name]
        and not _named(code, rivals)
    ):
        return Match(namesakes[0], 1.0)
    scored = [Match(old, score(old, code)) for old in [*namesakes, *likeliest(candidates, code)]]
    for match in sorted(scored, key=lambda match: -match.score):
        old = match.code
        assert isinstance(old, Definition)
        nearest = [*_named(old, rivals), *likeliest(rivals, old)]
        if match.score >= _ENOUGH and all(score(old, rival) <= match.score for rival in nearest):
            return match
    return None


def turnover(edit: Edit) -> Turnover:
    old, new = edit.old.symbols, edit.new.symbols
    return Turnover(
        removed=[Definition.of(edit.old, symbol) for symbol in _lacking_in(new, of=old)],
        added=[Definition.of(edit.new, symbol) for symbol in _lacking_in(old, of=new)],
    )


def resemblance(old: Definition, new: Definition, source: Edit) -> float:
    """`source` is the edit of the file that had `old`."""
    if _family(old.kind) != _family(new.kind):
        return 0.0
    is_same_file = new.version is source.new
    is_same_place = is_same_file and source.around(new.line, new.end_line).old.overlaps(
        old.line, old.end_line
    )
    if old.short == new.short:
        for_name = _SAME_FULL_NAME if is_same_file and old.name == new.name else _SAME_LAST_NAME
    elif is_same_place or min(len(old.words), len(new.words)) >= _FEW_WORDS:
        for_name = _LIKE_NAME * likeness(terms.parts(old.short), terms.parts(new.short))
    else:
        return 0.0
    score = likeness(old.words, new.words) + for_name
    if is_same_place:
        score += _SAME_PLACE
    if is_same_file and old.name == new.name:  # Tell overloads apart, and the branches of an `#if`.
        score += _SAME_PARAMETERS if _parameters(old) == _parameters(new) else 0
        score += _SAME_CONDITIONS if _conditions(old) == _conditions(new) else 0
    return score if is_same_file else score + _OTHER_FILE


def _named(code: Definition, others: list[Definition]) -> list[Definition]:
    return [other for other in others if other.short == code.short]


def _lacking_in(others: list[Symbol], *, of: list[Symbol]) -> Iterator[Symbol]:
    """Where several have one name and signature, and their number differs, all are in doubt."""
    own_count = Counter((symbol.name, symbol.signature) for symbol in of)
    other_count = Counter((symbol.name, symbol.signature) for symbol in others)
    for symbol in of:
        key = (symbol.name, symbol.signature)
        if own_count[key] != other_count[key]:
            yield symbol


def _same_but_elsewhere(code: Definition, edit: Edit) -> list[Definition]:
    same = (s for s in edit.old.symbols if (s.name, s.signature) == (code.name, code.signature))
    return [Definition.of(edit.old, symbol) for symbol in same]


def _parameters(code: Definition) -> list[str]:
    _, _, after_name = code.signature.partition(f"{code.short}(")
    return words_in(after_name.rpartition(")")[0])


def _conditions(code: Definition) -> list[str]:
    return code.version.reader.conditions_at(code.offset + code.start)


def _family(kind: SymbolKind) -> str:
    """A definition can turn into another of its family."""
    if kind in CALLABLE_KINDS or kind is SymbolKind.PROPERTY:
        return "function"
    if kind in VALUE_KINDS or kind is SymbolKind.MACRO:
        return "value"
    return "prototype" if kind is SymbolKind.PROTOTYPE else "type"
