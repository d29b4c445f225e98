"""The report of definitions that nothing uses."""

from collections.abc import Iterator

from whydb import refs
from whydb.caps import some
from whydb.kinds import CALLABLE_KINDS, SymbolKind
from whydb.query.calls.components import is_used_component
from whydb.query.calls.tracing.files import unindexed_with
from whydb.query.calls.tracing.listing import TracedUses, uses_of
from whydb.query.calls.tracing.unnamed import unnamed_calls
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.results.related import Related
from whydb.sources.code.occurrences.words import lines_with
from whydb.storage import ids
from whydb.storage.fulltext import Corpus, whole_word
from whydb.storage.symbols import Span

_ENTRY_POINTS = ("main", "init", "default")


def unused(reader: Reader) -> Iterator[Related]:
    """Definitions whose name is written nowhere else, and of which `uses` finds no trace."""
    traced = {
        span: uses_of(reader, span.location)
        for span in _never_named_in_index(reader)
        if reader.index.graph.has_facts(ids.file_of(span.id))
    }
    spellings = {
        span: uses.subject.all_spellings
        for span, uses in traced.items()
        if not _may_be_used(span, uses)
    }
    wanted = {spelling for each in spellings.values() for spelling in each}
    outside = {each.spelling: each.path for each in unindexed_with(reader, wanted)}
    if outside:
        places = dict.fromkeys(f"{each.word} in {path}" for each, path in outside.items())
        reader.warn(
            f"Left out, since a file that is not indexed has the name: {some(list(places), 3)}."
        )
    for span in spellings:
        if spellings[span].isdisjoint(outside):
            lines = span.end_line - span.line + 1
            score = (0.5 if span.short.startswith("_") else 0) + 0.5 * lines / (lines + 30)
            reason = Reason(Why.NEVER_NAMED, lines=lines)
            yield related(span.path, [reason], ref=span.ref, line=span.line, score=round(score, 4))


def _may_be_used(span: Span, uses: TracedUses) -> bool:
    """What a definition says of itself does not count."""
    places = [
        *((use.path, use.line) for use in (*uses.listed, *uses.guesses)),
        *((each.path, each.line or 0) for each in uses.doubted),
    ]
    is_used = any(
        path != span.path or not span.line <= line <= span.end_line for path, line in places
    )
    # A library's base may also look for a nested class, as Django's does for `Meta`.
    is_for_a_library = uses.subject.has_foreign_base
    return is_used or is_for_a_library or bool(unnamed_calls(uses.subject, has_users=False))


def _never_named_in_index(reader: Reader) -> Iterator[Span]:
    text = reader.index.text
    for span in reader.index.symbols.of_source_files(
        {*CALLABLE_KINDS, SymbolKind.CLASS, SymbolKind.STRUCT}
    ):
        name = whole_word(span.short)
        is_entry_point = span.short.startswith("__") or span.short in _ENTRY_POINTS
        if is_entry_point or not name.terms or refs.is_outside(span.path):
            continue
        if text.rows_with(Corpus.SPANS, [name], 2) != [span.id] or text.rows_with(
            Corpus.KNOWLEDGE, [name], 1
        ):
            continue
        is_decorated = (
            reader.excerpt(span.path, span.line, span.line).lstrip().startswith(("@", "#[", "["))
        )
        if not (is_decorated or _shares_a_line(reader, span) or is_used_component(reader, span)):
            yield span


def _shares_a_line(reader: Reader, span: Span) -> bool:
    """Whether the name is written again on a line that the definition may not have to itself."""
    ends = (reader.excerpt(span.path, line, line) for line in {span.line, span.end_line})
    return len(lines_with("\n".join(ends), [span.short])) > 1
