"""Weigh the code track's candidates, spread them across files, and make their hits."""

from collections import Counter
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from whydb import terms
from whydb.deferred import deferred
from whydb.kinds import CALLABLE_KINDS, FileKind, Role, SymbolKind
from whydb.patterns import pattern
from whydb.query.search.code.signals import measure
from whydb.query.search.ranked import Ranked, Ranking, Search, best_first
from whydb.query.search.snippets import SnippetChooser
from whydb.query.shared.hits import span_hit
from whydb.results.hits import Hit
from whydb.storage.symbols import Span

if TYPE_CHECKING:
    from whydb.query.search.code.report import signals as report
else:
    report = deferred("whydb.query.search.code.report.signals")


class _HeldBack(NamedTuple):
    factor: float
    unless: tuple[str, ...]  # The words of a query that ask for such files.

    def given(self, words: set[str]) -> float:
        return self.factor if words.isdisjoint(self.unless) else 1.0


_ROLES = {
    Role.TEST: _HeldBack(0.55, ("test", "tests", "testing", "fixture", "fixtures", "mock")),
    Role.EXAMPLE: _HeldBack(
        0.7, ("example", "examples", "sample", "demo", "benchmark", "benchmarks")
    ),
    Role.GENERATED: _HeldBack(0.7, ("generated", "locale", "locales", "translation")),
    Role.COMPAT: _HeldBack(
        0.82, ("compat", "compatibility", "legacy", "deprecated", "polyfill", "shim")
    ),
}
_CONFIGURATION = _HeldBack(
    0.75, ("yaml", "toml", "workflow", "dockerfile", "makefile", "css", "html")
)
_KINDS = {
    SymbolKind.PROTOTYPE: 0.85,
    SymbolKind.FIELD: 0.94,
    SymbolKind.VARIABLE: 0.94,
    SymbolKind.CHUNK: 0.96,
}
_WITH_PROTOTYPES = ("c", "cpp")
_HEADER = 0.88
_EXACT = 10.0
VARIETY = 0.7  # The factor for each better hit in the same file.
REPORT_VARIETY = 0.9  # A report is about one fault, so one file may well have all the best hits.
MOST_REPEATS = 4
_VERSIONED_PATH = pattern(r"^((?:.*/)?)v(\d{1,3})/(.*)")
_SNIPPET_LINES = 400


def rank(search: Search) -> Ranking:
    parts = search.question.parts
    measured = report.measure(search, parts) if parts else measure(search)
    snippets = SnippetChooser(measured.relevance)
    # A report's body speaks of tests and examples without asking for them.
    asking = terms.words(parts.title) if parts else search.question.words
    words = {word.lower() for word in asking}
    is_old_version = cache(partial(_is_old_version, search, words))
    candidates = []
    for span in measured.spans:
        held_back = _ROLES.get(span.role)
        if held_back is None and is_old_version(span.path):
            held_back = _ROLES[Role.COMPAT]
        elif held_back is None and span.file_kind is not FileKind.CODE:
            held_back = _CONFIGURATION
        factors = {
            "base": measured.relevance.scores[span.id],
            "role": held_back.given(words) if held_back else 1.0,
            "kind": _KINDS.get(span.kind, 1.0)
            * (_HEADER if span.path.endswith((".h", ".d.ts")) else 1),
        }
        if span.id in measured.exact:
            factors["exact"] = _EXACT
        candidate = Ranked(
            row=span.id,
            path=span.path,
            order=(span.path, span.line),
            factors=factors,
            make_hit=partial(_hit, search, snippets, span),
            signals=measured.signals[span.id],
        )
        candidates.append(candidate)
    candidates = _without_prototypes(candidates, measured.spans)
    variety = REPORT_VARIETY if parts else VARIETY
    earlier: Counter[str | None] = Counter()
    for candidate in best_first(candidates):
        candidate.factors["variety"] = variety ** min(earlier[candidate.path], MOST_REPEATS)
        earlier[candidate.path] += 1
    merged = len(measured.spans) - len(candidates)
    return Ranking(candidates, measured.relevance, measured.total - merged)


def _without_prototypes(candidates: list[Ranked], spans: list[Span]) -> list[Ranked]:
    """A function of C or C++ is listed once: its definition, as high as its prototype would be."""
    in_c = {span.id: span for span in spans if span.language in _WITH_PROTOTYPES}
    ordered = best_first([each for each in candidates if each.row in in_c])
    definitions: dict[str, Ranked] = {}
    for each in ordered:
        if in_c[each.row].kind in CALLABLE_KINDS:
            definitions.setdefault(in_c[each.row].name, each)
    merged = set()
    for each in ordered:
        span = in_c[each.row]
        if span.kind is SymbolKind.PROTOTYPE and (definition := definitions.get(span.name)):
            merged.add(span.id)
            if each.score > definition.score > 0:
                definition.factors["prototype"] = each.score / definition.score
    return [each for each in candidates if each.row not in merged]


def _is_old_version(search: Search, words: set[str], path: str) -> bool:
    """Whether a file lies in a folder such as `v1/`, beside a later or an unnumbered version."""
    found = _VERSIONED_PATH.search(path)
    if found is None:
        return False
    parent, version, rest = found.groups()
    files = search.reader.index.files
    return f"v{version}" not in words and (
        files.has_at_or_below(parent + rest)
        or files.has_at_or_below(f"{parent}v{int(version) + 1}")
    )


def _hit(search: Search, snippets: SnippetChooser, span: Span, **fields: Any) -> Hit:
    last = min(span.end_line, span.line + _SNIPPET_LINES)
    snippet = snippets.best(search.reader.lines(span.path, span.line, last))
    repeats_signature = snippet.text.rstrip(":{ ") in span.signature
    if not (span.summary and repeats_signature):
        fields.update(snippet=snippet.text, snippet_line=span.line + snippet.offset)
    return span_hit(search.reader, span, full=search.full, **fields)
