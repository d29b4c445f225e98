"""The blast track: the files that depend on a search's top code hits."""

from functools import partial

from whydb.kinds import Role
from whydb.query.search.ranked import Ranked, Search
from whydb.query.shared.hits import make_hit
from whydb.results.hits import HitKind
from whydb.storage.fulltext import Corpus, phrase_of

_IMPORTS_ONLY = 0.4
_NOT_SOURCE = 0.7


def rank(search: Search, top_code: list[Ranked]) -> list[Ranked]:
    """An importer that also spells the hit's name comes before one that does not."""
    index, wanted_files = search.reader.index, search.selection.files
    best: dict[str, Ranked] = {}
    for hit in reversed(top_code):
        span = index.symbols.get(hit.row)
        phrase = phrase_of(span.short)
        naming = set(index.text.rows_with(Corpus.FILES, [phrase])) if phrase.terms else set()
        for importer in index.graph.importers_of([span.file_id]):
            if wanted_files is not None and importer.file_id not in wanted_files:
                continue
            path, names_it = importer.path, importer.file_id in naming
            factors = {
                "base": hit.factors["base"] * hit.score / top_code[0].score,
                "use": 1.0 if names_it else _IMPORTS_ONLY,
                "role": 1.0 if importer.role is Role.SOURCE else _NOT_SOURCE,
                "importance": 1 + 0.2 * importer.importance,
            }
            make = partial(
                make_hit,
                search.reader,
                ref=path,
                path=path,
                kind=HitKind.FILE.value,
                title=f"imports {span.path}" + (f" and names {span.short}" if names_it else ""),
                line=importer.line,
                end_line=importer.line,
            )
            found = Ranked(
                row=importer.file_id, path=path, order=(path,), factors=factors, make_hit=make
            )
            if path not in best or found.score >= best[path].score:
                best[path] = found
    return list(best.values())
