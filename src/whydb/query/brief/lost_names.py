"""The lines of other repositories that still have a name which a library no longer offers."""

import re
from collections.abc import Iterator, Sequence

from whydb import refs
from whydb.caps import cap, only
from whydb.drift.source import Source
from whydb.query.calls import mentions
from whydb.query.drift.since import ChangeSince
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why, related
from whydb.refs import Location, RefKind
from whydb.results.related import Related
from whydb.storage import ids
from whydb.storage.files import IndexedFile
from whydb.storage.fulltext import Corpus, whole_word

_MOST_NAMES = 100


def lost_by(reader: Reader, change: ChangeSince, paths: Sequence[str]) -> list[Location]:
    """The names that files defined at their tops, or imported and so passed on, and now do not."""
    lost: list[Location] = []
    for path in dict.fromkeys(paths):
        old, new = change.before(path), change.tree.source(path)
        names = _offered(reader, old) - _offered(reader, new)
        lost += (Location(RefKind.SYMBOL, path, name) for name in sorted(names))
    report = only("removed names are looked for in other repositories", reader.warn)
    return list(cap(lost, _MOST_NAMES, report))


def still_named(view: Reader, lost: Sequence[Location]) -> Iterator[Related]:
    """`view` reads the library together with others. Of each symbol, the first line is given."""
    index = view.index
    for name in lost:
        word = whole_word(name.short)
        spans = index.text.rows_with(Corpus.SPANS, [word]) if word.terms else []
        for file in index.files.with_ids(set(map(ids.file_of, spans))):
            if refs.is_outside(file.path) and _may_mean(view, file, name):
                yield from _places(view, file.path, name)


def _offered(reader: Reader, source: Source | None) -> set[str]:
    if source is None or source.language is None:
        return set()
    facts = reader.index.files.languages.view(source.path, source.text).parse().facts
    defined = {name for name in source.definitions if "." not in name}
    return defined | {each.alias for each in facts.imports if each.alias.isidentifier()}


def _may_mean(view: Reader, file: IndexedFile, lost: Location) -> bool:
    """Where the library still has the name elsewhere, the file must import the one that lost it."""
    index = view.index
    namesakes = index.symbols.named(lost.short)
    if any(not refs.is_outside(span.path) for span in namesakes):
        imported = index.files.with_ids(index.graph.stated_imports(file.id))
        is_near = any(each.path == lost.path for each in imported)
    else:
        is_near = any(not refs.is_outside(x.path) for x in index.graph.imported_by(file.id))
    if not mentions.is_in_facts(view, file.id, lost):
        return is_near and not index.symbols.find(file.path, lost.short)
    return (is_near or not namesakes) and mentions.names_removed(view, file.id, lost)


def _places(view: Reader, path: str, lost: Location) -> Iterator[Related]:
    reason = Reason(Why.NAMES_REMOVED, short=lost.short, name=lost.name)
    has_name = re.compile(rf"\b{re.escape(lost.short)}\b").search
    first_lines: dict[str, int] = {}
    for line, text in enumerate(view.lines(path), 1):
        if has_name(text):
            place = Location(RefKind.LINES, path, line=line, end_line=line)
            first_lines.setdefault((view.index.symbols.around(place) or place).ref, line)
    return (related(path, [reason], ref=ref, line=line) for ref, line in first_lines.items())
