"""Gather candidates for a report, measure their signals, and blend those into a base."""

import math
from collections import Counter, defaultdict
from heapq import nlargest
from statistics import fmean

from whydb.kinds import CALLABLE_KINDS, SymbolKind
from whydb.policy import module_name
from whydb.query.search.code import citations, commits
from whydb.query.search.code import signals as common
from whydb.query.search.code.report import following, precedents, words
from whydb.query.search.code.signals import Measured
from whydb.query.search.ranked import Search
from whydb.query.shared.pasted import Parts
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, scaled
from whydb.storage.symbols import Span

Strengths = dict[str, dict[int, float]]  # By signal, and then by the id of a span or a file.

# As `SIGNALS`, which are for a question. docs/search.md says what each one means.
REPORT_SIGNALS = {
    "text": 1.0,
    "title": 1.2,
    "pairs": 1.0,
    "name": 1.0,
    "file": 1.0,
    "prose": 1.1,
    "file_pairs": 0.8,
    "path": 1.1,
    "commits": 0.8,
    "written": 1.1,
    "tests": 1.1,
    "manual": 0.5,
    "named": 0.9,
    "called": 0.9,
    "length": 1.4,
    "runs": 1.1,
    "importance": 0.9,
    "cited": 8.0,
    "quoted": 2.0,
    "notes": 2.5,
    "meaning": 3.0,
}
_LENT = ("text", "title", "written", "cited")
_LOAN = 0.9  # What a holder gets of the signal of a symbol in it.
_LONGEST_HOLDER = 250  # Lines. A longer one is too much to read for a match somewhere in it.
_LONG = 200  # Lines.
_LEADING_FILES = 10  # They have five times as many of their spans weighed.


def measure(search: Search, parts: Parts) -> Measured:
    matches = words.match(search, parts)
    origins = citations.origins_of(search.reader, search.question)
    of_spans, of_files = _evidence(search, parts, matches, origins)
    allowed = search.selection.code(Corpus.SPANS)
    spans, signals = [], {}
    for rank, file in enumerate(_promising_files(search, of_spans, of_files)):
        in_file = search.reader.index.symbols.spans_of(file.id)
        own = _with_loans(in_file, of_spans)
        weighed = nlargest(
            search.pool // (6 if rank < _LEADING_FILES else 30),
            (s for s in in_file if s.id in own and common.passes(s.id, allowed, matches.whole)),
            key=lambda span: _blended(own[span.id]),
        )
        of_file, lengths = _signals_of_file(file, of_files, matches), _lengths(in_file)
        for span in weighed:
            each = signals[span.id] = dict.fromkeys(of_spans, 0.0) | own[span.id] | of_file
            each["called"] = (own[span.id].get("called", 0.0) + 2 * of_file["called"]) / 3
            each["cited"] = own[span.id].get("cited") or of_file["cited"] / 3
            each["name"] = fmean(names.spells(span.short) for names in matches.names)
            each["length"] = min(math.log(lengths[span.id], _LONG), 1.0)
            each["runs"] = float(_runs(span))
        spans += weighed
    return Measured(
        spans=spans,
        signals=signals,
        relevance=matches.whole._replace(scores=common.blend(signals, REPORT_SIGNALS)),
        exact=origins if search.question.whole else set(),
        total=common.count_matches(set(signals), of_spans["text"]),
    )


