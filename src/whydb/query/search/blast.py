"""The blast track: the files that depend on a search's top code hits."""

from functools import partial
from typing import TYPE_CHECKING, Any

from whydb.deferred import deferred
from whydb.kinds import Role
from whydb.query.search.ranked import Ranked, Search
from whydb.query.shared.hits import make_hit
from whydb.query.shared.reader import Reader
from whydb.query.shared.reasons import Reason, Why
from whydb.results.hits import Hit, HitKind
from whydb.storage.graph import Importer
from whydb.storage.symbols import Span

if TYPE_CHECKING:
    from whydb.query.calls import mentions
else:
    mentions = deferred("whydb.query.calls.mentions")

_IMPORTS_ONLY = 0.4
_NOT_SOURCE = 0.7


def rank(search: Search, top_code: list[Ranked]) -> list[Ranked]:
    """An importer that also uses the hit's name comes before one that does not."""
    index, wanted_files = search.reader.index, search.selection.files
    best: dict[str, Ranked] = {}
    for hit in reversed(top_code):
        span = index.symbols.get(hit.row)
        naming = {file.id for file in index.graph.files_using([span.short], beside=span.file_id)}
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
            make = partial(_hit, search.reader, importer, span, names_it)
            found = Ranked(
                row=importer.file_id, path=path, order=(path,), factors=factors, make_hit=make
            )
            if path not in best or found.score >= best[path].score:
                best[path] = found
    return list(best.values())


def _hit(
    reader: Reader,
    importer: Importer,
    span: Span,
    has_name: bool,
    *,
    is_shown: bool = True,
    **fields: Any,
) -> Hit:
    """Only a hit that is shown pays for finding out what the name means there."""
    title = str(Reason(Why.IMPORTS_VIA if importer.is_stated else Why.DEPENDS_VIA, via=span.path))
    if has_name and not (is_shown and reader.index.can_import(span.path)):
        title += f" and {Reason(Why.MAY_NAME, names=span.short)}"
    elif has_name and mentions.names(reader, importer.file_id, span):
        title += f" and {Reason(Why.NAMES, names=span.short)}"
    else:
        fields["weak"] = True
    return make_hit(
        reader,
        ref=importer.path,
        path=importer.path,
        kind=HitKind.FILE.value,
        title=title,
        line=importer.line,
        end_line=importer.line,
        **fields,
    )
