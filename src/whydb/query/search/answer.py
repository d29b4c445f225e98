"""Answer a query in separate tracks."""

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from whydb import refs
from whydb.arguments import Help, check_limit, check_text
from whydb.caps import Totals
from whydb.deferred import deferred
from whydb.errors import InputError, ModelError, one_of
from whydb.query.search.filters import Filters, Selection
from whydb.query.search.ranked import Search, Track
from whydb.query.search.result import Found
from whydb.query.search.ruling import with_rules
from whydb.query.search.tracks import Tracks
from whydb.query.shared import question
from whydb.query.shared.reader import Reader
from whydb.results.hits import Hit

if TYPE_CHECKING:
    from whydb.query.references.dead import marking
    from whydb.query.search import across, linked, meaning
else:
    across = deferred("whydb.query.search.across")
    linked = deferred("whydb.query.search.linked")
    marking = deferred("whydb.query.references.dead.marking")
    meaning = deferred("whydb.query.search.meaning")

_POOL = 150
_RULES = 10  # So many are listed however low the limit is.


class _Options(NamedTuple):
    tracks: list[Track]
    limit: int
    sections: list[str]
    full: bool
    min_score: float
    explain: bool
    shows_weak: bool
    semantic: bool
    rerank: bool


def search(
    reader: Reader,
    query: Annotated[str, Help(free_text=True)],
    *,
    tracks: Annotated[
        Sequence[str], Help("Only code, knowledge, history, blast, tasks or vocabulary.", "NAME")
    ] = (),
    limit: int = 10,
    path: Annotated[str | None, Help("Only in this file, folder or glob.", "GLOB")] = None,
    collections: Annotated[Sequence[str], Help("Only in this collection.", "NAME")] = (),
    repositories: Annotated[
        Sequence[str], Help("Search this repository, or with `all` every one.", "NAME", flag="repo")
    ] = (),
    spec_folder: Annotated[
        str | None, Help("Only documents in or below this spec folder.", "ID")
    ] = None,
    source: Annotated[str | None, Help("Only documents of this source.", "NAME")] = None,
    tier: Annotated[str | None, Help("Only documents and notes of this tier.", "NAME")] = None,
    without: Annotated[Sequence[str], Help("Leave out hits with this word.", "WORD")] = (),
    sections: Annotated[Sequence[str], Help("Return this part of documents.", "NAME")] = (),
    full: Annotated[bool, Help("Return each hit's content.")] = False,
    min_score: Annotated[float, Help("Leave out weaker hits.", "X")] = 0.0,
    explain: Annotated[bool, Help("Show each factor of each score.")] = False,
    semantic: Annotated[bool | None, Help("Match by meaning too; see embed.")] = None,
    rerank: Annotated[bool | None, Help("Have a model read the best hits.")] = None,
) -> Found:
    """Search code, knowledge, history and tasks, each in a track of its own.

    Any text is a query: a question, a name, an error or a whole report. "A phrase" and word*
    are the only syntax. No model is used unless it is asked for, or local settings enable it.
    """
    wanted = [one_of(track, Track, "track") for track in tracks] or list(Track)
    if not math.isfinite(min_score):
        raise InputError("The minimum score must be a number.")
    query, limit = check_text(query, "query"), check_limit(limit)
    filters = Filters(
        path=path,
        collections=collections,
        spec_folder=spec_folder,
        source=source,
        tier=tier,
        without=without,
    )
    options = _Options(
        tracks=wanted,
        limit=limit,
        sections=list(sections),
        full=full,
        min_score=min_score,
        explain=explain,
        shows_weak=bool(tracks or sections or full or explain),
        semantic=_is_wanted(semantic, reader.settings.semantic),
        rerank=_is_wanted(rerank, reader.settings.rerank),
    )

    def find(within: Reader, address: str) -> Found:
        own_path = path.removeprefix(address) or None if path else None
        return _in_tracks(within, query, filters._replace(path=own_path), options)

    most_rules = max(limit, _RULES)
    if repositories or reader.checkout.clones_in:
        return across.search(reader, repositories or [refs.ALL], find, most_rules=most_rules)
    return with_rules(reader, find(reader, ""), most_rules)


def _in_tracks(reader: Reader, query: str, filters: Filters, options: _Options) -> Found:
    """Without the rules."""
    asked = Search(
        reader=reader,
        pool=_POOL,
        question=question.parse(query),
        selection=Selection(reader, filters),
        sections=options.sections,
        full=options.full,
        meaning=cache(partial(_meaning, reader, query, options.semantic)),
    )
    ranker, limit = Tracks(asked, reranks=options.rerank), options.limit
    hits: dict[Track, tuple[Hit, ...]] = {}
    totals = Totals()
    for track in options.tracks:
        if track is not Track.VOCABULARY:
            ranked = [each for each in ranker.rank(track, limit) if each.score >= options.min_score]
            total = 0 if options.min_score else ranker.total(track)
            chosen = totals.cut(track.value, ranked, limit, total=total)
            hits[track] = ranker.hits(
                track, ranked, len(chosen), explain=options.explain, shows_weak=options.shows_weak
            )
    if not ranker.is_filtered and reader.index.notes.has_edges():
        linked.add(reader, hits, totals, limit)
    if hits.get(Track.KNOWLEDGE):
        hits[Track.KNOWLEDGE] = marking.marked(reader, hits[Track.KNOWLEDGE])
    names = ranker.real_names() if Track.VOCABULARY in options.tracks else []
    return Found(
        code=hits.get(Track.CODE, ()),
        knowledge=hits.get(Track.KNOWLEDGE, ()),
        history=hits.get(Track.HISTORY, ()),
        blast=hits.get(Track.BLAST, ()),
        tasks=hits.get(Track.TASKS, ()),
        vocabulary=totals.cut("vocabulary", names, limit) if names else (),
        totals=totals,
    )


def _is_wanted(asked: bool | None, settings: dict[str, Any]) -> bool:
    return bool(settings.get("enabled") if asked is None else asked)


def _meaning(reader: Reader, query: str, is_wanted: bool) -> "meaning.Meaning | None":
    if not is_wanted:
        return None
    if reader.index.is_joined:
        reader.warn(
            "Only one clone at a time is matched by meaning. This answer is by words alone."
        )
        return None
    try:
        return meaning.Meaning(reader, query)
    except ModelError as error:
        reader.warn(f"{error} This answer is by words alone.")
        return None