def _evidence(
    search: Search, parts: Parts, matches: words.Matches, origins: set[int]
) -> tuple[Strengths, Strengths]:
    """The signals of spans and of files that can be had without reading each candidate."""
    reader, text = search.reader, matches.of_spans["text"]
    cited = citations.cited_in(reader, search.question.text)
    cited.spans.update(dict.fromkeys(origins, 1.0))
    named = following.named(reader, search.question, parts)
    stressed = scaled(following.stressed(reader, named, matches.whole))
    called = following.called_by(reader, stressed | cited.spans)
    alike = commits.alike(search)
    of_spans = matches.of_spans | {
        "named": named,
        "called": called,
        "cited": cited.spans,
        "quoted": citations.quoted_lines(reader, f"{parts.title}\n{parts.code}\n{parts.prose}"),
        "written": precedents.written_by(reader, alike),
        "manual": precedents.documented(search),
        "notes": common.noted(search),
    }
    if meaning := search.meaning():
        allowed = search.selection.code(Corpus.SPANS)
        of_spans["meaning"] = meaning.similar(Corpus.SPANS, allowed, matches.whole, search.pool)
    by_words = Counter(_best_by_file(text))
    by_words.update(matches.of_files["file"])
    of_files = matches.of_files | {
        "called": _best_by_file(called),
        "cited": cited.files,
        "commits": commits.changed_by(reader, alike),
        "tests": precedents.tested_by(reader, dict(by_words)),
    }
    return of_spans, of_files


def _promising_files(search: Search, of_spans: Strengths, of_files: Strengths) -> list[IndexedFile]:
    """The best first, going by each file's own signals and by the best of its spans."""
    promise: dict[int, float] = defaultdict(float)
    of_best_spans = ((name, _best_by_file(each)) for name, each in of_spans.items())
    for name, strengths in (*of_best_spans, *of_files.items()):
        for file_id, strength in strengths.items():
            promise[file_id] += REPORT_SIGNALS[name] * strength
    if within := search.selection.code(Corpus.SPANS).within:
        promise = {file_id: promise[file_id] for file_id in promise.keys() & within.files}
    return common.most_promising(search, promise, search.pool // 4)


def _signals_of_file(
    file: IndexedFile, of_files: Strengths, matches: words.Matches
) -> dict[str, float]:
    module = module_name(file.path)
    return {name: strengths.get(file.id, 0.0) for name, strengths in of_files.items()} | {
        "path": fmean(each.found_in([module.stem, *module.folders[-2:]]) for each in matches.names),
        "importance": file.importance,
    }


def _with_loans(spans: list[Span], of_spans: Strengths) -> dict[int, dict[str, float]]:
    """The signals of those of a file's spans that have any. A symbol lends to what holds it."""
    found: dict[int, dict[str, float]] = {}
    by_name = {span.name: span for span in spans if span.name}
    for span in reversed(spans):  # Inner symbols come first, so a loan is passed on outwards.
        own = {name: each[span.id] for name, each in of_spans.items() if span.id in each}
        for name, borrowed in found.get(span.id, {}).items():
            own[name] = max(borrowed, own.get(name, 0.0))
        if not own:
            continue
        found[span.id] = own
        holder = by_name.get(span.parent)
        if holder and holder.end_line - holder.line < _LONGEST_HOLDER:
            for name in own.keys() & _LENT:
                held = found.setdefault(holder.id, {})
                held[name] = max(_LOAN * own[name], held.get(name, 0.0))
    return found


def _lengths(spans: list[Span]) -> dict[int, int]:
    """In lines. Those of a function's inner functions are its own, unlike a class's methods'."""
    of_members: Counter[str] = Counter()
    for span in spans:
        if span.parent:
            of_members[span.parent] += span.end_line - span.line + 1
    lengths = {}
    for span in spans:
        lines = span.end_line - span.line + 1
        is_whole = span.kind in CALLABLE_KINDS or lines <= _LONGEST_HOLDER
        lengths[span.id] = lines if is_whole else max(lines - of_members[span.name], 1)
    return lengths


def _runs(span: Span) -> bool:
    """Whether it has behaviour, unlike data and declarations."""
    has_code = span.kind in CALLABLE_KINDS or span.kind in (SymbolKind.CLASS, SymbolKind.PROPERTY)
    return has_code and not span.path.endswith(".d.ts")


def _blended(signals: dict[str, float]) -> float:
    return math.fsum(REPORT_SIGNALS[name] * strength for name, strength in signals.items())


def _best_by_file(of_spans: dict[int, float]) -> dict[int, float]:
    best: dict[int, float] = {}
    for span, strength in of_spans.items():
        best[ids.file_of(span)] = max(strength, best.get(ids.file_of(span), 0.0))
    return best
