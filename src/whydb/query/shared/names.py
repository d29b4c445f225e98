"""Find the definitions of the names that a text spells out."""

from typing import NamedTuple

from whydb import terms
from whydb.kinds import Role, SymbolKind
from whydb.patterns import pattern
from whydb.query.shared.question import ParsedQuery, is_identifier
from whydb.query.shared.reader import Reader
from whydb.storage.symbols import Span

_NAME = pattern(r"[A-Za-z_$][\w$]*+(?:(?:\.|::|#|->|\\)[A-Za-z_$][\w$]*+){0,6}[?!]?")
_SEPARATOR = pattern(r"\.|::|#|->|\\")
_MINOR_KINDS = (SymbolKind.FIELD, SymbolKind.PROPERTY, SymbolKind.VARIABLE, SymbolKind.PROTOTYPE)
_NAMES_READ = 2000
_POOL = 300
_POOL_OF_ONE_NAME = 400
_COMMON = 40  # A name with more definitions points at none of them.


class Named(NamedTuple):
    strengths: dict[int, float]  # From 0 to 1, by span.
    exact: set[int]  # The definitions of a name that is the whole text.


def named_in(reader: Reader, question: ParsedQuery) -> Named:
    whole_text = question.text.strip().strip("`").removesuffix("()")
    found = Named({}, set())
    for written in list(dict.fromkeys(_NAME.findall(question.text)))[:_NAMES_READ]:
        *scope, short = _SEPARATOR.split(written)
        is_marked = f"`{written}" in question.text or f"{written}(" in question.text
        is_plain_word = not (scope or is_marked or is_identifier(short))
        is_capitalized = short[0].isupper() and short[1:2].islower() and question.is_short
        if is_plain_word and not is_capitalized and written != whole_text:
            continue
        if len(found.strengths) > _POOL:
            break
        spans = reader.index.symbols.named(short, limit=_POOL_OF_ONE_NAME)
        in_scope = [span for span in spans if not scope or _lies_in(scope[-1], span)]
        if written == whole_text:
            found.exact.update(span.id for span in _main_definitions(in_scope, is_plain_word))
        chosen = in_scope or spans
        if chosen and (len(chosen) <= _COMMON or written == whole_text):
            files = len({span.path for span in chosen})
            strength = (1 if in_scope and not is_plain_word else 0.5) / files**0.5
            for span in chosen:
                found.strengths[span.id] = max(strength, found.strengths.get(span.id, 0))
    return found


def _main_definitions(spans: list[Span], is_plain_word: bool) -> list[Span]:
    """A class before its constructor, any definition before a member, and the product's first."""
    main = [span for span in spans if span.kind not in _MINOR_KINDS]
    main = [span for span in main if span.parent.rpartition(".")[2] != span.short] or main
    main = main or [span for span in spans if not (is_plain_word and span.parent)]
    return [span for span in main if span.role is Role.SOURCE] or main


def _lies_in(scope: str, span: Span) -> bool:
    around = {terms.whole(word) for word in terms.words(f"{span.path} {span.parent}")}
    return terms.whole(scope) in around
